"""What the prover knows about each function, apart from its algebra: range and float values."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from math import ceil, floor, inf
from typing import Any

import numpy as np
import sympy
from flint import arb

from symbounds.functions.symbolic import binomial_cdf, binomial_sum, kl, kl_inverse
from symbounds.prover.forms import BASE
from symbounds.prover.ranges import Range, at_point

#: The head of the number pi, which has no arguments.
PI = type(sympy.pi)

#: Functions with whole values.
STEPS = (sympy.floor, sympy.ceiling)

#: The others are continuous wherever they are defined.
JUMPING = (*STEPS, sympy.Pow, binomial_cdf, binomial_sum)


_TRENDS: dict[Any, tuple[int, ...]] = {
    **dict.fromkeys((sympy.exp, sympy.sinh, sympy.tanh, *STEPS), (1,)),
    kl_inverse: (1, 1),
    binomial_cdf: (1, -1, -1),
    binomial_sum: (1, 1),
}


def trend_of(head: Any, place: int, numbers: Sequence[Any]) -> int | None:
    """Whether a function always rises or falls in one argument. Unknown ones are None."""
    if head in (sympy.Min, sympy.Max) or (
        head in (sympy.log, sympy.LambertW) and len(numbers) == 1
    ):
        return 1
    if head is sympy.LambertW and place == 0 and numbers[1] == -1:
        return -1
    if head is sympy.polygamma and place == 1 and numbers[0] is not None:
        return -1 if numbers[0] % 2 else 1
    return _TRENDS[head][place] if head in _TRENDS else None


def _least(*parts: Range) -> Range:
    lo, lo_open = min((part.lo, part.lo_open) for part in parts)
    hi, closed = min((part.hi, not part.hi_open) for part in parts)
    return Range(lo, hi, lo_open, not closed)


def _greatest(*parts: Range) -> Range:
    return _least(*(part.scale(-1) for part in parts)).scale(-1)


def _floor(x: Range) -> Range:
    hi = inf if x.hi == inf else ceil(x.hi) - 1 if x.hi_open else floor(x.hi)
    return Range(-inf if x.lo == -inf else floor(x.lo), hi)


def _power(base: Range, exponent: Range) -> Range:
    """For a base and an exponent that are at least 0."""
    return Range(0, 1 if base.hi <= 1 else inf)


def _lambert(x: Range, branch: Range | None = None) -> Range:
    if branch is not None:
        return Range(-inf, -1)
    return x.through(lambda at: at_point(arb.lambertw, at), Range(-1, inf))


def _rising(function: Callable[[arb], arb], image: Range) -> Callable[[Range], Range]:
    return lambda x: x.through(lambda at: at_point(function, at), image)


def _log_gamma(x: Range) -> Range:
    # It rises from 2 on, and its least value is -0.1215.
    if x.lo >= 2:
        return _rising(arb.lgamma, Range(0, inf))(x)
    return Range(Fraction(-1, 8), inf)


def _polygamma(order: Range, x: Range) -> Range:
    if order.lo == 0:
        return _rising(arb.digamma, Range())(x) if x.lo > 0 else Range()
    return Range(0, inf, True).scale(1 if order.lo % 2 else -1)


_PI = at_point(lambda _: arb.pi(), 0)

#: The values that a function can take, given the ranges of its arguments.
RANGES: dict[Any, Callable[..., Range]] = {
    BASE: lambda x: x,
    PI: lambda: _PI,
    sympy.exp: Range.exp,
    sympy.log: Range.log,
    sympy.Abs: Range.size,
    sympy.Min: _least,
    sympy.Max: _greatest,
    sympy.floor: _floor,
    sympy.ceiling: lambda x: _floor(x.scale(-1)).scale(-1),
    sympy.Pow: _power,
    sympy.LambertW: _lambert,
    sympy.loggamma: _log_gamma,
    sympy.polygamma: _polygamma,
    kl: lambda q, p: Range(0, inf),
    kl_inverse: lambda q, c: Range(
        max(q.lo, 0), 1, c.lo > 0 and q.lo < 1, (q.hi, not q.hi_open) < (1, True)
    ),
    binomial_cdf: lambda k, n, p: Range(0, 1, k.lo >= 0 and p.hi < 1),
    binomial_sum: lambda n, d: Range(int(d.lo >= 0), inf),
}


def _kl(q: Any, p: Any) -> Any:
    return sum(np.where(a == 0, 0, a * np.log(a / b)) for a, b in ((q, p), (1 - q, 1 - p)))


_FLOATS: dict[Any, Callable[..., Any]] = {
    BASE: lambda x: x,
    PI: lambda: np.pi,
    sympy.exp: np.exp,
    sympy.log: np.log,
    sympy.Abs: np.abs,
    sympy.Min: lambda *parts: reduce(np.minimum, parts),
    sympy.Max: lambda *parts: reduce(np.maximum, parts),
    sympy.floor: np.floor,
    sympy.ceiling: np.ceil,
    sympy.Pow: np.power,
    kl: _kl,
}


def floats(head: Any, *arguments: Any) -> Any:
    """Uncertified values, which only steer the search."""
    if head in _FLOATS:
        return _FLOATS[head](*arguments)
    from scipy import special

    from symbounds.functions import numpy_forms

    if head is sympy.LambertW:
        return special.lambertw(arguments[0], 1 - len(arguments)).real
    if head is sympy.polygamma:
        # Below 0, SciPy sums one term for each unit of the argument.
        inside = np.where(arguments[1] > 0, arguments[1], np.nan)
        return special.polygamma(round(arguments[0].flat[0]), inside)
    if head is sympy.loggamma:
        return special.gammaln(*arguments)
    return getattr(numpy_forms, head.__name__)(*arguments)
