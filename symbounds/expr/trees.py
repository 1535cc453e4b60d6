"""Build and inspect SymPy trees without setting off SymPy's costly or lossy evaluation."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import sympy
from sympy import S

from symbounds.errors import BoundError
from symbounds.functions.symbolic import (
    binomial,
    binomial_cdf,
    binomial_sum,
    exponential,
    held_power,
    kl,
    kl_inverse,
    power,
)

#: A number lies between 10**-MAX_MAGNITUDE and 10**MAX_MAGNITUDE, or is 0.
MAX_MAGNITUDE = 10**15


@dataclass(frozen=True)
class Inequality:
    """``small <= large``. SymPy's own would collapse to a truth value when rebuilt or pickled."""

    small: sympy.Expr
    large: sympy.Expr
    strict: bool = False
    #: Written with the larger side first.
    flipped: bool = False

    @staticmethod
    def of(relation: sympy.Rel) -> "Inequality":
        strict = relation.rel_op in ("<", ">")
        return Inequality(relation.lts, relation.gts, strict, relation.rel_op[0] == ">")

    @property
    def relation(self) -> sympy.Rel:
        equal = "" if self.strict else "="
        if self.flipped:
            return sympy.Rel(self.large, self.small, ">" + equal, evaluate=False)
        return sympy.Rel(self.small, self.large, "<" + equal, evaluate=False)

    @property
    def margin(self) -> sympy.Expr:
        """Nonnegative where the inequality holds (positive, if it is strict)."""
        return self.large - self.small

    @property
    def cases(self) -> tuple["Inequality", ...]:
        """Itself; but u != 0, which is written |u| > 0, is the two cases u > 0 and u < 0."""
        if not (self.strict and self.small == 0 and isinstance(self.large, sympy.Abs)):
            return (self,)
        return at_least(self.large.args[0], 0, True), at_most(self.large.args[0], 0, True)

    @property
    def names(self) -> frozenset[str]:
        return names_in(self.small) | names_in(self.large)

    def substitute(self, values: Mapping[str, sympy.Expr]) -> "Inequality":
        return replace(
            self, small=substitute(self.small, values), large=substitute(self.large, values)
        )


def at_least(large: sympy.Expr, small: sympy.Expr | int, strict: bool = False) -> Inequality:
    return Inequality(S(small), large, strict, flipped=True)


def at_most(small: sympy.Expr, large: sympy.Expr | int, strict: bool = False) -> Inequality:
    return Inequality(small, S(large), strict)


def names_in(expr: sympy.Basic) -> frozenset[str]:
    return frozenset(symbol.name for symbol in expr.free_symbols)


def build(head: Callable[..., sympy.Expr], *arguments: sympy.Expr) -> sympy.Expr:
    """``head(*arguments)``, with large powers and binomials of numbers held unevaluated."""
    if head in (sympy.Pow, held_power, sympy.exp):
        base, exponent = (S.Exp1, *arguments) if head is sympy.exp else arguments
        _refuse_tower(base, exponent)
        return exponential(exponent) if base is S.Exp1 else power(base, exponent)
    if isinstance(head, type) and issubclass(head, sympy.binomial):
        return binomial(*arguments)
    if head is sympy.log and isinstance(arguments[0], held_power):
        base, exponent = arguments[0].args
        return exponent * build(sympy.log, base)
    if head in (sympy.floor, sympy.ceiling) and arguments[0].is_number:
        return head(_rational_beside(arguments[0]))
    if head in (sympy.Min, sympy.Max):
        if not all(argument.is_comparable for argument in arguments if argument.is_number):
            raise BoundError("min and max take real numbers of a size that can be worked out.")
        # To compare a held power with a floor, SymPy would work out all of its digits.
        return head(*arguments, evaluate=not any(a.has(held_power) for a in arguments))
    return head(*arguments)


