"""Powers, logarithms, extremes and rounding. Every arithmetic computes these itself."""

from collections.abc import Iterator
from functools import partial

import sympy
from sympy import Expr

from symbounds.expr.function import RISES, Function, everywhere, sign_of_slope
from symbounds.expr.inequality import Inequality, at_least


def _power_domain(base: Expr, exponent: Expr) -> Iterator[Inequality]:
    if not exponent.is_Integer:
        yield at_least(base, 0, strict=not exponent.is_nonnegative)
    elif exponent < 0:
        yield at_least(sympy.Abs(base, evaluate=False), 0, strict=True)


_elementary = partial(Function, is_elementary=True)
_rising = partial(_elementary, arguments=("x",), monotone=lambda *xs: [RISES] * len(xs))

_elementary(
    name="pow",
    head=sympy.Pow,
    arguments=("x", "y"),
    domain=_power_domain,
    is_lenient=lambda base, exponent: not exponent.is_Rational,
    jumps=True,
)
_rising(name="exp", head=sympy.exp, domain=everywhere)
_rising(
    name="log",
    head=sympy.log,
    domain=lambda x: [at_least(x, 0, strict=True)],
    spellings=("ln", "Log"),
)
_elementary(
    name="abs",
    head=sympy.Abs,
    arguments=("x",),
    domain=everywhere,
    monotone=lambda x: [sign_of_slope(x)],
    spellings=("Abs",),
)
_extreme = partial(_rising, arguments=("a", "b", "..."), domain=everywhere)
_extreme(name="min", head=sympy.Min, spellings=("Min", "minimum"))
_extreme(name="max", head=sympy.Max, spellings=("Max", "maximum"))
_rising(name="ceil", head=sympy.ceiling, domain=everywhere, jumps=True, spellings=("ceiling",))
_rising(name="floor", head=sympy.floor, domain=everywhere, jumps=True)
