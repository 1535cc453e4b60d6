"""Trees as text and as LaTeX, and the closed forms that the library prints as trees."""

import ast
from fractions import Fraction

from tests.fuzz.trees import OPERATORS, mp

GREEK = {"alpha", "beta", "delta", "epsilon"}
LEVEL = {"+": 1, "-": 1, "neg": 1, "*": 2, "/": 2, "^": 3}
LATEX = {
    "/": r"\frac{#}{#}",
    "sqrt": r"\sqrt{#}",
    "log": r"\log\left(#\right)",
    "log2": r"\log_2\left(#\right)",
    "log1p": r"\ln\left(1 + #\right)",
    "exp": r"\exp\left(#\right)",
    "min": r"\min\{#, #\}",
    "max": r"\max\{#, #\}",
    "floor": r"\lfloor # \rfloor",
    "ceil": r"\lceil # \rceil",
    "erf": r"\operatorname{erf}(#)",
    "tanh": r"\tanh(#)",
    "cosh": r"\cosh(#)",
    "normal_cdf": r"\Phi(#)",
    "LambertW": "W_0(#)",
}


def number(value):
    """The int or float that means this short decimal."""
    return int(value) if value.denominator == 1 else float(value)


def write(tree, latex=False, level=0):
    if isinstance(tree, Fraction):
        return str(number(tree))
    if isinstance(tree, str):
        return "\\" + tree if latex and tree in GREEK else tree
    op, *parts = tree
    if latex and op in LATEX:
        text = LATEX[op]
        for part in parts:
            text = text.replace("#", write(part, latex), 1)
        return f"({text})" if level > 3 else text
    if op == "log1p":
        return f"log(1 + {write(parts[0])})"
    if op not in LEVEL:
        return f"{op}({', '.join(map(write, parts))})"
    own = LEVEL[op]
    if op == "neg":
        text = "-" + write(parts[0], latex, 2)
    elif op == "^":
        power = f"{{{write(parts[1], latex)}}}" if latex else write(parts[1], level=4)
        text = f"{write(parts[0], latex, 4)}^{power}"
    else:
        sign = {"*": r" \cdot " if latex else "*", "/": "/"}.get(op, f" {op} ")
        text = write(parts[0], latex, own) + sign + write(parts[1], latex, own + 1)
    return f"({text})" if own < level else text


SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
SPELLINGS = {"ceiling": "ceil", "Min": "min", "Max": "max", "Abs": "abs"}
CONSTANTS = {"E": +mp.e, "e": +mp.e, "pi": +mp.pi}


class Unreadable(Exception):
    """The text has something that the oracle does not know."""


def read(text):
    try:
        return _tree(ast.parse(text.strip(), mode="eval").body)
    except SyntaxError:
        raise Unreadable(text) from None


def _tree(node):
    match node:
        case ast.Constant(value):
            return Fraction(str(value))
        case ast.Name(name):
            return CONSTANTS.get(name, name)
        case ast.UnaryOp(ast.USub(), part):
            return ("neg", _tree(part))
        case ast.BinOp(left, sign, right) if type(sign) in SIGNS:
            return (SIGNS[type(sign)], _tree(left), _tree(right))
        case ast.Call(ast.Name(name), parts) if SPELLINGS.get(name, name) in OPERATORS:
            return (SPELLINGS.get(name, name), *map(_tree, parts))
        case ast.Compare(left, [ast.Lt() | ast.LtE()], [right]):
            return ("-", _tree(right), _tree(left))
        case ast.Compare(left, [ast.Gt() | ast.GtE()], [right]):
            return ("-", _tree(left), _tree(right))
        case ast.BoolOp(ast.And(), parts):
            # Inequalities read as their slack, so all of them hold where the least is positive.
            return ("min", *map(_tree, parts))
    raise Unreadable(ast.unparse(node))
