"""An inequality on its way to ``unknown >= threshold``, with all that the steps so far assume."""

from dataclasses import dataclass, replace

import sympy
from sympy import Expr, Mul, S

from symbounds.algebra.build import quotient, without_denominators
from symbounds.algebra.workspace import typically_negative
from symbounds.expr.inequality import Inequality, positive
from symbounds.expr.powers import base_and_exponent
from symbounds.prover.facts import Facts


class NoClosedForm(Exception):
    """A step does not apply, or what it needs is false."""


@dataclass
class Goal:
    """``expr >= bound`` or ``expr <= bound``. Only ``expr`` has the unknown in it."""

    unknown: sympy.Symbol
    facts: Facts
    expr: Expr
    bound: Expr = S.Zero
    at_least: bool = True
    strict: bool = False
    #: What the steps need and the facts do not show. It may involve the unknown.
    assumed: tuple[Inequality, ...] = ()
    #: Whether this implies the first goal, and whether it follows from it.
    sufficient: bool = True
    necessary: bool = True

    def to(self, expr: Expr, bound: Expr, flip: bool = False) -> "Goal":
        return replace(self, expr=expr, bound=bound, at_least=self.at_least != flip)

    def divided(self, expr: Expr, coefficient: Expr, bound: Expr) -> "Goal":
        """From ``coefficient*expr`` against the bound to ``expr`` alone."""
        flip = self.sign(coefficient) < 0
        return self.to(expr, quotient(bound, coefficient), flip)

    def edges(self, expr: Expr, low: Expr, high: Expr, *sides: Expr) -> list["Goal"]:
        """The goals for a function of expr that falls, then rises, and meets the bound twice.

        Each of ``sides`` changes from negative to positive somewhere between the two edges.
        """
        lower, upper = self.to(expr, low, flip=True), self.to(expr, high)
        for side in sides:
            if self.facts.shows_positive(side):
                return [upper]
            if self.facts.shows_positive(-side):
                return [lower]
        for goal in (lower, upper):
            goal.necessary &= not self.at_least
            goal.sufficient &= self.at_least
        return [lower, upper]

    def know(self, margin: Expr, strict: bool = False) -> None:
        """Record a consequence of what is assumed already."""
        self.facts = self.facts.plus(positive(margin, strict))

    def require(self, margin: Expr, strict: bool = False) -> None:
        """Go on under the condition that the margin is at least 0, or above 0."""
        if self.facts.shows_positive(margin, strict):
            return
        margin = self._essence(margin)
        if self.facts.shows_positive(margin, strict):
            return
        in_doubt = margin.is_number or typically_negative(margin)
        if in_doubt and self.facts.shows_positive(-margin, not strict):
            raise NoClosedForm
        self.assumed += (positive(margin, strict),)
        self.know(margin, strict)

    def sign(self, expr: Expr) -> int:
        """The sign, never 0. One that is not shown is assumed as it is at ordinary values."""
        if expr.is_Mul:
            return int(Mul(*map(self.sign, expr.args)))
        base, exponent = base_and_exponent(expr)
        if exponent.is_Integer and exponent != 1:
            return self.sign(base) if exponent % 2 else abs(self.sign(base))
        if isinstance(expr, sympy.LambertW):
            return self.sign(expr.args[0])
        if sign := self.facts.sign(expr, strict=True):
            return sign
        sign = -1 if self.facts.shows_positive(-expr) else 1
        if sign > 0 and not self.facts.shows_positive(expr) and typically_negative(expr):
            sign = -1
        self.require(sign * expr, strict=True)
        return sign

    def _essence(self, margin: Expr) -> Expr:
        """A shorter expression of the same sign."""
        sign, open_factors = 1, [] if margin.is_Mul else [margin]
        for factor in margin.args if margin.is_Mul else ():
            if self.facts.shows_positive(factor, strict=True):
                continue
            if self.facts.shows_positive(-factor, strict=True):
                sign = -sign
            else:
                open_factors.append(factor)
        rest = Mul(*open_factors)
        if isinstance(rest, sympy.log):
            return sign * (rest.args[0] - 1)
        base, exponent = base_and_exponent(rest)
        is_root = not exponent.is_Integer and self.facts.shows_positive(exponent, strict=True)
        if isinstance(rest, sympy.LambertW) or (is_root and self.facts.shows_positive(base)):
            return self._essence(sign * rest.args[0])
        [cleared] = without_denominators([rest]) if rest.as_coeff_Add()[0] else [rest]
        return sign * cleared
