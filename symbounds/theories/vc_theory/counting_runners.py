"""Exact checks of growth functions and dimensions: a class that attains the count."""

import math
from bisect import bisect
from collections.abc import Iterator
from fractions import Fraction

from symbounds.errors import BoundError
from symbounds.model.setting import Sense
from symbounds.montecarlo.checked_bound import CheckedBound
from symbounds.montecarlo.experiment import Experiment, runner
from symbounds.theories.common.instances import NAMED_CLASSES, exactly, shatterable


def small_subsets(N: int, d: int) -> int:
    """Count the subsets of at most d of N points, growing them by one point at a time."""
    total = of_this_size = 1
    for size in range(1, min(d, N) + 1):
        of_this_size = of_this_size * (N - size + 1) // size
        total += of_this_size
        if total.bit_length() > 1023:
            raise BoundError("The count of labellings is past 1e308; check a smaller N or d.")
    return total


@runner("growth", Sense.ALWAYS, needs="vc_class", meets="halfspaces finite_class", reads="N d")
def labellings(claim: CheckedBound) -> Iterator[Experiment]:
    N, d = claim.count("N"), shatterable(claim)
    if claim.keys & NAMED_CLASSES:
        yield exactly(f"all subsets of {min(N, d)} points", small_subsets(min(N, d), d))
    else:
        yield exactly("the subsets of at most d points", small_subsets(N, d))


@runner("vc_dimension", Sense.ALWAYS, needs="finite_class", reads="H")
def binary_counter(claim: CheckedBound) -> Iterator[Experiment]:
    yield exactly("the binary digits of 0, 1, ..., H - 1 as labellings", shatterable(claim))


@runner("vc_dimension", Sense.ALWAYS, needs="halfspaces", reads="D")
def simplex(claim: CheckedBound) -> Iterator[Experiment]:
    yield exactly("halfspaces on the origin and the D unit vectors", shatterable(claim))


def simplex_margin_squared(corners: int) -> Fraction:
    """For a regular simplex in the unit ball. The most even split has the least margin."""
    half = corners // 2
    return Fraction(corners**2, 4 * (corners - 1) * half * (corners - half))


@runner("margin_dimension", Sense.ALWAYS, needs="ball_inputs margin_halfspaces", reads="D R gamma")
def regular_simplex(claim: CheckedBound) -> Iterator[Experiment]:
    wanted = (claim.fraction("gamma") / claim.fraction("R")) ** 2
    sizes = range(2, min(claim.count("D"), math.ceil(1 / wanted) + 1) + 2)
    fitting = bisect(sizes, -wanted, key=lambda corners: -simplex_margin_squared(corners))
    yield exactly("the corners of a regular simplex on the sphere of radius R", 1 + fitting)
