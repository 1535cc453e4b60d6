"""An inequality that SymPy cannot collapse."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import sympy
from sympy import S

from symbounds.expr.trees import AsItStands, has_minus, names_in, substitute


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

    def __reduce__(self) -> tuple[type["Inequality"], tuple[object, ...]]:
        sides = AsItStands(self.small), AsItStands(self.large)
        return Inequality, (*sides, self.strict, self.flipped)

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

    def map(self, change: Callable[[sympy.Expr], sympy.Expr]) -> "Inequality":
        """With the same change made to both sides."""
        return Inequality(change(self.small), change(self.large), self.strict, self.flipped)

    def substitute(self, values: Mapping[str, sympy.Expr]) -> "Inequality":
        return self.map(lambda side: substitute(side, values))


def at_least(large: sympy.Expr, small: sympy.Expr | int, strict: bool = False) -> Inequality:
    return Inequality(S(small), large, strict, flipped=True)


def at_most(small: sympy.Expr, large: sympy.Expr | int, strict: bool = False) -> Inequality:
    return Inequality(small, S(large), strict)


def positive(margin: sympy.Expr, strict: bool) -> Inequality:
    """``margin > 0`` or ``margin >= 0``, with each term on the side where it has no minus sign."""
    terms = sympy.Add.make_args(margin)
    small = sympy.Add(*(-term for term in terms if has_minus(term)))
    large = sympy.Add(*(term for term in terms if not has_minus(term)))
    return Inequality(small, large, strict, flipped=bool(small.is_number))
