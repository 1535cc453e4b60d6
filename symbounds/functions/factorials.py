"""The factorial and the binomial coefficient, of real numbers through the gamma function."""

import math
from functools import partial
from typing import Any

import numpy as np
import sympy
from flint import arb, ctx
from numpy.typing import ArrayLike
from sympy import Expr

from symbounds.expr.function import RISES, Direction, Function, sign_of_slope
from symbounds.expr.inequality import at_least
from symbounds.expr.powers import SHORT_BITS, bit_size
from symbounds.functions.special import Special, by_arb
from symbounds.numeric.balls import NAN, size_in_bits
from symbounds.numeric.error_bounds import INEXACT, SPECIAL, Inexact, with_spread
from symbounds.numeric.exact import EXACT, EXACT_BITS, Exact, fraction_bits, opaque, require
from symbounds.numeric.floats import Floats, as_floats
from symbounds.numeric.intervals import INTERVALS, LINE, ONE, ZERO, Interval, lower_end, upper_end
from symbounds.numeric.precision import Precision
from symbounds.numeric.slope_intervals import FLAT, RISING, UNIT, Trend


class held_binomial(sympy.binomial):
    """A binomial coefficient of numbers, too large to work out."""

    @classmethod
    def eval(cls, n: sympy.Expr, k: sympy.Expr) -> None:
        return None

    def _eval_evalf(self, prec: int) -> sympy.Expr | None:
        return by_arb(_binomial_on_balls, self.args, prec)

    def _sympystr(self, printer: Any) -> str:
        return "binomial({}, {})".format(*map(printer._print, self.args))


class held_factorial(sympy.factorial):
    """The factorial of a number, too large to work out."""

    @classmethod
    def eval(cls, n: Expr) -> None:
        return None

    def _eval_evalf(self, prec: int) -> Expr | None:
        return by_arb(_factorial_on_balls, self.args, prec)

    def _sympystr(self, printer: Any) -> str:
        return f"factorial({printer._print(self.args[0])})"


class log_binomial(Special):
    """The logarithm of a binomial coefficient, which floats can hold."""


class log_factorial(Special):
    """The logarithm of a factorial, which floats can hold."""


def held_if_long(n: sympy.Expr, k: sympy.Expr) -> sympy.Expr:
    """``binomial(n, k)``, held unevaluated where it is long."""
    short = k.is_Integer and (not n.is_number or (n.is_Integer and bit_size(n) * k <= SHORT_BITS))
    return sympy.binomial(n, k) if short or not k.is_number else held_binomial(n, k)


def _held_if_large(n: Expr) -> Expr:
    is_large = n.is_Integer and n * bit_size(n) > SHORT_BITS
    return held_factorial(n) if is_large else sympy.factorial(n)


def log_binomial_on_balls(n: arb, k: arb) -> arb:
    return (n + 1).lgamma() - (k + 1).lgamma() - (n - k + 1).lgamma()


def _binomial_on_balls(n: arb, k: arb) -> arb:
    if not (n >= 0 and k >= 0 and n < arb((1, 4096))):
        return NAN
    if k > n and n.is_integer() and k.is_integer():
        return arb(0)
    if not k <= n:
        return NAN
    with Precision(ctx.prec + max(size_in_bits(n), 0) + 20):
        return log_binomial_on_balls(n, k).exp()


def _log_factorial_on_balls(n: arb) -> arb:
    return (n + 1).lgamma() if n >= 0 else NAN


def _factorial_on_balls(n: arb) -> arb:
    if not n < arb((1, 4096)):
        return NAN
    with Precision(ctx.prec + max(size_in_bits(n), 0) + 20):
        return _log_factorial_on_balls(n).exp()


def _log_factorial_on_arrays(n: ArrayLike) -> Floats:
    from scipy.special import gammaln

    [n] = as_floats(n)
    return np.where(n >= 0, gammaln(n + 1), np.nan)


def _binomial_on_arrays(n: ArrayLike, k: ArrayLike) -> Floats:
    from scipy.special import binom

    return np.asarray(binom(*as_floats(n, k)))


def log_binomial_on_arrays(n: ArrayLike, k: ArrayLike) -> Floats:
    """By Stirling's series, arranged so that nothing large cancels."""
    n, k = as_floats(n, k)
    with np.errstate(all="ignore"):
        k = np.minimum(k, n - k)
        rest = n - k
        entropy = k * np.log(n / k) - rest * np.log1p(-k / n)
        remainders = _stirling_remainder(n) - _stirling_remainder(k) - _stirling_remainder(rest)
        value = entropy + np.log(n / rest / (2 * np.pi * k)) / 2 + remainders
        return np.where(k == 0, 0.0, value)


def _stirling_remainder(n: Floats) -> Floats:
    from scipy.special import gammaln

    square = 1 / (n * n)
    series = (1 / 12 - square * (1 / 360 - square * (1 / 1260 - square / 1680))) / n
    direct = gammaln(n + 1) - (n + 0.5) * np.log(n) + n - np.log(2 * np.pi) / 2
    return np.where(n > 20, series, direct)


def _log_binomial_on_grids(n: Inexact, k: Inexact) -> Inexact:
    error = 4 * SPECIAL if n.whole and k.whole else np.nan
    return Inexact(log_binomial_on_arrays(n.value, k.value), error, 1)


def _log_factorial_on_grids(n: Inexact) -> Inexact:
    value = _log_factorial_on_arrays(n.value)
    # The slope is at most log(n + 2) in size.
    spread = np.log(n.value + 2) * (2 * n.spread + SPECIAL)
    return with_spread(value, np.asarray(spread), SPECIAL)


