"""The largest gap between risk and training loss, over finite, VC and Rademacher classes."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from symbounds.model.setting import Sense, Side
from symbounds.montecarlo.checked_bound import CheckedBound
from symbounds.montecarlo.experiment import Experiment, Generator, Trials, runner
from symbounds.theories.common import draws
from symbounds.theories.common.instances import (
    FITS,
    NAMED_CLASSES,
    aims_up_to,
    both_ways,
    exactly,
    gap,
    hardest_aim,
    noise_fitter,
    shatterable,
    shattered,
    thresholds,
)

#: The most examples whose spacings are drawn.
_MOST_SPACINGS = 2**15


def widest_gaps(N: int, ends: int, rng: Generator, trials: int) -> Trials:
    """Inputs are uniform and every label is 0, so an interval between examples errs unseen."""
    spacings = rng.standard_exponential((trials, N + 1))
    total = spacings.sum(axis=1)
    # An odd end opens a last interval, past the last example.
    ray, others = (spacings[:, -1], spacings[:, :-1]) if ends % 2 else (0, spacings)
    kept = max(others.shape[1] - ends // 2, 0)
    others.partition(min(kept, others.shape[1] - 1), axis=1)
    return gap((ray + others[:, kept:].sum(axis=1)) / total, np.zeros(trials, np.int64), N)


def spared_examples(N: int, d: int, rng: Generator, trials: int) -> Trials:
    """Inputs are continuous and every label is 0. A rule that is 0 on d points has risk 1."""
    return gap(1.0, np.full(trials, max(N - d, 0)), N)


def _largest_gaps(claim: CheckedBound) -> Iterator[Experiment]:
    N, d = claim.count("N"), claim.count("d")
    if claim.keys & NAMED_CLASSES:
        yield noise_fitter(claim)
        return
    yield thresholds(N, claim.two_sided) if d == 1 else noise_fitter(claim)
    # On noise no gap passes 1/2. Constant labels do better where N is near d, and they give the
    # training loss of 0 at which a claim that depends on the sample is smallest.
    is_near = 32 * d >= N
    if d > 1 and (is_near or claim.varies) and N <= _MOST_SPACINGS:
        instance = f"intervals with at most {d} ends in the widest gaps; the labels are constant"
        yield Experiment(instance, partial(widest_gaps, N, d), N + 1, pace=15)
    if is_near:
        instance = f"a rule that errs on all but {d} points; the labels are constant"
        yield Experiment(instance, partial(spared_examples, N, d), exact=True)


@runner(
    "gap abs_gap",
    Sense.PROBABILITY,
    needs="vc_class",
    meets="iid zero_one_loss halfspaces finite_class",
    reads="N d",
    observes="train_loss errors",
)
def vc_class(claim: CheckedBound) -> Iterator[Experiment]:
    return both_ways(claim, _largest_gaps(claim))


@runner(
    "risk",
    Sense.PROBABILITY,
    needs="vc_class",
    meets=f"{FITS} halfspaces finite_class",
    reads="N d",
)
def small_sets(claim: CheckedBound) -> Iterator[Experiment]:
    d = shatterable(claim)
    if claim.keys & NAMED_CLASSES:
        # A halfspace spends one dimension on the common point.
        d -= d > 1 and "halfspaces" in claim.keys
        instance = "the worst consistent labelling of {points} rare shattered points"
        yield hardest_aim(claim, instance, d, aims_up_to(d))
    else:
        instance = "the worst consistent set of at most d of {points} rare points"
        yield hardest_aim(claim, instance, [d + more - 1 for more in aims_up_to(1024)], d)


def guessing_risk(N: int, d: int, rng: Generator, trials: int) -> Trials:
    """The learner has this risk on every target, so also on its worst."""
    return {"quantity": (draws.occupancy(rng, trials, N, d) == 0).mean(axis=1) / 2}


@runner(
    "worst_risk",
    Sense.EXPECTATION,
    needs="shattered_support",
    meets="iid zero_one_loss",
    reads="N d",
    side=Side.LOWER,
)
def memoriser(claim: CheckedBound) -> Iterator[Experiment]:
    N, d = claim.count("N"), claim.count("d")
    yield Experiment(
        "a learner that recalls the points it saw and tosses a coin on the others",
        partial(guessing_risk, N, d),
        draws.occupancy_cells(N, d),
        span=(0, 0.5),
        exact=d == 1 or N == 1,
    )


@runner(
    "margin_gap",
    Sense.PROBABILITY,
    needs="ball_inputs fixed_margin",
    meets="iid homogeneous_halfspaces",
    reads="N R gamma D",
    observes="train_loss errors",
)
def margin_classifier(claim: CheckedBound) -> Iterator[Experiment]:
    """On m orthogonal inputs, equal weights with any signs have the margin R/sqrt(m)."""
    N = claim.count("N")
    points = min(math.floor((claim.fraction("R") / claim.fraction("gamma")) ** 2), 4 * N)
    if points:
        yield shattered(N, min(points, claim.count("D")) if claim.knows("D") else points)
    elif not claim.varies:
        yield exactly("no input reaches the margin, so each is a margin error", 0)
