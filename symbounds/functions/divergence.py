"""The relative entropy of two coins, and its two inverses."""

from typing import Any

import numpy as np
import sympy
from flint import arb, ctx
from numpy.typing import ArrayLike
from sympy import Expr, S, log, sqrt

from symbounds.budget import spend
from symbounds.expr.function import (
    FALLS,
    RISES,
    Bracket,
    Branch,
    Derivative,
    Function,
    KnownBound,
    SpecialCase,
    sign_of_slope,
)
from symbounds.expr.inequality import Inequality, at_least, at_most
from symbounds.functions.special import Special, from_0_to_1, inside_0_to_1, is_probability
from symbounds.numeric.balls import NAN, size_in_bits
from symbounds.numeric.error_bounds import ROUNDING, SPECIAL, Inexact, first_order, unless_tiny
from symbounds.numeric.exact import EXACT, EXACT_ONE, EXACT_ZERO, Exact, Undecided, opaque
from symbounds.numeric.floats import Floats, as_floats
from symbounds.numeric.intervals import ZERO, Interval, upper_end
from symbounds.numeric.precision import Precision, work_at


class kl(Special):
    """``kl(q, p)``: the relative entropy of a coin of bias q from a coin of bias p."""

    is_extended_nonnegative = True
    nargs = 2

    @classmethod
    def eval(cls, q: sympy.Expr, p: sympy.Expr) -> sympy.Expr | None:
        if q.is_Number and p.is_Number and 0 <= q <= 1 and 0 <= p <= 1:
            if (q - p).is_zero:
                return S.Zero
            if p.is_zero or (1 - p).is_zero:
                return S.Infinity
        return None

    def _eval_rewrite_as_log(self, q: sympy.Expr, p: sympy.Expr, **_: Any) -> sympy.Expr:
        return sum(a * log(a / b) for a, b in ((q, p), (1 - q, 1 - p)) if not a.is_zero)


class kl_inverse(Special):
    """``kl_inverse(q, c)``: the largest p with ``kl(q, p) <= c``."""

    is_extended_nonnegative = True
    nargs = 2
    is_finite = True

    @classmethod
    def eval(cls, q: sympy.Expr, c: sympy.Expr) -> sympy.Expr | None:
        if q.is_Number and 0 <= q <= 1 and c.is_nonnegative and (c.is_zero or q == 1):
            return q
        return None


class kl_inverse_lower(Special):
    """``kl_inverse_lower(q, c)``: the least p with ``kl(q, p) <= c``."""

    is_extended_nonnegative = True
    nargs = 2
    is_finite = True

    @classmethod
    def eval(cls, q: sympy.Expr, c: sympy.Expr) -> sympy.Expr | None:
        if q.is_Number and 0 <= q <= 1 and c.is_nonnegative and (c.is_zero or q == 0):
            return q
        return None


def _kl_on_balls(q: arb, p: arb) -> arb:
    if not (is_probability(q) and is_probability(p)):
        return NAN
    total = arb(0)
    for a, b in ((q, p), (1 - q, 1 - p)):
        if a == 0:
            continue
        if b == 0:
            return arb.pos_inf() if a > 0 else NAN
        total += a * (a / b).log()
    return total


def _inverse_on_balls(q: arb, c: arb) -> arb:
    return q - (1 - q) * (-_kl_inverse_exponent(q, c)).expm1()


def _complement_on_balls(q: arb, c: arb) -> arb:
    """``1 - kl_inverse(q, c)``, accurate however small it is."""
    return (1 - q) * (-_kl_inverse_exponent(q, c)).exp()


