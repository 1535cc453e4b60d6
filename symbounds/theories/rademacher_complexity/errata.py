"""Counterexamples on Rademacher complexity."""

import math
from collections.abc import Iterator

import numpy as np

from symbounds.learning.capacity import (
    FiniteClass,
    rademacher_complexity,
)
from symbounds.theories.erratum import Counterexample, Erratum
from symbounds.theories.publications import BUBECK
from symbounds.theories.rademacher_complexity import bounds


def massart_absolute() -> Iterator[Counterexample]:
    vectors = np.array([[1, 1], [1, -1]]) / math.sqrt(2)
    A, N = vectors.shape
    yield Counterexample(
        "The vectors (1, 1)/sqrt(2) and (1, -1)/sqrt(2)",
        "rad_abs is",
        rademacher_complexity(vectors, absolute=True).value,
        math.sqrt(2 * math.log(A)) / N,
    )


def contraction_absolute() -> Iterator[Counterexample]:
    N, prediction = 100, 0
    walk = sum(math.comb(N, heads) * abs(2 * heads - N) for heads in range(N + 1)) / 2**N / N
    yield Counterexample(
        f"The one predictor 0 under the loss |u - 1|, at N = {N}",
        "Rad of the loss class is",
        2 * walk * abs(prediction - 1),
        2 * walk * abs(prediction),
    )


def vc_rademacher_doubled() -> Iterator[Counterexample]:
    N = 3
    losses = 1 - np.eye(N + 1, N, dtype=int)
    d = FiniteClass(losses).vc_dimension().value
    yield Counterexample(
        f"Losses that are 1 except on at most one of N = {N} points, so that d = {d}",
        "Rad is",
        2 * rademacher_complexity(losses, absolute=True).value,
        math.sqrt(2 * d * math.log(math.e * N / d) / N),
    )


ERRATA = (
    Erratum(
        "Massart's lemma with an absolute value",
        BUBECK,
        True,
        "For A vectors in the unit ball, E max |mean(sigma*a)| <= sqrt(2*log(A))/N.",
        "The absolute value adds each vector's negative, so A becomes 2*A. Without the "
        "absolute value the formula is right.",
        bounds.massart_abs,
        massart_absolute,
    ),
    Erratum(
        "Contraction with absolute values",
        BUBECK,
        True,
        "Under a 1-Lipschitz loss, Rad of the loss class is at most Rad of the predictors, "
        "where Rad is 2*rad_abs.",
        "Absolute values notice a constant added to the loss. The lemma is right for rad, "
        "which is all that a one-sided bound needs.",
        bounds.contraction,
        contraction_absolute,
    ),
    Erratum(
        "Rademacher complexity of a VC class",
        BUBECK,
        True,
        "Under the 0-1 loss, Rad <= sqrt(2*d*log(e*N/d)/N), where Rad is 2*rad_abs.",
        "The formula is right for rad. Rad needs log(2) for the absolute value, and twice "
        "the result. The rate is the same.",
        bounds.vc_rademacher_abs,
        vc_rademacher_doubled,
    ),
)
