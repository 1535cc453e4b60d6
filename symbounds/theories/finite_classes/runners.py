"""The risk of a hypothesis that fits the sample.

These instances are aimed: a mass is set just above the claimed epsilon. Each example carries a
uniform mark that decides, for every aim at once, whether it falls in that mass. A trial's value
is the largest aim at which its marks still give a violation.
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from symbounds.model.setting import Sense
from symbounds.montecarlo.checked_bound import CheckedBound
from symbounds.montecarlo.experiment import Experiment, Generator, Trials, runner
from symbounds.theories.common import draws
from symbounds.theories.common.instances import (
    FITS,
    aims_up_to,
    best_coin,
    hardest_aim,
)


def luckiest_survivor(N: int, log_bad: float, rng: Generator, trials: int) -> Trials:
    """A bad hypothesis errs where its mark is below the aim, so it lasts up to its least mark."""
    if log_bad == -math.inf:
        return {"quantity": np.zeros(trials)}
    return {"quantity": -np.expm1(draws.best_rank(rng, trials, log_bad) / N)}


@runner("risk", Sense.PROBABILITY, needs="finite_class", meets=FITS, reads="N H")
def finite_class(claim: CheckedBound) -> Iterator[Experiment]:
    log_size = claim.log("H")
    log_bad = log_size + math.log(-math.expm1(-log_size)) if log_size > 0.5 else -math.inf
    yield Experiment(
        "ERM among the target and H - 1 independent hypotheses with risk just above the claim",
        partial(luckiest_survivor, claim.count("N"), log_bad),
        draws.GROUPS,
        pace=5,
    )


def literal_survival(N: int, D: int, rng: Generator, trials: int) -> Trials:
    """Eliminate on packed bits, taking positive examples in the order of their marks."""
    every = np.packbits(np.arange(64 * -(-D // 64)) < D - 1).view(np.uint64)
    ones, zeros = np.tile(every, (2, trials, 1))
    positives, alive = np.zeros(trials, np.int64), np.ones(trials, bool)
    while alive.any():
        bits = rng.integers(2**64, size=ones.shape, dtype=np.uint64)
        ones &= bits
        zeros &= ~bits
        positives += alive
        alive = (ones | zeros).any(axis=1)
    last_mark = rng.beta(positives, np.maximum(N - positives + 1, 1))
    return {"quantity": D * np.where(positives > N, 1.0, last_mark)}


@runner(
    "risk", Sense.PROBABILITY, needs="conjunction_target", meets=f"{FITS} elimination", reads="N D"
)
def conjunctions(claim: CheckedBound) -> Iterator[Experiment]:
    D = claim.count("D")
    yield hardest_aim(
        claim,
        "elimination; the target is always true, and each point with one zero bit has mass just "
        "above the claim/{missed}",
        D,
        aims_up_to(D),
    )
    yield Experiment(
        "a bad literal survives; the target is one bit, and positives have mass claim/D",
        partial(literal_survival, claim.count("N"), D),
        D // 16 + 8,
        passes=D.bit_length() + 12,
        aside=True,
        pace=2,
    )


@runner(
    "gap",
    Sense.PROBABILITY,
    needs="finite_class",
    meets="iid unit_loss zero_one_loss",
    reads="N H",
    observes="train_loss errors",
)
def independent_coins(claim: CheckedBound) -> Iterator[Experiment]:
    N, log_size = claim.count("N"), claim.log("H")
    for p in (0.5, 0.1) if claim.varies else (0.5,):
        yield Experiment(
            f"ERM among H hypotheses whose losses are independent coins of mean {p}",
            partial(best_coin, N, p, log_size),
            draws.GROUPS,
            pace=5,
            table=2 * draws.reach(N, log_size),
        )