def _kl_inverse_exponent(q: arb, c: arb) -> arb:
    """The t with kl(q, p) = c at 1 - p = (1 - q)*exp(-t). In t, kl is convex and increasing."""
    if not (is_probability(q) and c >= 0 and c.is_finite()):
        return NAN
    if c == 0 or q == 1:
        return arb(0)
    if q == 0:
        return c
    if not (q > 0 and q < 1 and c > 0):
        return NAN

    def excess(t: arb, q: arb, c: arb) -> arb:
        return (1 - q) * t - q * (-(1 - q) * (-t).expm1() / q).log1p() - c

    bits = ctx.prec
    spend(work_at(bits, 30))
    cancelled = max(0, -size_in_bits(c))
    if cancelled > 2 * bits - size_in_bits(q):
        # The gap is below the precision, and kl(q, p) >= (p - q)**2/(2*p) bounds it well enough.
        return arb(0).union(-(-((2 * q * c).sqrt() + 2 * c) / (1 - q)).log1p())
    cancelled = min(cancelled, 20_000)
    with Precision(bits + 30 + cancelled):
        q0, c0 = q.mid(), c.mid()
        t = (c0 - q0 * q0.log()) / (1 - q0)
        gap = (2 * q0 * c0).sqrt() + 2 * c0
        if gap < 1 - q0:
            t = t.min(-(-gap / (1 - q0)).log1p())
        for _ in range(200):
            gap = -(1 - q0) * (-t).expm1()
            step = excess(t, q0, c0) * (q0 + gap) / gap
            t = (t - step).mid()
            if not abs(step.mid()) > t * arb((1, -bits)):
                break
        for lost in range(0, bits, max(6, bits // 32)):
            radius = (t * arb((1, lost - bits))).mid()
            if excess(t - radius, q, c) < 0 and excess(t + radius, q, c) > 0:
                return arb(t, radius)
    return NAN


def _lower_on_balls(q: arb, c: arb) -> arb:
    """By symmetry, the complement of the upper inverse at 1 - q."""
    if not is_probability(q):
        return NAN
    # 1 - q must keep the digits of a tiny q.
    with Precision(ctx.prec + min(max(0, -size_in_bits(q)), 20_000)):
        return q * (-_kl_inverse_exponent(1 - q, c)).exp()


def _excess(a: Floats, b: Floats, gap: Floats) -> Floats:
    """a*log(a/b) - a + b, where gap = b - a. It is never negative, so two add without loss."""
    x = gap / a
    series = x * x * (1 / 2 - x * (1 / 3 - x * (1 / 4 - x * (1 / 5 - x * (1 / 6 - x / 7)))))
    direct = gap - a * np.where(np.abs(x) < 0.5, np.log1p(x), np.log(b) - np.log(a))
    return np.where(a == 0, b, np.where(np.abs(x) < 3e-3, a * series, direct))


def _kl_on_arrays(q: ArrayLike, p: ArrayLike) -> Floats:
    q, p = as_floats(q, p)
    with np.errstate(all="ignore"):
        value = _excess(q, p, p - q) + _excess(1 - q, 1 - p, q - p)
        return np.where((q >= 0) & (q <= 1) & (p >= 0) & (p <= 1), value, np.nan)


def _inverse_on_arrays(q: ArrayLike, c: ArrayLike) -> Floats:
    q, c = np.broadcast_arrays(*as_floats(q, c))
    with np.errstate(all="ignore"):
        rest, tame = 1 - q, np.maximum(q, 1e-300)
        scaled = c / rest
        t = np.sqrt(2 * q * scaled) + scaled * (2 - q) / 3
        t = _kl_exponent(t.ravel(), tame.ravel(), (rest / tame).ravel(), scaled.ravel())
        p = q - rest * np.expm1(-t.reshape(q.shape))
        if np.all((q < 1) & (q >= 0) & (c > 1e-24 * q) & (c < 1e300)):
            return np.asarray(p)
        p = np.where(c > 1e-24 * q, p, q + np.sqrt(2 * q * rest * c))
        p = np.where((q == 1) | (c >= 1e300), 1.0, p)
        return np.where((q >= 0) & (q <= 1) & (c >= 0), p, np.nan)


def _kl_exponent(t: Floats, q: Floats, odds: Floats, scaled: Floats, rounds: int = 30) -> Floats:
    """Newton in t, where 1 - p = (1 - q)*exp(-t). In t, kl is convex, so it cannot diverge."""
    for _ in range(2):
        growth = np.expm1(-t) * -odds
        step = (t - np.log1p(growth) / odds - scaled) * (1 + growth) * (odds / growth) * q
        t = t - step
    slow = np.flatnonzero(np.abs(step) > 1e-8 * t + 1e-15 * q)
    if len(slow):
        later = (t[slow], q[slow], odds[slow], scaled[slow])
        t[slow] = _kl_exponent(*later, rounds - 1) if rounds else np.nan
    return t


def _lower_on_arrays(q: ArrayLike, c: ArrayLike) -> Floats:
    q, c = np.broadcast_arrays(*as_floats(q, c))
    with np.errstate(all="ignore"):
        rest, scaled = np.maximum(1 - q, 1e-300), c / q
        t = np.sqrt(2 * rest * scaled) + scaled * (1 + q) / 3
        t = _kl_exponent(t.ravel(), rest.ravel(), (q / rest).ravel(), scaled.ravel())
        t = np.where(scaled > 1e-24, t.reshape(q.shape), np.sqrt(2 * rest * scaled))
        p = np.where((q == 0) | (scaled > 1e3), 0.0, q * np.exp(-t))
        return np.where((q >= 0) & (q <= 1) & (c >= 0), p, np.nan)


def _kl_on_grids(q: Inexact, p: Inexact) -> Inexact:
    a, b = q.value, p.value
    in_q = np.where(a == 0, 0, a * np.abs(np.log(a / b) - np.log1p((b - a) / (1 - b))))
    spread = in_q * (q.error + ROUNDING) + np.abs(b - a) / (1 - b) * (p.error + ROUNDING)
    value = _kl_on_arrays(a, b)
    return unless_tiny(value, 2 * spread / value + 64 * SPECIAL)


def _inverse_on_grids(q: Inexact, c: Inexact) -> Inexact:
    # It is concave and rising in both, so no relative error grows.
    error = first_order(q.error + c.error) + SPECIAL
    # Its NumPy form multiplies the two, and does not report an underflow.
    is_tiny = ((q.value > 0) & (q.value < 1e-150)) | ((c.value > 0) & (c.value < 1e-150))
    error = np.where(is_tiny, np.nan, error) if np.any(is_tiny) else error
    return Inexact(_inverse_on_arrays(q.value, c.value), error, 1)


def _kl_on_intervals(q: Interval, p: Interval) -> Interval:
    # It grows as the two move apart.
    far, near = _kl_on_balls(q.lo, p.hi), _kl_on_balls(q.hi, p.lo)
    least = near if q.hi < p.lo else far if p.hi < q.lo else ZERO
    finite = p.lo > 0 and p.hi < 1
    value = Interval.around(least, max(upper_end(far), upper_end(near)))
    return Interval(max(value.lo, ZERO), value.hi, finite)


def _kl_exactly(q: Exact, p: Exact) -> Exact:
    pairs = [(a, b) for a, b in ((q, p), (EXACT_ONE - q, EXACT_ONE - p)) if a.sign()]
    if not all(b.sign() for _, b in pairs):
        raise Undecided  # Infinite, which the balls handle.
    return sum((a * (EXACT.log(a) - EXACT.log(b)) for a, b in pairs), EXACT_ZERO)


def _inverse_exactly(q: Exact, c: Exact) -> Exact:
    """Through its distance from 1, which may be far below any precision."""
    return EXACT_ONE - opaque(_complement_on_balls, q, c)


def _kl_derivatives(q: Expr, p: Expr) -> tuple[Derivative, Derivative]:
    in_q = log(q / p) - log((1 - q) / (1 - p))
    return Derivative(in_q, inside_0_to_1(q)), Derivative((p - q) / (p * (1 - p)))


def _inverse_derivatives(q: Expr, c: Expr, p: Expr, apart: Inequality) -> list[Derivative]:
    """By implicit differentiation of kl(q, p) = c."""
    in_q, in_p = _kl_derivatives(q, p)
    where = (at_least(c, 0, strict=True), apart)
    return [
        Derivative(-in_q.value / in_p.value, (*where, *in_q.where)),
        Derivative(1 / in_p.value, where),
    ]


def _inverse_branch(q: Expr, p: Expr, rises: bool) -> list[list[Branch]]:
    low, high = (q, S.One) if rises else (S.Zero, q)
    needs = (at_least(p, low, strict=True), at_most(p, high, strict=True))
    return [[], [Branch(kl(q, p), rises, needs, (at_least(kl(q, p), 0, strict=True),))]]


def _chi_squared(q: Expr, c: Expr, side: int) -> Expr:
    """A root of (p - q)**2/(p*(1 - p)) = c. That quotient is at least kl(q, p)."""
    return (q + c / 2 + side * sqrt(c * q * (1 - q) + c**2 / 4)) / (1 + c)


def _inverse_domain(q: Expr, c: Expr) -> list[Inequality]:
    return [*from_0_to_1(q), at_least(c, 0)]


Function(
    name="kl",
    head=kl,
    arguments=("q", "p"),
    domain=from_0_to_1,
    finite=lambda q, p: inside_0_to_1(p),
    image=lambda value, q, p: [(at_least(value, 0),)],
    monotone=lambda q, p: [sign_of_slope(q - p), sign_of_slope(p - q)],
    derivative=_kl_derivatives,
    inverse=lambda c, q, p: [
        [],
        [
            Branch(kl_inverse_lower(q, c), False, (at_least(c, 0), at_least(q, 0, strict=True))),
            Branch(kl_inverse(q, c), True, (at_least(c, 0), at_most(q, 1, strict=True))),
        ],
    ],
    special_cases=lambda q, p: [SpecialCase(q, p, S.Zero), SpecialCase(q, S.Zero, -log(1 - p))],
    is_elementary=True,
    arb=_kl_on_balls,
    numpy=_kl_on_arrays,
    on_grids=_kl_on_grids,
    on_intervals=_kl_on_intervals,
    on_exact=_kl_exactly,
    symbols=("KL", "D_{KL}"),
    latex=r"\operatorname{kl}(#1 \,\|\, #2)",
    definition=(
        r"$\operatorname{kl}(q \,\|\, p) = q LOG\frac{q}{p} + (1 - q) LOG\frac{1 - q}{1 - p}$"
    ),
)
Function(
    name="kl_inverse",
    head=kl_inverse,
    arguments=("q", "c"),
    domain=_inverse_domain,
    image=lambda p, q, c: [
        (at_least(p, 0),),
        (at_least(p, q),),
        (at_most(p, 1),),
        (at_least(p, 0, strict=True), at_least(c, 0, strict=True), at_most(q, 1, strict=True)),
        (at_most(p, 1, strict=True), at_most(q, 1, strict=True)),
    ],
    monotone=lambda q, c: [RISES, RISES],
    derivative=lambda q, c: _inverse_derivatives(q, c, kl_inverse(q, c), at_most(q, 1, True)),
    inverse=lambda p, q, c: _inverse_branch(q, p, rises=True),
    special_cases=lambda q, c: [
        SpecialCase(c, S.Zero, q),
        SpecialCase(q, S.One, S.One),
        SpecialCase(q, S.Zero, 1 - sympy.exp(-c)),
    ],
    # The upper end is from kl(q, p) >= (p - q)**2/(2*p).
    brackets=lambda q, c: [Bracket(_chi_squared(q, c, 1), q + sqrt(2 * q * c) + 2 * c, least=q)],
    arb=_inverse_on_balls,
    numpy=_inverse_on_arrays,
    is_costly=True,
    on_grids=_inverse_on_grids,
    on_exact=_inverse_exactly,
    spellings=("kl_inv",),
    symbols=("kl^{-1}", "KL^{-1}"),
    latex=r"\operatorname{kl}^{-1}(#1, #2)",
    definition=(
        r"$\operatorname{kl}^{-1}(q, b)$ is the largest $p \le 1$ with "
        r"$\operatorname{kl}(q \,\|\, p) \le b$"
    ),
    defined_by=(kl,),
)
Function(
    name="kl_inverse_lower",
    head=kl_inverse_lower,
    arguments=("q", "c"),
    domain=_inverse_domain,
    image=lambda p, q, c: [
        (at_least(p, 0),),
        (at_most(p, q),),
        (at_most(p, 1),),
        (at_least(p, 0, strict=True), at_least(q, 0, strict=True)),
    ],
    monotone=lambda q, c: [RISES, FALLS],
    derivative=lambda q, c: _inverse_derivatives(
        q, c, kl_inverse_lower(q, c), at_least(q, 0, True)
    ),
    inverse=lambda p, q, c: _inverse_branch(q, p, rises=False),
    special_cases=lambda q, c: [
        SpecialCase(c, S.Zero, q),
        SpecialCase(q, S.Zero, S.Zero),
        SpecialCase(q, S.One, sympy.exp(-c)),
    ],
    # The lower end is from kl(q, p) >= (q - p)**2/(2*q).
    estimates=lambda q, c: [
        KnownBound(q, False, "the definition of kl_inverse_lower"),
        KnownBound(q - sqrt(2 * q * c), True, "Pinsker's inequality, refined"),
    ],
    brackets=lambda q, c: [
        Bracket(sympy.Max(0, q - sqrt(2 * q * c), evaluate=False), _chi_squared(q, c, -1))
    ],
    arb=_lower_on_balls,
    numpy=_lower_on_arrays,
    numpy_error=lambda q, c: SPECIAL * (2 + c / q),
    is_costly=True,
    symbols=("kl_{-}^{-1}",),
    latex=r"\operatorname{kl}_{-}^{-1}(#1, #2)",
    definition=(
        r"$\operatorname{kl}_{-}^{-1}(q, b)$ is the least $p \ge 0$ with "
        r"$\operatorname{kl}(q \,\|\, p) \le b$"
    ),
    defined_by=(kl,),
)