def _binomial_on_intervals(n: Interval, k: Interval) -> Interval:
    # It rises with n, and with k up to n/2.
    inside = k.hi <= n.lo
    least = (
        min(lower_end(_binomial_on_balls(n.lo, end)) for end in (k.lo, k.hi)) if inside else ZERO
    )
    peak = k.hi if 2 * k.hi <= n.hi else k.lo if 2 * k.lo >= n.hi else n.hi / 2
    defined = n.defined and k.defined and inside
    return Interval.around(least, _binomial_on_balls(n.hi, peak), defined).clip(arb(int(inside)))


def _log_factorial_on_intervals(n: Interval) -> Interval:
    """It is convex, and has its least value, about -0.1215, between 2/5 and 1/2."""
    ends = [_log_factorial_on_balls(end) if end.is_finite() else end for end in (n.lo, n.hi)]
    is_monotone = 2 * n.lo >= 1 or 5 * n.hi <= 2
    least = min(map(lower_end, ends)) if is_monotone else arb(-0.125)
    return Interval(least, max(map(upper_end, ends)))


def _log_binomial_slopes(_: Interval, n: Trend, k: Trend) -> tuple[Interval, Interval]:
    # The derivative in n lies between 0 and k/(n - k).
    in_n = FLAT.hull((k.values / (UNIT - k.values / n.values)).clip(ZERO))
    if not k.values.hi < n.values.lo:
        in_n = RISING
    in_k = (n.values - k.values - k.values) * RISING
    return in_n * n.growth + in_k * k.slope, LINE


def _log_factorial_slopes(_: Interval, n: Trend) -> tuple[Interval, Interval]:
    # The derivative lies between log(n + 1/2) and log(n + 1).
    return INTERVALS.log(n.values + Interval(arb(0.5), ONE)) * n.slope, LINE


def _binomial_exactly(n: Exact, k: Exact) -> Exact:
    require(n.sign() >= 0 and k.sign() >= 0)
    top, bottom = n.rational, k.rational
    if top is not None and bottom is not None and top.denominator == bottom.denominator == 1:
        if min(bottom, top - bottom) * fraction_bits(top) <= EXACT_BITS:
            return Exact.of(math.comb(int(top), int(bottom)))
    else:
        require((n - k).sign() >= 0)
    return opaque(_binomial_on_balls, n, k, counts=True)


def _factorial_exactly(n: Exact) -> Exact:
    count = n.rational
    if count is not None and count.denominator == 1 and count * fraction_bits(count) <= EXACT_BITS:
        return Exact.of(math.factorial(int(count)))
    return opaque(_factorial_on_balls, n, counts=True)


_binomial = partial(
    Function,
    arguments=("N", "k"),
    domain=lambda n, k: [at_least(k, 0), at_least(n, k)],
    is_lenient=lambda n, k: True,
    monotone=lambda n, k: [RISES, sign_of_slope(n - 2 * k)],
    is_elementary=True,
    is_costly=True,
)
_binomial(
    name="binomial",
    head=sympy.binomial,
    counts=True,
    arb=_binomial_on_balls,
    numpy=_binomial_on_arrays,
    logarithm=log_binomial,
    on_grids=lambda n, k: INEXACT.exp(_log_binomial_on_grids(n, k)),
    on_intervals=_binomial_on_intervals,
    on_exact=_binomial_exactly,
    held=(held_binomial, held_if_long),
    spellings=("binom", "comb"),
    latex=r"\binom{#1}{#2}",
)
_binomial(
    name="log binomial",
    head=log_binomial,
    arb=lambda n, k: _binomial_on_balls(n, k).log(),
    numpy=log_binomial_on_arrays,
    on_grids=_log_binomial_on_grids,
    on_intervals=lambda n, k: INTERVALS.log(_binomial_on_intervals(n, k)),
    on_slopes=_log_binomial_slopes,
    on_exact=lambda n, k: EXACT.log(_binomial_exactly(n, k)),
)

_factorial = partial(
    Function,
    arguments=("N",),
    domain=lambda n: [at_least(n, 0)],
    monotone=lambda n: [Direction(rises=2 * n - 1, falls=2 - 5 * n)],
    is_elementary=True,
)
_factorial(
    name="factorial",
    head=sympy.factorial,
    counts=True,
    expansion=lambda n: sympy.exp(sympy.loggamma(n + 1, evaluate=False), evaluate=False),
    arb=_factorial_on_balls,
    numpy=lambda n: np.exp(_log_factorial_on_arrays(n)),
    is_costly=True,
    logarithm=log_factorial,
    on_grids=lambda n: INEXACT.exp(_log_factorial_on_grids(n)),
    on_intervals=lambda n: INTERVALS.exp(_log_factorial_on_intervals(n)),
    on_slopes=lambda values, n: (LINE, _log_factorial_slopes(values, n)[0]),
    on_exact=_factorial_exactly,
    held=(held_factorial, _held_if_large),
    latex="#1!",
)
_factorial(
    name="log factorial",
    head=log_factorial,
    arb=_log_factorial_on_balls,
    numpy=_log_factorial_on_arrays,
    on_grids=_log_factorial_on_grids,
    on_intervals=_log_factorial_on_intervals,
    on_slopes=_log_factorial_slopes,
    on_exact=lambda n: EXACT.log(_factorial_exactly(n)),
)
