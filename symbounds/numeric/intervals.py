"""Compiled code on intervals, which unlike balls may be wide, one-signed or unbounded."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction

import sympy
from flint import arb

from symbounds.numeric.balls import BALLS, Number, ball
from symbounds.numeric.precision import Precision
from symbounds.numeric.program import Arithmetic, compiled

ZERO, ONE, INF = arb(0), arb(1), arb.pos_inf()
_MINUS_INF = arb.neg_inf()
#: Arb's exp gives up far beyond this.
_HUGE = arb((1, 120))


def _below(x: arb) -> arb:
    if x.is_finite():
        return x if x.is_exact() else x.lower()
    return x if x == INF else _MINUS_INF


def _above(x: arb) -> arb:
    if x.is_finite():
        return x if x.is_exact() else x.upper()
    return x if x == _MINUS_INF else INF


def _times(a: arb, b: arb) -> arb:
    return ZERO if a.is_zero() or b.is_zero() else a * b


@dataclass(frozen=True, slots=True)
class Interval:
    """The values of a formula wherever it is defined. The ends are exact, and may be infinite."""

    lo: arb
    hi: arb
    #: The formula is certainly defined throughout.
    defined: bool = True

    @staticmethod
    def around(lo: arb, hi: arb | None = None, defined: bool = True) -> "Interval":
        return Interval(_below(lo), _above(lo if hi is None else hi), defined)

    @staticmethod
    def between(lo: Number | None, hi: Number | None, bits: int = 128) -> "Interval":
        """None or an infinite float stands for no end."""
        with Precision(bits):
            ends = [
                missing
                if end is None or (isinstance(end, float) and math.isinf(end))
                else ball(end)
                for end, missing in ((lo, _MINUS_INF), (hi, INF))
            ]
            return Interval.around(*ends)

    def __add__(self, other: "Interval") -> "Interval":
        defined = self.defined and other.defined
        return Interval(_below(self.lo + other.lo), _above(self.hi + other.hi), defined)

    def __neg__(self) -> "Interval":
        return Interval(_below(-self.hi), _above(-self.lo), self.defined)

    def __sub__(self, other: "Interval") -> "Interval":
        defined = self.defined and other.defined
        return Interval(_below(self.lo - other.hi), _above(self.hi - other.lo), defined)

    def __mul__(self, other: "Interval") -> "Interval":
        defined = self.defined and other.defined
        if self.lo >= 0 and other.lo >= 0:
            return Interval.around(_times(self.lo, other.lo), _times(self.hi, other.hi), defined)
        corners = [_times(a, b) for a in (self.lo, self.hi) for b in (other.lo, other.hi)]
        return Interval(min(map(_below, corners)), max(map(_above, corners)), defined)

    def __truediv__(self, other: "Interval") -> "Interval":
        return self * other.reciprocal()

    def reciprocal(self) -> "Interval":
        if self.lo < 0:
            return -(-self).reciprocal() if self.hi <= 0 else UNDEFINED
        return Interval.around(1 / self.hi, 1 / self.lo, self.defined and self.lo > 0).clip(ZERO)

    def clip(self, lo: arb = _MINUS_INF, hi: arb = INF) -> "Interval":
        """The part that is known to lie between these ends."""
        return Interval(min(max(self.lo, lo), hi), max(min(self.hi, hi), lo), self.defined)

    def meet(self, other: "Interval") -> "Interval":
        return self.clip(other.lo, other.hi)

    def hull(self, other: "Interval") -> "Interval":
        defined = self.defined and other.defined
        return Interval(min(self.lo, other.lo), max(self.hi, other.hi), defined)

    def within(self, lo: arb, hi: arb = INF, strict: bool = False) -> "Interval":
        """The part inside a function's domain, no longer ``defined`` if some was outside."""
        inside = (self.lo > lo if strict else self.lo >= lo) and self.hi <= hi
        part = self.clip(lo, hi)
        return Interval(part.lo, part.hi, self.defined and inside)


LINE = Interval(_MINUS_INF, INF)
UNDEFINED = Interval(_MINUS_INF, INF, False)


def _monotone(
    function: Callable[..., arb], rising: list[Interval], falling: list[Interval] | None = None
) -> Interval:
    """The function takes the arguments in which it rises, then those in which it falls."""
    falling = falling or []
    lo = function(*(x.lo for x in rising), *(x.hi for x in falling))
    hi = function(*(x.hi for x in rising), *(x.lo for x in falling))
    return Interval.around(lo, hi, all(x.defined for x in rising + falling))


