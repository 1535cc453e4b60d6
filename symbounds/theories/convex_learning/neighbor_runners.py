"""The nearest neighbour on a checkerboard of rare points."""

import itertools
import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from symbounds.model.setting import Sense
from symbounds.montecarlo.checked_bound import CheckedBound
from symbounds.montecarlo.experiment import Array, Experiment, Generator, Trials, runner

_GRID_POINTS = 64


def checkerboard(D: int, L: float) -> tuple[Array, Array]:
    """Points of a grid in the unit cube, and at each the chance of label 1."""
    side, axes = min(math.floor(max(L, 1)) + 1, _GRID_POINTS), min(D, 6)
    steps = np.array(
        list(itertools.islice(itertools.product(range(side), repeat=axes), _GRID_POINTS))
    )
    return steps / (side - 1), steps.sum(axis=1) % 2 * min(1, L)


def neighbor_masses(N: int, points: int) -> Array:
    """The origin is common, and each other point is missed about one time in three."""
    rare = 1 / max(N + 1, points)
    return np.append(1 - rare * (points - 1), np.full(points - 1, rare))


def neighbor_excess(N: int, D: int, L: float, rng: Generator, trials: int) -> Trials:
    points, chances = checkerboard(D, L)
    masses = neighbor_masses(N, len(points))
    seen = rng.multinomial(N, masses, trials) > 0
    labels = rng.random(seen.shape) < chances
    distances = np.square(points[:, None] - points).sum(axis=2)
    nearest = np.where(seen[:, None, :], distances, np.inf).argmin(axis=2)
    wrong = np.where(np.take_along_axis(labels, nearest, axis=1), 1 - chances, chances)
    return {"quantity": np.sum((wrong - 2 * np.minimum(chances, 1 - chances)) * masses, axis=1)}


@runner(
    "neighbor_excess",
    Sense.EXPECTATION,
    needs="cube_inputs lipschitz_labels",
    meets="iid zero_one_loss",
    reads="N D L",
)
def nearest_label(claim: CheckedBound) -> Iterator[Experiment]:
    N, D, L = claim.count("N"), claim.count("D"), claim.real("L")
    points = len(checkerboard(D, L)[0])
    rare = 1 - float(neighbor_masses(N, points)[0])
    yield Experiment(
        f"1-NN on {points} points of a checkerboard, all but one of them rare",
        partial(neighbor_excess, N, D, L),
        points**2,
        pace=8,
        # The origin itself is missed with a chance of rare**N.
        span=(-rare * min(L, 1), rare if rare**N < 1e-20 else 1),
    )
