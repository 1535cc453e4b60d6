"""Rademacher complexities. A trial draws the signs and finds the member that agrees best."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from symbounds.model.setting import Sense
from symbounds.montecarlo.checked_bound import CheckedBound
from symbounds.montecarlo.experiment import Experiment, Generator, Trials, runner
from symbounds.theories.common import draws
from symbounds.theories.common.instances import exactly, noise_fitter, shatterable


def _sign_cube(instance: str, N: int, coordinates: int, height: float) -> Experiment:
    """Some member copies the signs on these coordinates, so every draw gives the same value."""
    return exactly(instance, coordinates * height / N)


@runner(
    "rad rad_abs",
    Sense.ALWAYS,
    needs="vectors",
    meets="vc_class halfspaces finite_class",
    reads="N A R",
)
def finite_set(claim: CheckedBound) -> Iterator[Experiment]:
    N, R = claim.count("N"), claim.real("R")
    bits = min(N, claim.bits("A"))
    if "vc_class" in claim.keys:
        bits = min(bits, shatterable(claim))
    # Under the absolute value, a vector stands for its opposite too.
    bits = min(N, bits + (claim.quantity == "rad_abs"))
    yield _sign_cube(f"the sign cube on {bits} coordinates", N, bits, R / math.sqrt(bits or 1))


@runner("rad rad_abs", Sense.ALWAYS, needs="l2_linear", reads="N B R")
def orthogonal_inputs(claim: CheckedBound) -> Iterator[Experiment]:
    N = claim.count("N")
    height = claim.real("B") * claim.real("R") / math.sqrt(N)
    yield _sign_cube("N orthogonal inputs of norm R", N, N, height)


def best_feature(N: int, log_features: float, size: float, rng: Generator, trials: int) -> Trials:
    """The best weights in an l1 ball put everything on one feature, with either sign."""
    misses = draws.fewest_errors(rng, trials, N, 0.5, log_features, or_opposite=True)
    return {"quantity": size * (1 - 2 * misses / N)}


@runner("rad rad_abs", Sense.ALWAYS, needs="l1_linear", reads="N D B R")
def sign_features(claim: CheckedBound) -> Iterator[Experiment]:
    N, log_features, size = claim.count("N"), claim.log("D"), claim.real("B") * claim.real("R")
    yield Experiment(
        "the LASSO ball on D independent features of -R and +R",
        partial(best_feature, N, log_features, size),
        draws.GROUPS,
        table=2 * draws.reach(N, log_features),
        span=(0, size * min(1, 2 * (draws.reach(N, log_features) + 2) / N)),
    )


def _agreement(fit: Callable[[Generator, int], Trials], rng: Generator, trials: int) -> Trials:
    """With the signs as labels, agreement is 1 minus twice the training loss."""
    return {"quantity": 2 * fit(rng, trials)["quantity"]}


@runner(
    "rad rad_abs",
    Sense.ALWAYS,
    needs="vc_class sign_valued",
    meets="halfspaces finite_class",
    reads="N d",
)
def sign_fitter(claim: CheckedBound) -> Iterator[Experiment]:
    N, d = claim.count("N"), shatterable(claim)
    fitter = noise_fitter(claim)
    far = draws.reach(N, d * math.log(math.e * max(N / d, 1)))
    yield replace(fitter, draw=partial(_agreement, fitter.draw), span=(0, min(1, 2 * far / N)))


@runner("rad", Sense.ALWAYS, needs="lipschitz_loss predictor_rad", meets="l2_linear", reads="L rad")
def steepest_loss(claim: CheckedBound) -> Iterator[Experiment]:
    heights = [claim.real("rad")]
    for B, R in claim.stated("l2_linear"):
        heights.append(claim.real(B) * claim.real(R) / math.sqrt(claim.count("N")))
    instance = "predictions on a sign cube, and a loss of slope L"
    yield _sign_cube(instance, 1, 1, claim.real("L") * min(heights))
