"""Counterexamples on SGD and the nearest neighbour."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from itertools import product

import numpy as np

from symbounds.theories.convex_learning import bounds
from symbounds.theories.erratum import Counterexample, Erratum
from symbounds.theories.publications import BUBECK


def sgd_decaying_step() -> Iterator[Counterexample]:
    data = json.loads(files(__package__).joinpath("decaying_step.json").read_text())
    N, slopes, offsets = data["steps"], np.array(data["slopes"]), np.array(data["offsets"])
    iterates = [np.zeros(slopes.shape[1])]
    for t in range(1, N):
        subgradient = slopes[np.argmax(slopes @ iterates[-1] + offsets)]
        moved = iterates[-1] - math.sqrt(2 / t) * subgradient
        iterates.append(moved / max(1, np.linalg.norm(moved)))
    output, comparator = np.mean(iterates, axis=0), np.array(data["comparator"])
    yield Counterexample(
        f"The largest of {len(slopes)} linear functions on the unit ball, R = L = 1, and the mean "
        f"of N = {N} iterates from 0",
        "the excess risk is at least",
        float(np.max(slopes @ output + offsets) - np.max(slopes @ comparator + offsets)),
        math.sqrt(2 / N),
    )


def sgd_any_start() -> Iterator[Counterexample]:
    N, drift = 100, 0.4
    step = math.sqrt(2 / N)
    # The iterates form a Markov chain on a few dozen points, so the mean needs no sampling.
    chances, mean = {1.0: 1.0}, 0.0
    for _ in range(N):
        mean += sum(w * chance for w, chance in chances.items()) / N
        following: dict[float, float] = defaultdict(float)
        for (w, chance), z in product(chances.items(), (-1, 1)):
            following[round(min(1, max(-1, w - step * z)), 12)] += chance * (1 + z * drift) / 2
        chances = following
    yield Counterexample(
        f"The loss z*w on [-1, 1], z = -1 or 1 with mean {drift}, and the mean of N = {N} "
        "iterates from w = 1 with the step sqrt(2/N)",
        "the expected excess risk is",
        drift * (mean + 1),
        math.sqrt(2 / N),
    )


def neighbor_reaches_bayes() -> Iterator[Counterexample]:
    chances = (0.75, 0.25)
    # Wherever the neighbour lies, its label is an independent copy of the test point's.
    risk = sum(chances[own] * chances[1 - own] for own in (0, 1))
    yield Counterexample(
        f"Label 1 has chance {chances[1]} at every input",
        "at every N the excess risk is",
        risk - min(chances),
        0,
    )


def smooth_unbounded_loss() -> Iterator[Counterexample]:
    N = 10**6
    rare, size = 1 / (2 * N), 2 * N
    all_zeros = math.exp(N * math.log1p(-rare))
    # On all zeros the learner answers some w. Its excess risks are (w - mean)**2 and
    # (w + mean)**2, whose average is at least mean**2.
    yield Counterexample(
        "The loss (w - y)**2 on [-1, 1], where y is 0 but for a chance 1/(2*N) of 2*N (or of "
        f"-2*N), for any N and here {N:,}",
        "for one of the two signs, every learner's expected excess risk is at least",
        all_zeros * (rare * size) ** 2,
        0,
    )


ERRATA = (
    Erratum(
        "SGD with a decaying step",
        BUBECK,
        False,
        "With the step (R/L)*sqrt(2/t) at time t, SGD has excess risk at most R*L*sqrt(2/N).",
        "The text does not define t. With t = N, a constant step, the claim is right and is "
        "the entry sgd. The decaying step keeps the rate, with twice the constant.",
        bounds.sgd_decaying,
        sgd_decaying_step,
    ),
    Erratum(
        "SGD from any start",
        BUBECK,
        False,
        "From any point of the ball, SGD has excess risk at most R*L*sqrt(2/N).",
        "The text names no start. The claim is right from the centre, which is within R of "
        "the best weights; the rim may be 2*R away. sgd_decaying allows any start.",
        bounds.sgd,
        sgd_any_start,
    ),
    Erratum(
        "1-NN reaches the best risk",
        BUBECK,
        False,
        "If the chance of label 1 is Lipschitz, the excess risk of 1-NN tends to 0.",
        'The text says only "(essentially) learnable". What vanishes is the excess over '
        "twice the Bayes risk.",
        bounds.nearest_neighbor,
        neighbor_reaches_bayes,
    ),
    Erratum(
        "Smooth convex learning",
        BUBECK,
        True,
        "With a convex loss, a bounded second derivative and a bounded domain, some learner's "
        "excess risk tends to 0, uniformly over the distributions.",
        "The one-line summary omits that the loss must be nonnegative and bounded at the "
        "origin, as in the book that the text recommends.",
        bounds.sgd_smooth,
        smooth_unbounded_loss,
    ),
)
