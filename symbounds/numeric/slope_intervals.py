"""Compiled code on a stretch of one positive unknown x, which may reach 0 or infinity.

Plain intervals cannot tell that log(x)/x falls. A trend also bounds the derivative with respect
to log(x), both as it is and relative to the value, and uses these to tighten the range. The
formula must be defined throughout the stretch. A jump counts as an infinite slope.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import Any

from symbounds.numeric.intervals import INF, INTERVALS, LINE, ONE, ZERO, Interval
from symbounds.numeric.program import Arithmetic

_FLAT, _UNIT = Interval(ZERO, ZERO), Interval(ONE, ONE)
_RISING = Interval(ZERO, INF)
_FALLING = -_RISING


def _is_bounded(x: Interval) -> bool:
    return bool(x.lo.is_finite() and x.hi.is_finite())


@dataclass(frozen=True, slots=True)
class Trend:
    #: The value at one end of the stretch.
    anchor: Interval
    values: Interval
    #: The derivative with respect to log(x).
    slope: Interval = _FLAT
    #: The slope over the value.
    growth: Interval = _FLAT
    #: log(x) less its value at the anchor; None for a constant.
    span: Interval | None = None

    @staticmethod
    def constant(value: Interval) -> "Trend":
        return Trend(value, value)

    @staticmethod
    def unknown(stretch: Interval) -> "Trend":
        end = stretch.lo if stretch.lo > 0 else stretch.hi
        anchor = Interval(end, end)
        span = INTERVALS.log(stretch / anchor).meet(_RISING if stretch.lo > 0 else _FALLING)
        return Trend(anchor, stretch, stretch, _UNIT, span)

    @property
    def sign(self) -> int:
        """1 or -1 if the value has that sign throughout, else 0."""
        known = self.anchor if _is_bounded(self.growth) else self.values
        return 1 if known.lo > 0 else -1 if known.hi < 0 else 0

    def __add__(self, other: "Trend") -> "Trend":
        anchor, values = self.anchor + other.anchor, self.values + other.values
        span = self.span or other.span
        if span is None:
            return Trend(anchor, values)
        # The growth of a sum is a mean of the two, weighted by their shares.
        ratio, lead = other.values / self.values, other.growth - self.growth
        if _keeps_sign(self) and _keeps_sign(other):
            ratio = ratio.meet(other.anchor / self.anchor * INTERVALS.exp(lead * span))
        growth = LINE
        if ratio.lo > -1 or ratio.hi < -1:
            share = (_UNIT + ratio).reciprocal()
            growth = (other.growth - lead * share).meet(self.growth + lead * (_UNIT - share))
            if ratio.lo >= 0:
                growth = growth.meet(self.growth.hull(other.growth))
        return _tightened(anchor, values, self.slope + other.slope, growth, span)

    def __neg__(self) -> "Trend":
        return Trend(-self.anchor, -self.values, -self.slope, self.growth, self.span)

    def __sub__(self, other: "Trend") -> "Trend":
        return self + -other

    def __mul__(self, other: "Trend") -> "Trend":
        slope = self.slope * other.values + self.values * other.slope
        return _tightened(
            self.anchor * other.anchor,
            self.values * other.values,
            slope,
            self.growth + other.growth,
            self.span or other.span,
        )

    def __truediv__(self, other: "Trend") -> "Trend":
        values = other.values.reciprocal()
        slope = -(other.slope * INTERVALS.whole_power(values, 2))
        return self * _tightened(
            other.anchor.reciprocal(), values, slope, -other.growth, other.span
        )


def _keeps_sign(x: Trend) -> bool:
    """The value starts away from 0 and does not pass it."""
    starts_signed = x.anchor.lo > 0 or x.anchor.hi < 0
    return bool(starts_signed and (x.growth.lo.is_finite() or x.growth.hi.is_finite()))


def _tightened(
    anchor: Interval, values: Interval, slope: Interval, growth: Interval, span: Interval | None
) -> Trend:
    if span is None:
        return Trend(anchor, values)
    values = values.meet(anchor + slope * span)
    if values.lo >= 0 or values.hi <= 0:
        growth = growth.meet(slope / values)
    if _keeps_sign(Trend(anchor, values, slope, growth)):
        values = values.meet(anchor * INTERVALS.exp(growth * span))
    if _is_bounded(growth) or values.lo > 0 or values.hi < 0:
        slope = slope.meet(growth * values)
    return Trend(anchor, values, slope, growth, span)


def _rule(operation: str, rates: Callable[..., tuple[Interval, Interval]]) -> Callable[..., Trend]:
    """An operation, from its slope and growth in terms of its own values and its arguments."""
    on_intervals = getattr(INTERVALS, operation)

    def apply(*arguments: Trend) -> Trend:
        anchor = on_intervals(*(x.anchor for x in arguments))
        span = next((x.span for x in arguments if x.span), None)
        if span is None:
            return Trend.constant(anchor)
        values = on_intervals(*(x.values for x in arguments))
        return _tightened(anchor, values, *rates(values, *arguments), span)

    return apply


def _monotone(operation: str, *directions: Interval) -> Callable[..., Trend]:
    """An operation of which only the direction in each argument is used."""

    def rates(values: Interval, *arguments: Trend) -> tuple[Interval, Interval]:
        parts = (x.slope * direction for x, direction in zip(arguments, directions, strict=True))
        return _FLAT if values.lo == values.hi else reduce(Interval.__add__, parts), LINE

    return _rule(operation, rates)


def _of_lambert(values: Interval, log_slope: Interval) -> tuple[Interval, Interval]:
    growth = log_slope / (_UNIT + values)
    return log_slope * (_UNIT - (_UNIT + values).reciprocal()), growth


def _of_kl(_: Interval, q: Trend, p: Trend) -> tuple[Interval, Interval]:
    return (p.values - q.values) * _RISING * (p.slope * _RISING + q.slope * _FALLING), LINE


def _of_log_binomial(_: Interval, n: Trend, k: Trend) -> tuple[Interval, Interval]:
    # The derivative in n lies between 0 and k/(n - k).
    in_n = _FLAT.hull((k.values / (_UNIT - k.values / n.values)).clip(ZERO))
    if not k.values.hi < n.values.lo:
        in_n = _RISING
    in_k = (n.values - k.values - k.values) * _RISING
    return in_n * n.growth + in_k * k.slope, LINE


class _Trends(Arithmetic):
    log = staticmethod(_rule("log", lambda _, x: (x.growth, LINE)))
    exp = staticmethod(_rule("exp", lambda values, x: (values * x.slope, x.slope)))
    floor = staticmethod(_monotone("floor", _RISING))
    ceil = staticmethod(_monotone("ceil", _RISING))
    lambert_lower = staticmethod(_rule("lambert_lower", lambda w, x: _of_lambert(w, x.slope)))
    lambert = staticmethod(_monotone("lambert", _RISING))
    kl = staticmethod(_rule("kl", _of_kl))
    kl_inverse = staticmethod(_monotone("kl_inverse", _RISING, _RISING))
    log_binomial = staticmethod(_rule("log_binomial", _of_log_binomial))
    binomial = staticmethod(_monotone("binomial", _RISING, LINE))
    binomial_sum = staticmethod(_monotone("binomial_sum", _RISING, _RISING))

    def number(self, value: Fraction) -> Trend:
        return Trend.constant(INTERVALS.number(value))

    def pi(self) -> Trend:
        return Trend.constant(INTERVALS.pi())

    def binomial_cdf(self, k: Trend, n: Trend, p: Trend) -> Trend:
        tail = _BINOMIAL_CDF(k, n, p)
        # Where k and n grow together, only Chernoff's bound shows that the tail still falls.
        tosses = n - Trend.constant(_UNIT)
        if tail.span is None or not (tosses.values.lo > 0 and k.values.lo >= 0):
            return tail
        rate = (k / tosses).values
        if not rate.hi < p.values.lo:
            return tail
        most = INTERVALS.exp(-(tosses.values * INTERVALS.kl(rate, p.values))).hi
        return replace(tail, values=tail.values.clip(hi=most))

    def log_add(self, x: Trend, y: Trend) -> Trend:
        return _LOG_ADD(x, y)

    def whole_power(self, x: Trend, n: int) -> Trend:
        factor = INTERVALS.number(Fraction(n))
        slope = factor * INTERVALS.whole_power(x.values, n - 1) * x.slope
        anchor, values = (INTERVALS.whole_power(part, n) for part in (x.anchor, x.values))
        return _tightened(anchor, values, slope, factor * x.growth, x.span)

    def power(self, x: Trend, y: Trend) -> Trend:
        return _POWER(x, y)

    def minimum(self, x: Trend, y: Trend) -> Trend:
        lead = (y - x).values
        return x if lead.lo >= 0 else y if lead.hi <= 0 else _MINIMUM(x, y)

    def maximum(self, x: Trend, y: Trend) -> Trend:
        return -self.minimum(-x, -y)

    def absolute(self, x: Trend) -> Trend:
        either = self.maximum(x, -x)
        values = either.values.clip(ZERO)
        return Trend(either.anchor, values, either.slope, either.growth, either.span)


def _of_power(_: Interval, x: Trend, y: Trend) -> tuple[Interval, Interval]:
    if x.values.lo < 0 and y.span is not None:
        return LINE, LINE
    growth = y.values * x.growth + y.slope * INTERVALS.log(x.values)
    if y.span is None and x.values.lo >= 0:
        return y.values * INTERVALS.power(x.values, y.values - _UNIT) * x.slope, growth
    return LINE, growth


def _of_either(_: Any, x: Trend, y: Trend) -> tuple[Interval, Interval]:
    return x.slope.hull(y.slope), x.growth.hull(y.growth)


_POWER = _rule("power", _of_power)
_MINIMUM = _rule("minimum", _of_either)
_LOG_ADD = _rule("log_add", lambda _, x, y: (x.slope.hull(y.slope), LINE))
_BINOMIAL_CDF = _monotone("binomial_cdf", _RISING, _FALLING, _FALLING)


class _Envelopes(_Trends):
    """A floor or a ceiling is its argument, give or take 1. The range holds, but not the slope."""

    def floor(self, x: Trend) -> Trend:
        return x - Trend.constant(Interval(ZERO, ONE)) if x.span else TRENDS.floor(x)

    def ceil(self, x: Trend) -> Trend:
        return -self.floor(-x)


TRENDS, ENVELOPES = _Trends(), _Envelopes()
