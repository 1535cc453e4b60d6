"""The normal distribution function, its inverse, and the error functions."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

import numpy as np
from flint import arb, ctx
from numpy.typing import ArrayLike
from sympy import Expr, S, erf, erfc, exp, log, pi, sqrt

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
    everywhere,
)
from symbounds.expr.inequality import Inequality, at_least, at_most
from symbounds.functions.special import Special, inside_0_to_1
from symbounds.numeric.balls import NAN
from symbounds.numeric.error_bounds import SPECIAL
from symbounds.numeric.floats import Floats, as_floats
from symbounds.numeric.precision import work_at


class normal_cdf(Special):
    """``normal_cdf(x)``: the chance that a standard normal variable is at most x."""

    nargs = 1
    is_positive = True

    @classmethod
    def eval(cls, x: Expr) -> Expr | None:
        if isinstance(x, normal_quantile):
            return x.args[0]
        return S.Half if x is S.Zero else None


class normal_quantile(Special):
    """``normal_quantile(p)``: the x with ``normal_cdf(x) = p``, for p strictly between 0 and 1."""

    nargs = 1
    is_extended_real = True

    @classmethod
    def eval(cls, p: Expr) -> Expr | None:
        if isinstance(p, normal_cdf):
            return p.args[0]
        return S.Zero if p is S.Half else None


def _quantile_on_balls(p: arb) -> arb:
    if not (p > 0 and p < 1):
        return NAN
    spend(work_at(ctx.prec, 20))
    return -arb(2).sqrt() * (2 * p).erfcinv()


def _from_scipy(name: str) -> Callable[[ArrayLike], Floats]:
    return lambda x: np.asarray(getattr(import_module("scipy.special"), name)(*as_floats(x)))


def _quantile_on_arrays(p: ArrayLike) -> Floats:
    value = _from_scipy("ndtri")(p)
    return np.where(np.isfinite(value), value, np.nan)


def _tail_error(x: Floats) -> Floats:
    """A tail is about exp(-x**2), which magnifies the rounding of x**2."""
    error: Floats = SPECIAL * (2 + np.minimum(np.abs(x), 40) ** 2)
    return error


def _between(low: int, high: int) -> Callable[[Expr], tuple[Inequality, Inequality]]:
    return lambda value: (at_least(value, low, strict=True), at_most(value, high, strict=True))


def _cdf_estimates(x: Expr) -> Iterator[KnownBound]:
    tail, name = exp(-(x**2) / 2) / 2, "the Gaussian tail bound"
    yield KnownBound(tail, False, name, (at_most(x, 0),))
    yield KnownBound(1 - tail, True, name, (at_least(x, 0),))


def _quantile_brackets(p: Expr) -> Iterator[Bracket]:
    """A tail t at x >= 0 has 1/2 - x/sqrt(2*pi) <= t <= exp(-x**2/2)/2."""
    for tail, sign in ((1 - p, 1), (p, -1)):
        ends = sqrt(2 * pi) * (S.Half - tail), sqrt(2 * log(1 / (2 * tail)))
        yield Bracket(*ends, sign, where=(at_most(tail, S.Half),))


_smooth = partial(Function, arguments=("x",), domain=everywhere, monotone=lambda x: [RISES])
_smooth(
    name="normal_cdf",
    head=normal_cdf,
    image=lambda value, x: zip(inside_0_to_1(value), strict=True),
    derivative=lambda x: [Derivative(exp(-(x**2) / 2) / sqrt(2 * pi))],
    inverse=lambda p, x: [[Branch(normal_quantile(p), True, inside_0_to_1(p))]],
    special_cases=lambda x: [SpecialCase(x, S.Zero, S.Half)],
    estimates=_cdf_estimates,
    arb=lambda x: (-x / arb(2).sqrt()).erfc() / 2,
    numpy=_from_scipy("ndtr"),
    numpy_error=_tail_error,
    symbols=("Phi",),
    latex=r"\Phi(#1)",
    definition=r"$\Phi$ is the standard normal distribution function",
)
_smooth(
    name="normal_quantile",
    head=normal_quantile,
    arguments=("p",),
    domain=inside_0_to_1,
    derivative=lambda p: [Derivative(sqrt(2 * pi) * exp(normal_quantile(p) ** 2 / 2))],
    inverse=lambda x, p: [[Branch(normal_cdf(x), True)]],
    special_cases=lambda p: [SpecialCase(p, S.Half, S.Zero)],
    brackets=_quantile_brackets,
    arb=_quantile_on_balls,
    numpy=_quantile_on_arrays,
    numpy_error=lambda p: SPECIAL,
    symbols=("Phi^{-1}",),
    latex=r"\Phi^{-1}(#1)",
    defined_by=(normal_cdf,),
)
_smooth(
    name="erf",
    head=erf,
    image=lambda value, x: zip(_between(-1, 1)(value), strict=True),
    derivative=lambda x: [Derivative(2 * exp(-(x**2)) / sqrt(pi))],
    inverse=lambda y, x: [
        [Branch(normal_quantile((1 + y) / 2) / sqrt(2), True, _between(-1, 1)(y))]
    ],
    special_cases=lambda x: [SpecialCase(x, S.Zero, S.Zero)],
    expansion=lambda x: 2 * normal_cdf(sqrt(2) * x) - 1,
    arb=arb.erf,
    numpy=_from_scipy("erf"),
    numpy_error=lambda x: SPECIAL,
    latex=r"\operatorname{erf}(#1)",
    definition=r"$\operatorname{erf}(x) = \frac{2}{\sqrt\pi} \int_0^x e^{-u^2} \, du$",
)
_smooth(
    name="erfc",
    head=erfc,
    image=lambda value, x: zip(_between(0, 2)(value), strict=True),
    monotone=lambda x: [FALLS],
    derivative=lambda x: [Derivative(-2 * exp(-(x**2)) / sqrt(pi))],
    inverse=lambda y, x: [[Branch(-normal_quantile(y / 2) / sqrt(2), False, _between(0, 2)(y))]],
    special_cases=lambda x: [SpecialCase(x, S.Zero, S.One)],
    expansion=lambda x: 2 * normal_cdf(-sqrt(2) * x),
    arb=arb.erfc,
    numpy=_from_scipy("erfc"),
    numpy_error=_tail_error,
    latex=r"\operatorname{erfc}(#1)",
    definition=r"$\operatorname{erfc}(x) = \frac{2}{\sqrt\pi} \int_x^\infty e^{-u^2} \, du$",
)
