"""Text as SymPy trees. Nothing in the text is ever evaluated as Python."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial, reduce

import sympy
from lark import Token
from sympy import S

from symbounds.errors import BoundError
from symbounds.expr.trees import names_in
from symbounds.functions import binomial_cdf, binomial_sum, kl, kl_inverse
from symbounds.notation.read.ambiguity import clarify, refuse_run_together
from symbounds.notation.read.arithmetic import Arithmetic, checked, decimal
from symbounds.notation.read.glyphs import is_latex
from symbounds.notation.read.limits import Unreadable, limited_work
from symbounds.notation.read.naming import SymbolMaker, meanings
from symbounds.notation.read.parsed import EXPECTED, SUPREMUM, Parsed
from symbounds.notation.read.syntax import Node, kind_of, parts_of, start_of, syntax_tree
from symbounds.notation.read.tokens import tokenize

#: The functions that are one node of a SymPy tree.
_HEADS = {
    "exp": sympy.exp, "pow": sympy.Pow, "abs": sympy.Abs, "floor": sympy.floor,
    "ceil": sympy.ceiling, "min": sympy.Min, "max": sympy.Max, "kl": kl, "kl_inverse": kl_inverse,
    "binomial": sympy.binomial, "binomial_sum": binomial_sum, "binomial_cdf": binomial_cdf,
    "sup": SUPREMUM, "expected": EXPECTED,
}  # fmt: skip
#: How to call each function that does not take exactly one argument.
_USAGE = {
    "log": "x[, base]", "LambertW": "x[, -1]", "min": "a, b[, ...]", "max": "a, b[, ...]",
    "pow": "x, y", "kl": "q, p", "kl_inverse": "q, c", "binomial": "N, k", "binomial_sum": "N, d",
    "binomial_cdf": "k, N, p",
}  # fmt: skip
_FENCES = {"|": "abs", "⌈": "ceil", "⌊": "floor"}
_SUMS = (
    r"Only the sums \sum_{i=0}^{d} \binom{N}{i} and \sum_{i=0}^{k} \binom{N}{i} p^i (1-p)^{N-i} "
    "are read; give this one a name"
)


def read_text(text: str, symbol: SymbolMaker, context: Collection[str]) -> Parsed:
    # sigma^2 may be read as the variance only where that is known not to be negative.
    if re.search("sigma|σ", text) and not symbol("variance").is_nonnegative:
        context = (*context, "sigma")
    try:
        tokens = tokenize(text, context)
        chain = parts_of(clarify(syntax_tree(tokens, len(text)), tokens, text))
        if not is_latex(text):
            refuse_run_together(tokens, context)
        names = {str(token) for token in tokens if token.type == "NAME"}
        with limited_work():
            builder = _Builder(meanings(names, symbol, context))
            sides = tuple(builder.value(side) for side in chain[::2])
        for index, at in builder.indices.items():
            if any(index in names_in(side) for side in sides):
                raise Unreadable(f"The index {index} also stands outside its sum; rename it", at)
    except Unreadable as error:
        raise error.marked(text) from None
    return builder.parsed(sides, tuple(map(str, chain[1::2])))


class _Builder(Arithmetic):
    """Each method below ``value`` is named after a rule of the grammar."""

    def __init__(self, names: Mapping[str, sympy.Expr]) -> None:
        super().__init__()
        self.names = names
        #: The index of each sum, with the sum's place.
        self.indices: dict[str, int] = {}

    def value(self, node: Node) -> sympy.Expr:
        try:
            if isinstance(node, Token):
                return self.names[node] if node.type == "NAME" else decimal(node)
            return getattr(self, f"_{node.data}")(*node.children)
        except BoundError as error:
            raise Unreadable(str(error).rstrip("."), start_of(node)) from None

    def _sum(self, first: Node, *rest: Node) -> sympy.Expr:
        terms = map(self._unary, rest[::2], rest[1::2])
        return checked(sympy.Add(self.value(first), *terms))

    def _unary(self, sign: Node, operand: Node) -> sympy.Expr:
        value = self.value(operand)
        return self.times(S.NegativeOne, value) if sign == "-" else value

    def _term(self, first: Node, *rest: Node) -> sympy.Expr:
        result = self.value(first)
        for operator, operand in zip(rest[::2], rest[1::2], strict=True):
            result = (self.times if operator == "*" else self.divide)(result, self.value(operand))
        return result

    def _run(self, *factors: Node) -> sympy.Expr:
        return reduce(self.times, map(self.value, factors))

    def _power(self, base: Node, _: Node, exponent: Node) -> sympy.Expr:
        return self.apply(sympy.Pow, self.value(base), self.value(exponent))

    def _stack(self, command: Node, above: Node, below: Node) -> sympy.Expr:
        if command in ("frac", "over"):
            return self.divide(self.value(above), self.value(below))
        return self.apply(sympy.binomial, self.value(above), self.value(below))

    def _infix(self, above: Node, command: Node, below: Node) -> sympy.Expr:
        return self._stack(command, above, below)

    def _root(self, _: Node, *parts: Node) -> sympy.Expr:
        exponent = self.divide(S.One, self.value(parts[0])) if len(parts) > 1 else S.Half
        return self.apply(sympy.Pow, self.value(parts[-1]), exponent)

    def _group(self, _: Node, content: Node, *more: Node) -> sympy.Expr:
        if more:
            reason = "A comma parts only the arguments of a function; write 1000 or 0.05 without it"
            raise Unreadable(reason, start_of(more[0]))
        return self.value(content)

    def _fenced(self, fence: Token, content: Node) -> sympy.Expr:
        return self.apply(_HEADS[_FENCES[fence]], self.value(content))

    def _call(self, head: Node, group: Node) -> sympy.Expr:
        bracket, *arguments = parts_of(group)
        if bracket == "" and len(arguments) == 1 and kind_of(arguments[0]) == "group":
            arguments = parts_of(arguments[0])[1:]
        return self._prefixed(head, *arguments)

    def _prefixed(self, head: Node, *arguments: Node) -> sympy.Expr:
        function, *raised = parts_of(head)
        name, _, index = str(function).partition(" ")
        if name == "sum":
            return self._series(index, raised, arguments, start_of(head))
        usage = "x" if index else _USAGE.get(name, "x")
        least, most = usage.partition("[")[0].count(",") + 1, usage.count(",") + 1
        if len(arguments) < least or (len(arguments) > most and "..." not in usage):
            hint = ", and numbers without a comma" * (len(arguments) > most)
            raise BoundError(
                f"{name} has the wrong number of arguments; write {name}({usage}){hint}"
            )
        values = [self.value(argument) for argument in arguments]
        if index:
            values.append(S.Exp1 if index == "e" else decimal(index))
        result = self._function(name)(*values)
        if not raised:
            return result
        exponent = self.value(raised[1])
        if kind_of(raised[1]) == "group" or not exponent.is_positive:
            raise BoundError(f"This may be an inverse, an iterate or a power; write ({name}(x))^n")
        return self.apply(sympy.Pow, result, exponent)

    def _function(self, name: str) -> Callable[..., sympy.Expr]:
        if name in _HEADS:
            return partial(self.apply, _HEADS[name])
        functions: dict[str, Callable[..., sympy.Expr]] = {
            "log": self.log,
            "log2": lambda x: self.log(x, S(2)),
            "log10": lambda x: self.log(x, S(10)),
            "log1p": lambda x: self.log(1 + x),
            "sqrt": self.sqrt,
            "cosh": lambda x: self.hyperbolic(x, 1),
            "sinh": lambda x: self.hyperbolic(x, -1),
            "tanh": lambda x: self.hyperbolic(x, -1) / self.hyperbolic(x, 1),
            "LambertW": self.lambert,
        }
        return functions[name]

    def _series(
        self, start: str, raised: list[Node], summand: tuple[Node, ...], at: int
    ) -> sympy.Expr:
        name, _, first = start.partition("=")
        if first != "0" or name not in self.names or not raised or len(summand) > 1:
            raise BoundError(_SUMS)
        index, last = self.names[name], self.value(raised[1])
        # The guards of a term speak of the index. The whole sum brings its own.
        term = _Builder(self.names).value(summand[0])
        factors = sympy.Mul.make_args(term)
        sizes = [part.args[0] for part in factors if isinstance(part, sympy.binomial)]
        if not index.is_Symbol or len(sizes) != 1 or sizes[0].has(index):
            raise BoundError(_SUMS)
        self.indices[index.name] = at
        size, coefficient = sizes[0], sympy.binomial(sizes[0], index)
        if term == coefficient:
            return self.apply(binomial_sum, size, last)
        for chance in (part.base for part in factors if part.is_Pow and part.exp == index):
            if term == coefficient * chance**index * (1 - chance) ** (size - index):
                return self.apply(binomial_cdf, last, size, chance)
        raise BoundError(_SUMS)
