"""Compiled code on float arrays, with a bound on the rounding error of every result.

The bound is relative, and is one number for the whole array until digits cancel. NaN in the value
or the bound means that floats cannot tell. Overflow and underflow must be made to raise.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from flint import arb

from symbounds.expr.function import Function
from symbounds.numeric.balls import BALLS
from symbounds.numeric.precision import Precision
from symbounds.numeric.program import Arithmetic, Program

#: Twice the error of one correctly rounded operation.
ROUNDING = 2.0**-52
#: NumPy promises 4 units in the last place for its elementary functions.
ELEMENTARY = 5 * ROUNDING
#: The unit of a special function's margin, which is far above the worst that the tests find.
SPECIAL = 64 * ROUNDING
#: Errors are carried to first order, which is enough below this size.
_FIRST_ORDER = 1e-4
#: Floats hold every whole number up to this one.
EXACT_WHOLE = 2.0**53
_TINY, _LARGEST_EXPONENT = 1e-290, 660


def _shared(error: Any) -> Any:
    """One bound for all points, where that gives nothing away."""
    worst = error.max() if isinstance(error, np.ndarray) else error
    return worst if worst < 1e-13 else error


def first_order(error: Any) -> Any:
    if isinstance(error, np.ndarray):
        return np.where(error < _FIRST_ORDER, 1.01 * error, np.nan)
    return 1.01 * error if error < _FIRST_ORDER else np.nan


class Inexact:
    """The true value is within ``error * abs(value)`` of ``value``."""

    __slots__ = ("_sign", "error", "value", "whole")

    def __init__(self, value: Any, error: Any, sign: int | None = None, whole: bool = False):
        self.value, self.error, self._sign = value, error, sign
        #: Exact whole numbers.
        self.whole = whole

    @staticmethod
    def of(number: arb) -> "Inexact":
        value = np.float64(float(number))
        if number.is_integer() and abs(value) < EXACT_WHOLE:
            return Inexact(value, 0.0, whole=True)
        if _TINY < abs(value) < 1 / _TINY and number.rel_accuracy_bits() > 60:
            return Inexact(value, ROUNDING)
        return Inexact(value, np.nan)

    @property
    def sign(self) -> int:
        """1 if no value is negative, -1 if none is positive, else 0."""
        if self._sign is None:
            self._sign = 1 if self.value.min() >= 0 else -1 if self.value.max() <= 0 else 0
        return self._sign

    @property
    def spread(self) -> Any:
        """The bound on the absolute error."""
        return (self.value if self._sign == 1 else np.abs(self.value)) * self.error

    def _stays_whole(self, other: "Inexact", value: Any) -> bool:
        return self.whole and other.whole and bool(np.abs(value).max() < EXACT_WHOLE)

    def _sum(self, other: "Inexact", value: Any, other_sign: int) -> "Inexact":
        if self._stays_whole(other, value):
            return Inexact(value, 0.0, whole=True)
        if self.sign == other_sign != 0:
            return Inexact(value, np.maximum(self.error, other.error) + ROUNDING, other_sign)
        return Inexact(value, _shared((self.spread + other.spread) / np.abs(value)) + ROUNDING)

    def __add__(self, other: "Inexact") -> "Inexact":
        return self._sum(other, self.value + other.value, other.sign)

    def __sub__(self, other: "Inexact") -> "Inexact":
        return self._sum(other, self.value - other.value, -other.sign)

    def __neg__(self) -> "Inexact":
        return Inexact(-self.value, self.error, self._sign and -self._sign, self.whole)

    def _product_sign(self, other: "Inexact") -> int | None:
        return self._sign * other._sign if self._sign and other._sign else None

    def __mul__(self, other: "Inexact") -> "Inexact":
        value = self.value * other.value
        if self._stays_whole(other, value):
            return Inexact(value, 0.0, self._product_sign(other), whole=True)
        error = self.error + other.error * (1 + self.error) + ROUNDING
        return Inexact(value, error, self._product_sign(other))

    def __truediv__(self, other: "Inexact") -> "Inexact":
        error = self.error + first_order(other.error) * (1 + self.error) + ROUNDING
        return Inexact(self.value / other.value, error, self._product_sign(other))


def with_spread(value: Any, spread: Any, error: float) -> Inexact:
    """A result with this absolute error from its arguments, and a relative error of its own."""
    if np.ndim(spread) == 0:
        if spread == 0:
            return Inexact(value, error)
        for sign, extreme in ((1, np.min), (-1, np.max)):
            if (least := sign * extreme(value)) > 0.01:
                return Inexact(value, spread / least + error, sign)
    return Inexact(value, _shared(spread / np.abs(value)) + error)


def unless_tiny(value: Any, error: Any) -> Inexact:
    """For functions that underflow without saying so."""
    return Inexact(value, np.where(value > _TINY, first_order(error), np.nan), 1)


class _Inexactly(Arithmetic):
    def number(self, value: Fraction) -> Inexact:
        with Precision(128):
            return Inexact.of(BALLS.number(value))

    def pi(self) -> Inexact:
        return Inexact(np.float64(np.pi), ROUNDING)

    def log(self, x: Inexact) -> Inexact:
        return with_spread(np.log(x.value), first_order(x.error), ELEMENTARY)

    def log1p(self, x: Inexact) -> Inexact:
        error = x.error if x.sign == 1 else x.error / np.minimum(1 + x.value, 1)
        return Inexact(np.log1p(x.value), _shared(first_order(error)) + ELEMENTARY, x._sign)

    def exp(self, x: Inexact) -> Inexact:
        value = x.value
        if not np.abs(value).max() < _LARGEST_EXPONENT:
            value = np.where(np.abs(value) < _LARGEST_EXPONENT, value, np.nan)
        return Inexact(np.exp(value), first_order(_shared(x.spread)) + ELEMENTARY, 1)

    def expm1(self, x: Inexact) -> Inexact:
        error = x.error if x.sign == -1 else _shared(x.error + x.spread)
        return Inexact(np.expm1(x.value), first_order(error) + ELEMENTARY, x._sign)

    def log_add(self, x: Inexact, y: Inexact) -> Inexact:
        with np.errstate(under="ignore"):
            value = np.logaddexp(x.value, y.value)
        return with_spread(value, np.maximum(x.spread, y.spread) + 2 * ELEMENTARY, ROUNDING)

    def sqrt(self, x: Inexact) -> Inexact:
        return Inexact(np.sqrt(x.value), first_order(x.error) / 2 + ROUNDING, 1)

    def whole_power(self, x: Inexact, n: int) -> Inexact:
        if n == 1:
            return x
        half = self.whole_power(x, n // 2)
        return half * half * x if n % 2 else half * half

    def power(self, x: Inexact, y: Inexact) -> Inexact:
        return self.exp(y * self.log(x))

    def power1p(self, x: Inexact, y: Inexact) -> Inexact:
        return self.exp(y * self.log1p(x))

    def minimum(self, x: Inexact, y: Inexact) -> Inexact:
        value = np.minimum(x.value, y.value)
        if x.whole and y.whole:
            return Inexact(value, 0.0, whole=True)
        return Inexact(value, first_order(np.maximum(x.error, y.error)))

    def maximum(self, x: Inexact, y: Inexact) -> Inexact:
        return -self.minimum(-x, -y)

    def absolute(self, x: Inexact) -> Inexact:
        return Inexact(np.abs(x.value), x.error, 1, x.whole)

    def form_of(self, record: Function) -> Callable[..., Inexact]:
        return record.on_grids or partial(_at_corners, record)

    def floor(self, x: Inexact) -> Inexact:
        return x if x.whole else _rounded(x, np.floor)

    def ceil(self, x: Inexact) -> Inexact:
        return x if x.whole else _rounded(x, np.ceil)


def _at_corners(record: Function, *arguments: Inexact) -> Inexact:
    """A monotone function errs by no more than it moves when its arguments are moved outwards."""
    values, ways = [x.value for x in arguments], [each.fixed or 0 for each in record.directions]
    if not (record.numpy and record.numpy_error and all(ways)):
        return Inexact(sum(values) * np.nan, np.nan)
    with np.errstate(all="ignore"):
        moves = [
            0 if x.whole else way * np.abs(x.value) * (x.error + 2 * ROUNDING)
            for way, x in zip(ways, arguments, strict=True)
        ]
        low, value, high = (
            record.numpy(*(x + side * move for x, move in zip(values, moves, strict=True)))
            for side in (-1, 0, 1)
        )
        error = np.abs(high - low) / np.abs(value) + 3 * record.numpy_error(*values)
        return Inexact(value, np.where(np.abs(value) > _TINY, first_order(error), np.nan))


def _rounded(x: Inexact, rounding: Callable[[Any], Any]) -> Inexact:
    spread = np.abs(x.value) * (x.error + ROUNDING)
    low, high = rounding(x.value - spread), rounding(x.value + spread)
    return Inexact(np.where(low == high, low, np.nan), 0.0, whole=True)


INEXACT = _Inexactly()


def on_inexact(program: Program) -> Callable[..., Any]:
    if INEXACT not in program.kept:
        with Precision(192):
            constants = [Inexact.of(constant) for constant in program.constants(BALLS)]
        program.kept[INEXACT] = program.bind(INEXACT, constants)
    bound: Callable[..., Any] = program.kept[INEXACT]
    return bound


def verdicts(small: Inexact, large: Inexact, strict: bool) -> tuple[Any, Any]:
    """Where ``small <= large`` certainly holds, and where it certainly fails."""
    margin = large.value - small.value
    if small.whole and large.whole:
        return (margin > 0, margin <= 0) if strict else (margin >= 0, margin < 0)
    spread = 1.01 * (small.spread + large.spread)
    return margin > spread if strict else margin >= spread, margin < -spread
