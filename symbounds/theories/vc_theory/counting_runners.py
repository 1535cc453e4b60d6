"""Exact checks of growth functions and dimensions: a class that attains the count."""

import math
from bisect import bisect
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

import numpy as np

from symbounds.errors import BoundError
from symbounds.learning import FiniteClass, Halfspaces
from symbounds.model.setting import Sense
from symbounds.montecarlo.checked_bound import CheckedBound
from symbounds.montecarlo.experiment import Array, Experiment, runner
from symbounds.theories.common.instances import NAMED_CLASSES, exactly, shatterable

#: The most labels in a class that is built as a table.
_MOST_LABELS = 2**18
#: The most dimensions in which points are built, which is about all that Halfspaces takes.
_MOST_DIMENSIONS = 998


def small_subsets(N: int, d: int) -> int:
    """Count the subsets of at most d of N points, growing them by one point at a time."""
    total = of_this_size = 1
    for size in range(1, min(d, N) + 1):
        of_this_size = of_this_size * (N - size + 1) // size
        total += of_this_size
        if total.bit_length() > 1023:
            raise BoundError("The count of labellings is past 1e308; check a smaller N or d.")
    return total


def subset_table(N: int, d: int) -> Array:
    """One row for each subset of at most d of N points."""
    subsets = [each for size in range(min(d, N) + 1) for each in combinations(range(N), size)]
    table = np.zeros((len(subsets), N), bool)
    for row, subset in zip(table, subsets, strict=True):
        row[list(subset)] = True
    return table


@runner("growth", Sense.ALWAYS, needs="vc_class", meets="halfspaces finite_class", reads="N d")
def labellings(claim: CheckedBound) -> Iterator[Experiment]:
    N, d = claim.count("N"), shatterable(claim)
    instance = "the subsets of at most d points"
    if claim.keys & NAMED_CLASSES:
        N = min(N, d)
        instance = f"all subsets of {N} points"
    count = small_subsets(N, d)
    if 0 < count * N <= _MOST_LABELS:
        yield exactly(instance, FiniteClass(subset_table(N, d)).growth(range(N)))
    else:
        yield exactly(f"{instance}, counted by size", count)


def digit_table(H: int) -> Array:
    """Row i holds the binary digits of i."""
    return np.arange(H)[:, None] >> np.arange(H.bit_length()) & 1


@runner("vc_dimension", Sense.ALWAYS, needs="finite_class", reads="H")
def binary_counter(claim: CheckedBound) -> Iterator[Experiment]:
    H, instance = claim.whole("H"), "the binary digits of 0, 1, ..., H - 1 as labellings"
    if H * H.bit_length() <= _MOST_LABELS:
        yield exactly(instance, FiniteClass(digit_table(H)).vc_dimension().value)
        return
    # Clearing a digit gives another member, so points are shattered if a member is 1 on them all.
    all_ones = bisect(range(1, H.bit_length() + 2), H - 1, key=lambda points: (1 << points) - 1)
    yield exactly(f"{instance}, by its longest member of all ones", all_ones)


def simplex_points(D: int) -> Array:
    """The origin, the unit vectors, and one point more, which the measurement has to reject."""
    return np.vstack([np.eye(D + 1, D, -1, dtype=int), np.ones(D, int)])


@runner("vc_dimension", Sense.ALWAYS, needs="halfspaces", reads="D")
def simplex(claim: CheckedBound) -> Iterator[Experiment]:
    D = claim.count("D")
    if D > _MOST_DIMENSIONS:
        raise BoundError(
            f"The simplex is built in at most {_MOST_DIMENSIONS} dimensions; check a smaller D."
        )
    points, halfspaces = simplex_points(D), Halfspaces(D)
    # Not vc_dimension, which stops at the very limit that is under test.
    while not halfspaces.shatters(points).shattered:
        points = points[:-1]
    yield exactly("halfspaces on the origin and the D unit vectors", len(points))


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
