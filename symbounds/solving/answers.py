"""A certified edge, and its rounding to a float or to many digits."""

import math
import sys
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import mpmath
from flint import arb

from symbounds.expr.inequality import Inequality
from symbounds.numeric.balls import Number, ball
from symbounds.numeric.lattices import Lattice, Reals, Signed
from symbounds.numeric.precision import Precision, from_mpf, to_mpf
from symbounds.numeric.probes import Probe
from symbounds.numeric.search import first_true
from symbounds.solving.values import Scalar

Values = Mapping[str, Scalar]


class Answer(NamedTuple):
    #: An int, a float or an array.
    value: Any
    #: It is the least value that works, not the greatest.
    at_least: bool
    notes: tuple[str, ...] = ()
    #: The true size of a value outside the range of floats.
    size: mpmath.mpf | None = None
    #: What it is the edge of, if not of the condition and its guards.
    decided_by: tuple[Inequality, ...] | None = None
    #: The condition is shown to hold everywhere past it, and not only at the next value.
    is_shown: bool = True
    #: It is known to fail again further on.
    is_local: bool = False


class Region:
    """The values of the unknown at which some inequalities all hold."""

    def __init__(self, parts: Sequence[Inequality], values: Values, unknown: str) -> None:
        self.probes = [
            Probe(part, {name: values[name] for name in values if name in part.names}, unknown)
            for part in parts
        ]
        #: The sides of the last inequality, which steer the search.
        self.sides = (arb.nan(), arb.nan())

    def first_broken(self, x: Number, bits: int = 0) -> tuple[int | None, bool]:
        """The place of the first inequality not shown to hold, and whether it is undecided."""
        self.sides = (arb.nan(), arb.nan())
        for place, probe in enumerate(self.probes):
            verdict = probe.verdict(x, bits)
            if probe is self.probes[-1]:
                self.sides = probe.sides
            if not verdict:
                return place, verdict is None
        return None, False

    def contains(self, x: Number, bits: int = 0) -> bool:
        return self.first_broken(x, bits)[0] is None

    def ends_at(self, decimal: float, at_least: bool) -> bool:
        """Whether the edge is this short decimal itself."""
        exact, hair = Fraction(repr(decimal)), Fraction(-1 if at_least else 1, 2**200)
        return self.contains(decimal) and not self.contains(exact + abs(exact) * hair)


def answer_at(
    region: Region, lattice: Lattice, index: int, at_least: bool, notes: tuple[str, ...] = ()
) -> Answer:
    """The answer for an index in the region whose neighbour is outside it."""
    beyond = index - 1 if at_least else index + 1
    is_inner = lattice.first <= beyond <= lattice.last
    if is_inner and region.first_broken(lattice.value(beyond), lattice.bits(beyond))[1]:
        notes += ("The next value could not be decided, so this may not be the tightest.",)
    if lattice.is_whole:
        return Answer(index, at_least, notes)
    edge = lattice.value(index)
    value, outward = float(edge), math.inf if at_least else -math.inf
    if edge != 0 and not sys.float_info.min < abs(value) < math.inf:
        if not (arb(value) >= edge if at_least else arb(value) <= edge):
            value = math.nextafter(value, outward)
        if math.isfinite(value) and value != 0 and not region.contains(value):
            value = math.nextafter(value, outward)
        return Answer(value, at_least, notes, to_mpf(arb(edge)))
    # The float must be safe as its shortest decimal too. An exact decimal stays as it is.
    inner = math.nextafter(value, -outward)
    if is_inner and value != 0 and math.isfinite(inner) and region.ends_at(inner, at_least):
        value = inner
    elif not region.contains(value):
        value = math.nextafter(value, outward)
    return Answer(value, at_least, notes)


def many_digits(region: Region, answer: Answer, digits: int) -> mpmath.mpf:
    """A real answer again, on a finer lattice."""
    precision = max(math.ceil(digits * math.log2(10)) + 12, 64)
    lattice = Signed(Reals(precision, has_zero=True))
    with Precision(precision + 64):
        coarse = ball(answer.value) if answer.size is None else from_mpf(answer.size)
        if coarse == 0:
            return mpmath.mpf(0)
        centre = lattice.near(coarse)
    reach = 4 << (precision - 53)

    def test(index: int) -> tuple[bool, tuple[arb, arb]]:
        inside = region.contains(lattice.value(index), precision)
        return inside == answer.at_least, region.sides

    # The region may be a single point wide, so the search does not pass the coarse answer.
    lo, hi = (centre - reach, centre) if answer.at_least else (centre, centre + reach)
    edge = first_true(test, lattice, lo, hi, centre)
    return to_mpf(lattice.value(edge if answer.at_least else edge - 1))
