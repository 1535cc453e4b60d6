"""A user's SymPy objects, rebuilt on the library's symbols with exact numbers."""

import re
from collections.abc import Collection, Mapping
from fractions import Fraction

import mpmath
import sympy
from sympy import S

from symbounds.errors import BoundError
from symbounds.expr.inequality import Inequality
from symbounds.expr.powers import held_power
from symbounds.functions import binomial_cdf, binomial_sum, kl, kl_inverse
from symbounds.functions.factorials import held_binomial
from symbounds.notation.read.arithmetic import Arithmetic, checked, decimal
from symbounds.notation.read.limits import MAX_NESTING, TOO_DEEP, limited_work
from symbounds.notation.read.naming import SymbolMaker, meanings
from symbounds.notation.read.parsed import Parsed
from symbounds.notation.read.vocabulary import FUNCTION_LIST

_HEADS = {
    head: head
    for head in (
        sympy.Pow, sympy.exp, sympy.Abs, sympy.Min, sympy.Max, sympy.floor, sympy.ceiling,
        sympy.binomial, kl, kl_inverse, binomial_sum, binomial_cdf,
    )
} | {held_power: sympy.Pow, held_binomial: sympy.binomial}  # fmt: skip


def read_expression(source: object, symbol: SymbolMaker, context: Collection[str]) -> Parsed:
    sides, relations = _sides(source)
    with limited_work():
        names = {_name(found) for side in sides for found in side.atoms(sympy.Symbol)}
        builder = _Rebuilder(meanings(names, symbol, context))
        try:
            rebuilt = tuple(builder.value(side, 0) for side in sides)
        except BoundError as error:
            raise BoundError(str(error).rstrip(".") + ".") from None
    return builder.parsed(rebuilt, relations)


def _name(symbol: sympy.Symbol) -> str:
    """A symbol's name. Many call theirs \\varepsilon, so that it prints well."""
    name: str = re.sub(r"^\\(var)?", "", symbol.name)
    if not name.isidentifier():
        raise BoundError(
            f"The symbol {symbol.name[:30]!r} cannot be given a value by name; "
            "call it by letters, digits and underscores."
        )
    return name


def _sides(source: object) -> tuple[tuple[sympy.Expr, ...], tuple[str, ...]]:
    if isinstance(source, Inequality):
        source = source.relation
    if isinstance(source, sympy.Rel):
        return source.args, (source.rel_op.replace("==", "="),)
    if isinstance(source, bool | sympy.logic.boolalg.BooleanAtom):
        raise BoundError(
            f"The inequality became {source} before it could be read; "
            "give it as text, or as sympy.Le(a, b, evaluate=False)."
        )
    if isinstance(source, int | Fraction):
        return (sympy.Rational(source.numerator, source.denominator),), ()
    if isinstance(source, float):
        return (sympy.Float(source),), ()
    if isinstance(source, sympy.Expr):
        return (source,), ()
    raise BoundError(
        f"An object of type {type(source).__name__} is no formula; "
        "give text, or one SymPy expression or inequality."
    )


def shortest_decimal(number: sympy.Float) -> sympy.Expr:
    """The decimal with the fewest digits that rounds to this Float: 0.05 is 1/20."""
    exact, bits = number._mpf_, number._prec
    candidates = (
        mpmath.libmp.to_str(exact, digits) for digits in range(1, mpmath.libmp.repr_dps(bits) + 1)
    )
    return decimal(
        next(text for text in candidates if mpmath.libmp.from_str(text, bits, "n") == exact)
    )


class _Rebuilder(Arithmetic):
    def __init__(self, names: Mapping[str, sympy.Expr]) -> None:
        super().__init__()
        self.names = names

    def value(self, node: sympy.Basic, depth: int) -> sympy.Expr:
        # A level of brackets is up to four levels of a tree: a function, a sum, a product, a power.
        if depth > 4 * MAX_NESTING:
            raise BoundError(TOO_DEEP)
        if isinstance(node, sympy.Symbol):
            return self.names[_name(node)]
        if node.is_Float:
            return shortest_decimal(node)
        if node.is_Rational or node in (S.Exp1, S.Pi):
            return checked(node)
        if node.is_Atom:
            raise BoundError(f"{type(node).__name__} is no finite real number; take it out")
        own = {sympy.log: self.log, sympy.LambertW: self.lambert}
        hyperbolic = {sympy.cosh: 1, sympy.sinh: -1, sympy.tanh: -1}
        if node.func not in (*_HEADS, *own, *hyperbolic, sympy.Add, sympy.Mul):
            raise BoundError(
                f"{node.func.__name__} is no function that symbounds knows; it has {FUNCTION_LIST}"
            )
        arguments = [self.value(argument, depth + 1) for argument in node.args]
        if node.func in own:
            return own[node.func](*arguments)
        if node.func in hyperbolic:
            value = self.hyperbolic(arguments[0], hyperbolic[node.func])
            return value / self.hyperbolic(arguments[0], 1) if node.func is sympy.tanh else value
        if node.is_Add or node.is_Mul:
            return checked(node.func(*arguments))
        return self.apply(_HEADS[node.func], *arguments)
