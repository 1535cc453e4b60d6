"""Intervals with exact ends that may be open, which a proof of ``1 - 3*x > 0`` needs."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor, inf
from typing import NamedTuple

from flint import arb

from symbounds.budget import spend
from symbounds.numeric.precision import Precision
from symbounds.prover.forms import Rational, bits

#: The only floats are the infinities.
End = int | Fraction | float

#: A set of possible signs is a union of these.
NEGATIVE, NIL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7

_BITS = 80
_LARGEST_EXPONENT = 1500


def within(signs: int, allowed: int) -> bool:
    return not signs & ~allowed


def negated(signs: int) -> int:
    return signs & NIL | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


def times(first: int, second: int) -> int:
    nonzero = second & NONZERO
    return (
        (first | second) & NIL
        | (nonzero if first & POSITIVE else 0)
        | (negated(nonzero) if first & NEGATIVE else 0)
    )


def plus(first: int, second: int) -> int:
    nonzero = (first | second) & NONZERO
    return ANY if nonzero == NONZERO else nonzero | first & second & NIL


def to_the(signs: int, exponent: Rational) -> int:
    """The signs of a power, where it is defined."""
    if exponent.denominator > 1 or exponent % 2 == 0:
        signs = signs & NIL | (POSITIVE if signs & NONZERO else 0)
    return signs & NONZERO or ANY if exponent < 0 else signs


class Range(NamedTuple):
    lo: End = -inf
    hi: End = inf
    #: An open end is certainly not reached.
    lo_open: bool = False
    hi_open: bool = False

    @property
    def is_empty(self) -> bool:
        return self.lo > self.hi or (self.lo == self.hi and (self.lo_open or self.hi_open))

    @property
    def signs(self) -> int:
        above = self.lo > 0 or (self.lo_open and self.lo == 0)
        below = self.hi < 0 or (self.hi_open and self.hi == 0)
        return (self.lo < 0) * NEGATIVE | (self.hi > 0) * POSITIVE | (not (above or below)) * NIL

    def meet(self, other: "Range") -> "Range":
        lo, lo_open = max((self.lo, self.lo_open), (other.lo, other.lo_open))
        hi, closed = min((self.hi, not self.hi_open), (other.hi, not other.hi_open))
        return Range(lo, hi, lo_open, not closed)

    def whole(self) -> "Range":
        """The least range with the same integers."""
        lo = -inf if self.lo == -inf else floor(self.lo) + 1 if self.lo_open else ceil(self.lo)
        hi = inf if self.hi == inf else ceil(self.hi) - 1 if self.hi_open else floor(self.hi)
        return Range(lo, hi)

    def add(self, other: "Range") -> "Range":
        lo = -inf if float in (type(self.lo), type(other.lo)) else self.lo + other.lo
        hi = inf if float in (type(self.hi), type(other.hi)) else self.hi + other.hi
        return Range(lo, hi, self.lo_open or other.lo_open, self.hi_open or other.hi_open)

    def scale(self, c: Rational) -> "Range":
        """The multiple by a number other than 0."""
        if c == 1:
            return self
        lo, hi = _product(self.lo, c), _product(self.hi, c)
        if c > 0:
            return Range(lo, hi, self.lo_open, self.hi_open)
        return Range(hi, lo, self.hi_open, self.lo_open)

    def multiply(self, other: "Range") -> "Range":
        corners = [
            (_product(a, b), (a_open or b_open) and (a_open or a != 0) and (b_open or b != 0))
            for a, a_open in self._ends()
            for b, b_open in other._ends()
        ]
        lo, lo_open = min(corners)
        hi, hi_open = max(corners, key=lambda corner: (corner[0], not corner[1]))
        return Range(lo, hi, lo_open, hi_open)

    def _ends(self) -> tuple[tuple[End, bool], ...]:
        return (self.lo, self.lo_open), (self.hi, self.hi_open)

    def size(self) -> "Range":
        """The absolute value."""
        if self.lo >= 0 or self.hi <= 0:
            return self if self.lo >= 0 else self.scale(-1)
        return Range(0, max(-self.lo, self.hi))

    def power(self, e: Rational) -> "Range":
        """The values of the power where it is defined."""
        if e == 1:
            return self
        if e.denominator == 1 and self.lo < 0:
            if e % 2 == 0:
                return self.size().power(e)
            if self.hi <= 0:
                return self.scale(-1).power(e).scale(-1)
            if e < 0:
                return Range()
            return Range(-Range(0, -self.lo).power(e).hi, Range(0, self.hi).power(e).hi)
        base = self.meet(Range(0, inf, e < 0))
        if base.is_empty:
            return Range()
        if e < 0:
            lo = 0 if base.hi == inf else 1 / Fraction(base.hi)
            hi = inf if base.lo == 0 else 1 / Fraction(base.lo)
            return Range(lo, hi, base.hi_open or lo == 0, base.lo_open).power(-e)
        return base.through(lambda x: _power(x, e), Range(0, inf))

    def through(self, rising: Callable[[Rational], "Range"], image: "Range") -> "Range":
        """The values of a strictly rising function, all of whose values lie in ``image``."""
        lo = -inf if isinstance(self.lo, float) else rising(self.lo).lo
        hi = inf if isinstance(self.hi, float) else rising(self.hi).hi
        return Range(lo, hi, self.lo_open, self.hi_open).meet(image)

    def exp(self) -> "Range":
        return self.through(lambda x: at_point(arb.exp, x), Range(0, inf, True))

    def log(self) -> "Range":
        positive = self.meet(Range(0, inf, True))
        if positive.is_empty:
            return Range()
        return positive.through(lambda x: at_point(arb.log, x), Range())


def _product(a: End, b: End) -> End:
    if isinstance(a, float) or isinstance(b, float):
        return 0 if a == 0 or b == 0 else inf if (a > 0) == (b > 0) else -inf
    return a * b


def _power(x: Rational, e: Rational) -> Range:
    if x in (0, 1):
        return Range(x, x)
    if e.denominator == 1 and bits(x) * e <= 400:
        return Range(x**e.numerator, x**e.numerator)
    return at_point(lambda ball: ball ** (arb(e.numerator) / e.denominator), x)


def at_point(function: Callable[[arb], arb], x: Rational) -> Range:
    spend(4)
    with Precision(_BITS):
        ball = function(arb(x.numerator) / x.denominator)
        return between(ball.lower(), ball.upper())


def between(lo: arb, hi: arb) -> Range:
    """The range with these exact ends. An end of extreme size moves outward."""
    return Range(_below(lo, 1), -_below(hi, -1))


def _below(end: arb, sign: int) -> End:
    """A rational that is at most ``sign * end``."""
    if not end.is_finite():
        return -inf
    mantissa, exponent = map(int, end.man_exp())
    mantissa *= sign
    size = exponent + mantissa.bit_length()
    if size > _LARGEST_EXPONENT:
        return 1 << (_LARGEST_EXPONENT - 1) if mantissa > 0 else -inf
    if size < -_LARGEST_EXPONENT:
        return 0 if mantissa > 0 else Fraction(-1, 1 << _LARGEST_EXPONENT)
    return mantissa << exponent if exponent >= 0 else Fraction(mantissa, 1 << -exponent)
