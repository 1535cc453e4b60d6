"""What the prover knows about each function, apart from its algebra: range and float values."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from math import ceil, floor, inf
from typing import Any

import numpy as np
import sympy
from flint import arb

from symbounds.expr.function import VALUE, find_record
from symbounds.expr.inequality import Inequality
from symbounds.numeric.floats import ARRAYS
from symbounds.prover.forms import BASE
from symbounds.prover.ranges import NONNEGATIVE, POSITIVE, Range, at_point, within

#: The head of the number pi, which has no arguments.
PI = type(sympy.pi)

#: Functions with whole values.
STEPS = (sympy.floor, sympy.ceiling)


def jumps(head: Any, count: int) -> bool:
    """Whether a function may be discontinuous where it is defined."""
    record = find_record(head, count)
    return bool(record and record.jumps)


def trend_of(head: Any, place: int, numbers: Sequence[Any]) -> int | None:
    """Whether a function always rises or falls in one argument. Unknown ones are None."""
    if head is sympy.polygamma and place == 1 and numbers[0] is not None:
        return -1 if numbers[0] % 2 else 1
    record = find_record(head, len(numbers))
    return record.fixed_direction(place) if record else None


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

#: The values that each function of the normal form can take, given the ranges of its arguments.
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
    sympy.loggamma: _log_gamma,
    sympy.polygamma: _polygamma,
}


def range_of_call(head: Any, *arguments: Range) -> Range:
    if head in RANGES:
        return RANGES[head](*arguments)
    record = find_record(head, len(arguments))
    assert record
    box, values = record.values_of(arguments), Range()

    def of(side: sympy.Expr) -> Range:
        return box[side.name] if side.is_Symbol else Range(int(side), int(side))

    def holds(need: Inequality) -> bool:
        signs = of(need.large).add(of(need.small).scale(-1)).signs
        return within(signs, POSITIVE if need.strict else NONNEGATIVE)

    for limit, *where in record.limits:
        if not all(map(holds, where)):
            continue
        if limit.large == VALUE:
            values = values.meet(Range(of(limit.small).lo, inf, limit.strict))
        else:
            values = values.meet(Range(-inf, of(limit.large).hi, False, limit.strict))
    form, way = record.arb, record.fixed_direction(0)
    if len(arguments) == 1 and form and way and not record.jumps:
        return _rising(lambda x: form(x * way), values)(arguments[0].scale(way))
    return values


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
}


def floats(head: Any, *arguments: Any) -> Any:
    """Uncertified values, which only steer the search."""
    if head in _FLOATS:
        return _FLOATS[head](*arguments)
    if record := find_record(head, len(arguments)):
        return ARRAYS.form_of(record)(*arguments)
    from scipy import special

    if head is sympy.polygamma:
        # Below 0, SciPy sums one term for each unit of the argument.
        inside = np.where(arguments[1] > 0, arguments[1], np.nan)
        return special.polygamma(round(arguments[0].flat[0]), inside)
    return special.gammaln(*arguments)
