"""Sufficient statistics that several runners draw in place of a whole sample."""

import math

import numpy as np

from symbounds.montecarlo.experiment import Array, Generator

#: A class is drawn one hypothesis at a time up to this size, and in so many groups beyond it.
GROUPS = 1024
#: Counts whose whole chance is below exp(-_NEGLIGIBLE) are left out of tables.
_NEGLIGIBLE = 45


def best_rank(rng: Generator, trials: int, log_size: float) -> Array:
    """ERM over a class of independent hypotheses: the log of the winner's rank.

    A hypothesis's rank is the chance of a sample at least as kind to it, so it is uniform.
    """
    groups = round(math.exp(min(log_size, math.log(GROUPS))))
    log_group = log_size - math.log(groups)
    waits = rng.standard_exponential((trials, groups)).min(axis=1)
    if log_group > 40:
        return np.asarray(np.log(waits) - log_group)
    return np.asarray(np.log(-np.expm1(-waits * math.exp(-log_group))))


def reach(N: int, log_size: float) -> int:
    """How far from its mean the luckiest of so many binomial counts can get, by Hoeffding."""
    return math.ceil(min(N, math.sqrt(N * (log_size + _NEGLIGIBLE) / 2)))


def binomial_table(N: int, p: float, log_size: float) -> tuple[Array, Array]:
    """The counts within reach, and the log of each one's chance."""
    middle, far = round(N * p), reach(N, log_size) + 1
    counts = np.arange(max(0, middle - far), min(N, middle + far) + 1)
    ratios = np.log((N - counts[:-1]) / counts[1:]) + math.log(p / (1 - p))
    log_chances = np.append(0, np.cumsum(ratios))
    return counts, log_chances - np.logaddexp.reduce(log_chances)


def fewest_errors(
    rng: Generator, trials: int, N: int, p: float, log_size: float, *, or_opposite: bool = False
) -> Array:
    """ERM's errors among independent hypotheses of risk p, or those and their opposites."""
    counts, log_chances = binomial_table(N, p, log_size)
    log_cdf = np.logaddexp.accumulate(log_chances) + or_opposite * math.log(2)
    return np.asarray(counts[np.searchsorted(log_cdf[:-1], best_rank(rng, trials, log_size))])


def occupancy(rng: Generator, trials: int, N: int, cells: int) -> Array:
    """How many of N examples fall in each of some equally likely cells."""
    if 8 * cells < N:
        return rng.multinomial(N, np.full(cells, 1 / cells), trials)
    places = rng.integers(cells, size=(trials, N)) + cells * np.arange(trials)[:, None]
    return np.bincount(places.ravel(), minlength=trials * cells).reshape(trials, cells)


def occupancy_cells(N: int, cells: int) -> int:
    return 3 * cells + (0 if 8 * cells < N else N)


def first_hits(rng: Generator, trials: int, N: int, cells: int) -> Array:
    """In each cell, the least of its examples' uniform marks; 1 if it has none."""
    counts = occupancy(rng, trials, N, cells)
    least = -np.expm1(-rng.standard_exponential(counts.shape) / np.maximum(counts, 1))
    return np.where(counts > 0, least, 1.0)


def label_sums(rng: Generator, counts: Array) -> Array:
    """In each cell, the sum of its examples' labels, which are fair coins of -1 and +1."""
    return np.asarray(2 * rng.binomial(counts, 0.5) - counts)


def signs(rng: Generator, *shape: int) -> Array:
    """Fair coins of -1 and +1, eight from each random byte."""
    size = math.prod(shape)
    bits = np.unpackbits(np.frombuffer(rng.bytes(-(-size // 8)), np.uint8), count=size)
    return (bits.view(np.int8) * np.int8(2) - np.int8(1)).reshape(shape)
