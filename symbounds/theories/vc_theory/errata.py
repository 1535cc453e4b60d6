"""Counterexamples in VC theory."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import numpy as np

from symbounds.learning.capacity import (
    Halfspaces,
)
from symbounds.theories.erratum import Counterexample, Erratum
from symbounds.theories.publications import BUBECK, DAUME
from symbounds.theories.vc_theory import bounds


def sauer_few_points() -> Iterator[Counterexample]:
    N, halfspaces = 3, Halfspaces(9)
    dimension = halfspaces.vc_dimension()
    d = dimension.value
    yield Counterexample(
        f"Halfspaces with d = {d}, on N = {N} corners of a simplex",
        "the number of labellings is",
        halfspaces.growth(dimension.witness[:N]),
        (math.e * N / d) ** d,
    )


def vc_few_points() -> Iterator[Counterexample]:
    d, N, delta = 100, 18, 0.05
    # The kindest sample repeats no point.
    wrong = ~np.isin(np.arange(d), np.arange(N))
    yield Counterexample(
        f"All labellings of d = {d} equally likely points, N = {N}, delta = {delta}, and a learner "
        "that is right on the sample and wrong elsewhere",
        "on every sample the gap is at least",
        float(wrong.mean() - wrong[:N].mean()),
        math.sqrt((d * (math.log(2 * N / d) + 1) + math.log(4 / delta)) / N),
    )


def margin_without_one() -> Iterator[Counterexample]:
    tetrahedron = [(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]
    for instance, points, D, gamma in (
        ("Two points on a line", np.array([(-1,), (1,)]), 1, "half"),
        ("A regular tetrahedron in 10 dimensions", np.array(tetrahedron), 10, "full"),
    ):
        widths = []
        for labels in map(np.array, list(product((False, True), repeat=len(points)))[1:-1]):
            ones, zeros = points[labels], points[~labels]
            normal = len(zeros) * ones.sum(axis=0) - len(ones) * zeros.sum(axis=0)
            gap = max(0, (ones @ normal).min() - (zeros @ normal).max())
            widths.append(Fraction(int(gap**2), int(normal @ normal)))
        gamma_squared = min(widths) / (4 if gamma == "half" else 1)
        radius_squared = int((points**2).sum(axis=1).max())
        yield Counterexample(
            f"{instance}, with gamma the {gamma} width of the narrowest separating band",
            "the number of points shattered is",
            len(points),
            min(D, math.ceil(4 * radius_squared / gamma_squared)),
        )


ERRATA = (
    Erratum(
        "Sauer-Shelah for N < d",
        BUBECK,
        False,
        "A class of VC dimension d labels N points in at most (e*N/d)**d ways, for every N.",
        "The text leaves the usual condition N >= d unsaid. The sum holds for every N.",
        bounds.sauer_shelah_sum,
        sauer_few_points,
    ),
    Erratum(
        "The VC bound for 2*N < d",
        DAUME,
        False,
        "The gap is at most sqrt((d*(log(2*N/d) + 1) + log(4/delta))/N), for every N.",
        "The slide leaves the usual condition 2*N >= d unsaid. Below it the formula turns "
        "down again, and looks like a guarantee. vc_two_sided holds for every N.",
        bounds.vc,
        vc_few_points,
    ),
    Erratum(
        "The margin bound for affine classifiers",
        DAUME,
        False,
        "Affine classifiers shatter at most min(D, ceil(4*R**2/gamma**2)) points with margin "
        "gamma.",
        'The slide says "linear classifiers", which earlier slides give dimension D + 1. '
        "An offset adds 1 here too. The true form measures gamma from the boundary to the "
        "nearest point, which is half the band's width.",
        bounds.margin_vc,
        margin_without_one,
    ),
)
