"""The largest gap between risk and training loss, over finite, VC and Rademacher classes."""

import math
from collections.abc import Iterator
from functools import partial

from symbounds.model.setting import Sense, Side
from symbounds.montecarlo.checked_bound import CheckedBound
from symbounds.montecarlo.experiment import Experiment, Generator, Trials, runner
from symbounds.theories.common import draws
from symbounds.theories.common.instances import (
    FITS,
    NAMED_CLASSES,
    aims_up_to,
    exactly,
    hardest_aim,
    noise_fitter,
    shatterable,
    shattered,
    thresholds,
)


@runner(
    "gap abs_gap",
    Sense.PROBABILITY,
    needs="vc_class",
    meets="iid zero_one_loss halfspaces finite_class",
    reads="N d",
    observes="train_loss errors",
)
def vc_class(claim: CheckedBound) -> Iterator[Experiment]:
    if claim.count("d") == 1 and not claim.keys & NAMED_CLASSES:
        yield thresholds(claim.count("N"), claim.two_sided and not claim.varies)
    else:
        yield noise_fitter(claim)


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
