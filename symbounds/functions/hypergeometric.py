"""The tail of a sample that is drawn without replacement."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, ctx
from numpy.typing import ArrayLike

from symbounds.budget import spend
from symbounds.expr.function import FALLS, RISES, Function
from symbounds.expr.inequality import at_least, at_most
from symbounds.functions.factorials import log_binomial_on_arrays, log_binomial_on_balls
from symbounds.functions.special import Special, count_in, from_0_to_1
from symbounds.numeric.balls import NAN
from symbounds.numeric.error_bounds import INEXACT, SPECIAL, Inexact, unless_tiny
from symbounds.numeric.exact import EXACT, EXACT_BITS, Exact, opaque
from symbounds.numeric.floats import Floats, as_floats
from symbounds.numeric.precision import Precision, work_at

#: A tail with more terms than this that matter has no certified value.
_MOST_TERMS = 200_000


class hypergeometric_cdf(Special):
    """``hypergeometric_cdf(k, N, M, K)``: the chance of at most k marked items among N.

    They are drawn without replacement from M, of which K are marked. Counts round down.
    """

    is_extended_nonnegative = True
    nargs = 4
    is_finite = True


def _ratio(i: Any, n: Any, total: Any, marked: Any) -> tuple[Any, Any]:
    """The chance of i - 1 marked items over that of i, as a numerator and a denominator."""
    return i * (total - marked - n + i), (marked - i + 1) * (n - i + 1)


def _on_balls(*arguments: arb) -> arb:
    counts = [count for count in map(count_in, arguments) if count is not None]
    if len(counts) < 4 or not (0 <= counts[1] <= counts[2] and 0 <= counts[3] <= counts[2]):
        return NAN
    k, n, total, marked = counts
    if k >= min(n, marked) or k < max(0, n + marked - total):
        return arb(int(k >= min(n, marked)))
    bits = ctx.prec
    with Precision(bits + total.bit_length() + 20):
        if k * total < n * marked:
            return _lower_tail(k, n, total, marked, bits)
        return 1 - _lower_tail(n - k - 1, n, total, total - marked, bits)


def _lower_tail(k: int, n: int, total: int, marked: int, bits: int) -> arb:
    """For k below the mean. The ratios fall with i, so a geometric series bounds the rest."""
    if min(k, math.isqrt(bits * k * (n - k) * (total - n) // (n * total))) > _MOST_TERMS:
        return NAN
    term = tail = arb(1)
    negligible, i = arb((1, -bits)), k
    while (parts := _ratio(i, n, total, marked))[0] > 0:
        ratio = arb(parts[0]) / parts[1]
        term *= ratio
        tail += term
        if term < negligible and ratio < 1:
            tail += arb(0, (term * ratio / (1 - ratio)).upper())
            break
        i -= 1
    spend(work_at(bits, 5 + (k - i) // 4))
    ways = ((marked, k), (total - marked, n - k), (total, n))
    first, second, everything = (log_binomial_on_balls(arb(a), arb(b)) for a, b in ways)
    return tail * (first + second - everything).exp()


def _on_arrays(*arguments: ArrayLike) -> Floats:
    k, n, total, marked = np.broadcast_arrays(*map(np.floor, as_floats(*arguments)))
    with np.errstate(all="ignore"):
        inside = (n >= 0) & (n <= total) & (marked >= 0) & (marked <= total) & ~np.isnan(k)
        is_all, is_none = k >= np.minimum(n, marked), k < np.maximum(0, n + marked - total)
        is_lower = k * total < n * marked
        i, marked = np.where(is_lower, k, n - k - 1), np.where(is_lower, marked, total - marked)
        ways = log_binomial_on_arrays(marked, i) + log_binomial_on_arrays(total - marked, n - i)
        last = np.exp(ways - log_binomial_on_arrays(total, n))
        is_summed = inside & ~is_all & ~is_none & (i * (n - i) < 1e6 * n)
        tail = term = np.where(is_summed, 1.0, np.nan)
        while np.any(term > 1e-20):
            above, below = _ratio(i, n, total, marked)
            term, i = term * np.maximum(above, 0) / below, i - 1
            tail = tail + term
        value = np.where(is_lower, last * tail, 1 - last * tail)
        return np.where(inside, np.where(is_all, 1.0, np.where(is_none, 0.0, value)), np.nan)


def _on_grids(*arguments: Inexact) -> Inexact:
    k, n, total, marked = (INEXACT.floor(count).value for count in arguments)
    # The three logarithms of binomial coefficients cancel, and each brings its own error.
    size = log_binomial_on_arrays(total, n)
    return unless_tiny(_on_arrays(k, n, total, marked), 8 * SPECIAL * (size + 100))


def _exactly(*arguments: Exact) -> Exact:
    k, n, total, marked = counts = [EXACT.count(count) for count in arguments]
    first = max(0, n + marked - total)
    if k < first or k >= min(n, marked):
        return Exact.of(int(k >= first))
    if (k - first + 1) * min(n, total - n) * total.bit_length() > 10 * EXACT_BITS:
        return opaque(_on_balls, *map(Exact.of, counts))
    ways = sum(math.comb(marked, i) * math.comb(total - marked, n - i) for i in range(first, k + 1))
    return Exact.of(Fraction(ways, math.comb(total, n)))


Function(
    name="hypergeometric_cdf",
    head=hypergeometric_cdf,
    arguments=("k", "N", "M", "K"),
    domain=lambda k, n, total, marked: [
        at_least(n, 0),
        at_least(marked, 0),
        at_most(n, total),
        at_most(marked, total),
    ],
    image=lambda value, *_: zip(from_0_to_1(value), strict=True),
    monotone=lambda *_: [RISES, FALLS, RISES, FALLS],
    jumps=True,
    arb=_on_balls,
    numpy=_on_arrays,
    is_costly=True,
    on_grids=_on_grids,
    on_exact=_exactly,
    symbols=("Hyp",),
    latex=r"\operatorname{Hyp}(#1, #2, #3, #4)",
    definition=(
        r"$\operatorname{Hyp}(j, n, m, b) = "
        r"\sum_{i=0}^{j} \binom{b}{i} \binom{m - b}{n - i} \big/ \binom{m}{n}$"
    ),
)
