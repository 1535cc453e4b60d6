"""The values that a parameter may take: an interval, of real or of whole numbers."""

import math
import re
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy

from symbounds.errors import BoundError
from symbounds.expr.inequality import Inequality, at_least, at_most

_NUMBER = r"[-+]?(?:\d{1,30}/[1-9]\d{0,30}|(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:e[-+]?\d{1,2})?)"
_END = rf"({_NUMBER}|[-+]?(?:inf|oo|∞))"


@dataclass(frozen=True)
class Domain:
    """By default, the positive reals. An end of None is no limit."""

    low: Fraction | None = Fraction(0)
    high: Fraction | None = None
    has_low: bool = False
    has_high: bool = False
    whole: bool = False

    @staticmethod
    def read(name: str, words: str) -> "Domain":
        """From "real", "positive", "nonnegative", "[0, 1)" or limits such as "0 < p <= 1"."""
        text = re.sub(r"\s", "", words).replace("≤", "<=").replace("≥", ">=").replace("−", "-")
        if text in _NAMED:
            return _NAMED[text]
        if ends := re.fullmatch(rf"([\[(]){_END},{_END}([\])])", text):
            signs = ("<=" if bracket in "[]" else "<" for bracket in (ends[1], ends[4]))
            text = f"{ends[2]}{next(signs)}{name}{next(signs)}{ends[3]}"
        domain = REAL
        for chain in re.split(rf",|(?<=[\d.]|{name[-1]})and", text):
            sides = re.split("([<>]=?)", chain)
            for left, sign, right in zip(sides[::2], sides[1::2] or "?", [*sides[2::2], ""]):  # noqa: B905
                end = left if right == name else right
                if name not in (left, right) or not re.fullmatch(_END, end):
                    raise BoundError(
                        f'The domain of {name} is "real", "positive", "nonnegative", an interval '
                        f'or limits by numbers, such as "0 < {name} <= 1"; got {words[:40]!r}. '
                        'A limit by other names follows "if" in the formula.'
                    )
                limit = Fraction(end) if end[-1] not in "fo∞" else None
                domain = domain.ending(limit, (sign[0] == ">") == (left == name), "=" in sign)
        return domain

    def ending(self, end: Fraction | None, is_low: bool, is_closed: bool = False) -> "Domain":
        """With another limit on one side."""
        is_closed = is_closed and end is not None
        if is_low:
            return replace(self, low=end, has_low=is_closed)
        return replace(self, high=end, has_high=is_closed)

    @property
    def least(self) -> int | None:
        """The least whole number in it."""
        if self.low is None:
            return None
        return math.ceil(self.low) if self.has_low else math.floor(self.low) + 1

    @property
    def is_empty(self) -> bool:
        if self.low is None or self.high is None:
            return False
        inner = Fraction(self.least or 0) if self.whole else (self.low + self.high) / 2
        return not self.contains(inner)

    @property
    def is_signed(self) -> bool:
        """It has negative values."""
        start = self.least if self.whole else self.low
        return start is None or start < 0

    @property
    def is_probability(self) -> bool:
        return all(end is not None and 0 <= end <= 1 for end in (self.low, self.high))

    @property
    def has_zero(self) -> bool:
        return self.contains(Fraction(0))

    def contains(self, x: Fraction) -> bool:
        above = self.low is None or x > self.low or (self.has_low and x == self.low)
        below = self.high is None or x < self.high or (self.has_high and x == self.high)
        return above and below and (x.denominator == 1 or not self.whole)

    def symbol(self, name: str) -> sympy.Symbol:
        """A symbol carries only its sign, because SymPy collapses ``N >= 1`` for an integer N."""
        sign = "real" if self.is_signed else "nonnegative" if self.has_zero else "positive"
        return sympy.Symbol(name, **{sign: True})

    def limits(self, value: sympy.Expr) -> list[Inequality]:
        """What puts a value between the ends."""
        low, has_low = (self.least, True) if self.whole else (self.low, self.has_low)
        found = [] if low is None else [at_least(value, sympy.Rational(low), not has_low)]
        if self.high is not None:
            found.append(at_most(value, sympy.Rational(self.high), not self.has_high))
        return found

    def __str__(self) -> str:
        low = f"{'at least' if self.has_low else 'above'} {_digits(self.low)}"
        high = f"{'at most' if self.has_high else 'below'} {_digits(self.high)}"
        low = f"at least {self.least}" if self.whole else "positive" if low == "above 0" else low
        ends = [words for words, end in ((low, self.low), (high, self.high)) if end is not None]
        if self.whole:
            return ", ".join(filter(None, ["a whole number", " and ".join(ends)]))
        if len(ends) == 2 and self.has_low == self.has_high:
            between = "between" if self.has_low else "strictly between"
            return f"{between} {_digits(self.low)} and {_digits(self.high)}"
        return " and ".join(ends) or "any real"


def _digits(end: Fraction | None) -> str:
    is_decimal = end is not None and end.denominator > 1 and Fraction(repr(float(end))) == end
    return repr(float(end or 0)) if is_decimal else str(end)


POSITIVE, NONNEGATIVE, REAL = Domain(), Domain(has_low=True), Domain(None)
_NAMED = {
    "positive": POSITIVE,
    "nonnegative": NONNEGATIVE,
    "non-negative": NONNEGATIVE,
    "real": REAL,
}
