"""The two real branches of the Lambert W function."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import ArrayLike
from sympy import E, Expr, LambertW, Rational, S, exp, log

from symbounds.expr.function import (
    FALLS,
    RISES,
    Bracket,
    Derivative,
    Direction,
    Function,
    SpecialCase,
)
from symbounds.expr.inequality import Inequality, at_least, at_most
from symbounds.functions.special import Special
from symbounds.numeric.error_bounds import ELEMENTARY, SPECIAL, Inexact, first_order
from symbounds.numeric.floats import Floats, as_floats
from symbounds.numeric.intervals import Interval
from symbounds.numeric.slope_intervals import UNIT, Trend


class lambert_lower(Special):
    """``LambertW(-exp(x), -1)``. In floats, -exp(x) underflows long before x does."""


def _lower_on_arrays(log_size: Any) -> Floats:
    """``LambertW(-exp(log_size), -1)``, by Newton on u - log(u) = -log_size.

    SciPy's is wrong near the branch point, and its argument underflows long before this one.
    """
    with np.errstate(all="ignore"):
        level = -np.asarray(log_size, dtype=np.float64)
        if level.min(initial=np.inf) > 4:
            first = np.log(level)
            u, steps = level + first + first / (level + first / 2 - 0.88), 2
        else:
            above, steps = level - 1, 4
            near = np.sqrt(2 * above) + above * (2 / 3)
            u = 1 + np.minimum(near, above + np.log(level + 1.2) + 0.4)
        for _ in range(steps):
            u = u - (u - np.log(u) - level) * u / (u - 1 + 1e-300)
        return np.asarray(-u)


def _principal_on_arrays(x: ArrayLike) -> Floats:
    from scipy.special import lambertw

    value = lambertw(*as_floats(x), tol=1e-14)
    return np.where(value.imag == 0, value.real, np.nan)


def _lower_on_scalars(log_size: float) -> float:
    above = -log_size - 1
    u = 1 + min(math.sqrt(2 * above) + above / 1.5, above + math.log(above + 2.2) + 0.4)
    for _ in range(3):
        u -= (u - math.log(u) + log_size) * u / (u - 1)
    return -u


def _principal_on_grids(x: Inexact) -> Inexact:
    w = _principal_on_arrays(x.value)
    return Inexact(w, np.where(w > -0.9, first_order(10 * (x.error + SPECIAL)), np.nan))


def _lower_on_grids(log_size: Inexact) -> Inexact:
    w = _lower_on_arrays(log_size.value)
    error = log_size.error + 2 * ELEMENTARY
    if w.max() < -2:
        return Inexact(w, 2 * first_order(error), -1)
    return Inexact(w, first_order(error * w * w / (w + 1) ** 2), -1)


def _lower_slopes(w: Interval, log_size: Trend) -> tuple[Interval, Interval]:
    return log_size.slope * (UNIT - (UNIT + w).reciprocal()), log_size.slope / (UNIT + w)


def _derivative(w: Expr, off_the_branch_point: Inequality) -> list[Derivative | None]:
    return [Derivative(exp(-w) / (w + 1), (off_the_branch_point,)), None]


def _principal_brackets(z: Expr) -> Iterator[Bracket]:
    yield Bracket(Rational(2, 3) * log(1 + z), log(1 + z), where=(at_least(z, 0),))
    yield Bracket(-z, -E * z, sign=-1, where=(at_most(z, 0),))


def _lower_brackets(z: Expr, _: Expr) -> Iterator[Bracket]:
    """The size t has t - log(t) = level, where the level is at least 1."""
    level = -log(-z)
    yield Bracket(level, Rational(8, 5) * level, sign=-1, least=S.One)


_branch = partial(Function, name="LambertW", head=LambertW, spellings=("lambertw",), is_tall=True)
_branch(
    arguments=("x",),
    domain=lambda x: [at_least(x, -exp(-1))],
    image=lambda w, x: [(at_least(w, -1),)],
    monotone=lambda x: [RISES],
    derivative=lambda x: _derivative(LambertW(x), at_least(LambertW(x), -1, strict=True))[:1],
    special_cases=lambda x: [
        SpecialCase(x, S.Zero, S.Zero),
        SpecialCase(x, -exp(-1), S.NegativeOne),
    ],
    brackets=_principal_brackets,
    arb=arb.lambertw,
    numpy=_principal_on_arrays,
    on_grids=_principal_on_grids,
    symbols=("W_{0}",),
    latex="W_0(#1)",
    definition="$W_0$ is the principal branch of the Lambert $W$ function",
)
_branch(
    arguments=("x", "-1"),
    domain=lambda x, _: [at_least(x, -exp(-1)), at_most(x, 0, strict=True)],
    image=lambda w, *_: [(at_most(w, -1),)],
    monotone=lambda *_: [FALLS, Direction()],
    derivative=lambda x, _: _derivative(LambertW(x, -1), at_most(LambertW(x, -1), -1, True)),
    brackets=_lower_brackets,
    numpy=lambda x, _: _lower_on_arrays(np.log(-x)),
    computed_as=lambda x, _: lambert_lower(log(-x, evaluate=False)),
    symbols=("W_{-1}",),
    latex="W_{-1}(#1)",
    definition="$W_{-1}$ is the lower real branch of the Lambert $W$ function",
)
Function(
    name="lower Lambert",
    head=lambert_lower,
    arguments=("x",),
    domain=lambda x: [at_most(x, -1)],
    image=lambda w, x: [(at_most(w, -1),)],
    monotone=lambda x: [RISES],
    special_cases=lambda x: [SpecialCase(x, S.NegativeOne, S.NegativeOne)],
    arb=lambda x: (-x.exp()).lambertw(-1),
    numpy=_lower_on_arrays,
    on_scalars=_lower_on_scalars,
    on_grids=_lower_on_grids,
    on_slopes=_lower_slopes,
)