class _Intervals(Arithmetic):
    def number(self, value: Fraction) -> Interval:
        return Interval.around(BALLS.number(value))

    def pi(self) -> Interval:
        return Interval.around(arb.pi())

    def log(self, x: Interval) -> Interval:
        return _monotone(arb.log, [x.within(ZERO, strict=True)])

    def log1p(self, x: Interval) -> Interval:
        return _monotone(arb.log1p, [x.within(-ONE, strict=True)])

    def exp(self, x: Interval) -> Interval:
        return _monotone(arb.exp, [self._tamed(x)]).clip(ZERO)

    def expm1(self, x: Interval) -> Interval:
        return _monotone(arb.expm1, [self._tamed(x)]).clip(-ONE)

    def _tamed(self, x: Interval) -> Interval:
        return Interval(min(x.lo, _HUGE), max(x.hi, -_HUGE), x.defined)

    def log_add(self, x: Interval, y: Interval) -> Interval:
        return _monotone(BALLS.log_add, [x, y]).clip(max(x.lo, y.lo))

    def sqrt(self, x: Interval) -> Interval:
        return _monotone(arb.sqrt, [x.within(ZERO)]).clip(ZERO)

    def whole_power(self, x: Interval, n: int) -> Interval:
        if n % 2 == 0:
            return _monotone(lambda end: end**n, [self.absolute(x)]).clip(ZERO)
        return _monotone(lambda end: end**n if end.is_finite() else end, [x])

    def power(self, x: Interval, y: Interval) -> Interval:
        if x.lo < 0 and not _above(y.hi.floor()) < y.lo:
            return UNDEFINED  # A negative base has real powers at whole exponents.
        base = x.within(ZERO, strict=not y.lo >= 0)
        value = self.exp(y * self.log(base))
        return Interval(value.lo, value.hi, base.defined and y.defined)

    def power1p(self, x: Interval, y: Interval) -> Interval:
        return self.exp(y * self.log1p(x)) if x.lo > -1 else self.power(Interval(ONE, ONE) + x, y)

    def minimum(self, x: Interval, y: Interval) -> Interval:
        return _monotone(min, [x, y])

    def maximum(self, x: Interval, y: Interval) -> Interval:
        return _monotone(max, [x, y])

    def absolute(self, x: Interval) -> Interval:
        return self.maximum(x, -x).clip(ZERO)

    def floor(self, x: Interval) -> Interval:
        return _monotone(arb.floor, [x])

    def ceil(self, x: Interval) -> Interval:
        return _monotone(arb.ceil, [x])

    def lambert(self, x: Interval) -> Interval:
        value = _monotone(arb.lambertw, [x]).clip(-ONE)
        return Interval(value.lo, value.hi, x.defined and x.lo > -(-ONE).exp())

    def lambert_lower(self, log_size: Interval) -> Interval:
        inside = log_size.within(_MINUS_INF, -ONE)
        return _monotone(BALLS.lambert_lower, [inside]).clip(hi=-ONE)

    def kl(self, q: Interval, p: Interval) -> Interval:
        q, p = q.within(ZERO, ONE), p.within(ZERO, ONE)
        # It grows as the two move apart.
        far, near = BALLS.kl(q.lo, p.hi), BALLS.kl(q.hi, p.lo)
        least = near if q.hi < p.lo else far if p.hi < q.lo else ZERO
        finite = p.lo > 0 and p.hi < 1
        value = Interval.around(least, max(_above(far), _above(near)))
        return Interval(max(value.lo, ZERO), value.hi, q.defined and p.defined and finite)

    def kl_inverse(self, q: Interval, c: Interval) -> Interval:
        q = q.within(ZERO, ONE)
        return _monotone(BALLS.kl_inverse, [q, c.within(ZERO)]).clip(q.lo, ONE)

    def binomial(self, n: Interval, k: Interval) -> Interval:
        n, k = n.within(ZERO), k.within(ZERO)
        # It rises with n, and with k up to n/2.
        inside = k.hi <= n.lo
        least = min(_below(BALLS.binomial(n.lo, end)) for end in (k.lo, k.hi)) if inside else ZERO
        peak = k.hi if 2 * k.hi <= n.hi else k.lo if 2 * k.lo >= n.hi else n.hi / 2
        defined = n.defined and k.defined and inside
        return Interval.around(least, BALLS.binomial(n.hi, peak), defined).clip(arb(int(inside)))

    def binomial_sum(self, n: Interval, d: Interval) -> Interval:
        return _monotone(BALLS.binomial_sum, [n.within(ZERO), d]).clip(ZERO)

    def binomial_cdf(self, k: Interval, n: Interval, p: Interval) -> Interval:
        falling = [n.within(ZERO), p.within(ZERO, ONE)]
        return _monotone(BALLS.binomial_cdf, [k], falling).clip(ZERO, ONE)


INTERVALS = _Intervals()


def range_of(expr: sympy.Expr, box: Mapping[str, Interval], bits: int = 64) -> Interval:
    program = compiled((expr,), tuple(box))
    with Precision(bits):
        if (key := (INTERVALS, bits)) not in program.kept:
            program.kept[key] = program.bind(INTERVALS, program.constants(INTERVALS))
        result: Interval = program.kept[key](*box.values())()[0]
    return result