def _rational_beside(number: sympy.Expr) -> sympy.Expr:
    """A rational with the same floor and ceiling. Near a tie, SymPy's own rounding hangs."""
    # This makes log(8)/log(2) rational. expand_log would also try to factor the integers.
    number = number.expand(log=True, mul=False, multinomial=False, power_base=False)
    if number.is_Rational or not number.is_real:
        return number
    size = max(int(_magnitude(number)), 0)
    if size > 1000:
        raise BoundError("floor and ceil take numbers below 1e1000; leave the rounding out.")
    bits = max((part.p * part.q).bit_length() for part in {S.One, *number.atoms(sympy.Rational)})
    places = min(60 + bits // 3, 3000)
    beside = sympy.Rational(number.evalf(size + places))
    if abs(beside - round(beside)) * 10 ** (places - 20) < 1:
        raise BoundError("A floor or ceil is too near a whole number to settle; write its value.")
    return beside


def _magnitude(number: sympy.Expr) -> sympy.Expr:
    """About log10 of the size; 0 for what is no finite real."""
    try:
        size = abs(number.evalf(5))
    except ZeroDivisionError:  # A divisor cancelled to nothing in so few digits.
        return S.Zero
    return sympy.log(size) / 2.302585 if size.is_Float and size != 0 else S.Zero


def _refuse_tower(base: sympy.Expr, exponent: sympy.Expr) -> None:
    if not exponent.is_number or (exponent.is_Rational and abs(exponent) <= 4 and base.is_Atom):
        return
    size = _magnitude(exponent)
    if size > 1000 or (base.is_number and abs(_magnitude(base)) * 10**size > MAX_MAGNITUDE):
        raise BoundError(
            "A power is outside the limit on a number's size, 10**(±10**15); "
            "work with its logarithm, as log_H does for H."
        )


def substitute(expr: sympy.Expr, values: Mapping[str, sympy.Expr]) -> sympy.Expr:
    """Replace symbols by name, all at once."""
    if expr.is_Symbol:
        return values.get(expr.name, expr)
    arguments = tuple(substitute(argument, values) for argument in expr.args)
    return expr if arguments == expr.args else build(expr.func, *arguments)


def conditions_of(head: object, *arguments: sympy.Expr) -> Iterator[Inequality]:
    """What one operation asks of its arguments for a real result."""
    first = arguments[0]
    if head is sympy.log:
        yield at_least(first, 0, strict=True)
    elif head is sympy.Pow:
        exponent = arguments[1]
        if not exponent.is_Integer:
            yield at_least(first, 0, strict=not exponent.is_nonnegative)
        elif exponent < 0:
            yield at_least(sympy.Abs(first, evaluate=False), 0, strict=True)
    elif head is sympy.LambertW:
        yield at_least(first, -sympy.exp(-1))
        if len(arguments) > 1:
            yield at_most(first, 0, strict=True)
    elif head in (kl, kl_inverse, binomial_cdf):
        probabilities = {kl: arguments, kl_inverse: arguments[:1], binomial_cdf: arguments[2:]}
        for probability in probabilities[head]:
            yield from (at_least(probability, 0), at_most(probability, 1))
        if head is not kl:
            yield at_least(arguments[1], 0)
    elif head is binomial_sum:
        yield at_least(first, 0)
    elif isinstance(head, type) and issubclass(head, sympy.binomial):
        yield from (at_least(arguments[1], 0), at_least(first, arguments[1]))


def is_lenient(head: object, *arguments: sympy.Expr) -> bool:
    """Whether the operation has values beyond its conditions, as 0**x and binomial(1, 2) do."""
    if head is sympy.Pow:
        return not arguments[1].is_Rational
    return isinstance(head, type) and issubclass(head, sympy.binomial)


def definedness(expr: sympy.Expr) -> tuple[Inequality, ...]:
    """Conditions under which the expression is real, innermost first. u != 0 is |u| > 0."""
    found = (
        condition
        for node in sympy.postorder_traversal(expr)
        if node.args
        for condition in conditions_of(node.func, *node.args)
    )
    return tuple(dict.fromkeys(found))
