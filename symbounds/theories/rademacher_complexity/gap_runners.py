"""The largest gap in a class of known Rademacher complexity."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from symbounds.model.setting import Sense
from symbounds.montecarlo.checked_bound import CheckedBound
from symbounds.montecarlo.experiment import Array, Experiment, Generator, Trials, runner
from symbounds.theories.common import draws
from symbounds.theories.common.instances import shatterable, shattered, wider


@runner(
    "gap",
    Sense.PROBABILITY,
    needs="loss_rad vc_class",
    meets="iid unit_loss sign_valued halfspaces finite_class",
    reads="N rad",
    observes="train_loss errors",
)
def complexity_of_vc_class(claim: CheckedBound) -> Iterator[Experiment]:
    N = claim.count("N")
    # The losses on m shattered points have rad <= sqrt(m/N)/2.
    points = min(shatterable(claim), math.floor(4 * N * min(claim.real("rad"), N) ** 2))
    if points:
        yield shattered(N, points)


def free_region(
    N: int, mass: float, height: float, rng: Generator, trials: int, *, two_sided: bool = False
) -> Trials:
    """The loss is any indicator on a region of this mass, and one fixed coin elsewhere.

    The worst member is 0 on the region's examples and 1 on the rest of it. The class has
    rad = mass/2, and on a sample half the share of examples in the region.
    """
    lossy = min(0.5, 1 - mass)
    inside, errors, _ = rng.multinomial(N, [mass, lossy, max(1 - mass - lossy, 0)], trials).T

    def member(risk: float, losses: Array) -> Trials:
        return {
            "quantity": height * (risk - losses / N),
            "train_loss": height * losses / N,
            "rad": height * inside / (2 * N),
        }

    worst = member(mass + lossy, errors)
    # On the other side, the worst member is 1 on the region's examples alone.
    return wider(worst, member(lossy, errors + inside)) if two_sided else worst


_FREE_REGION = "all indicators on a region of mass {:.3g}, and a fixed coin elsewhere"


@runner(
    "gap",
    Sense.PROBABILITY,
    needs="loss_rad",
    meets="iid unit_loss",
    reads="N rad",
    observes="train_loss",
)
def expected_complexity(claim: CheckedBound) -> Iterator[Experiment]:
    mass = min(2 * claim.real("rad"), 1)
    yield Experiment(_FREE_REGION.format(mass), partial(free_region, claim.count("N"), mass, 1))


@runner(
    "gap",
    Sense.PROBABILITY,
    needs="sample_rad",
    meets="iid unit_loss",
    reads="N rad",
    observes="train_loss rad",
)
def sample_complexity(claim: CheckedBound) -> Iterator[Experiment]:
    mass = min(2 * claim.real("rad"), 1) if claim.knows("rad") else 0.2
    yield Experiment(_FREE_REGION.format(mass), partial(free_region, claim.count("N"), mass, 1))


@runner(
    "abs_gap",
    Sense.PROBABILITY,
    needs="loss_rad_abs",
    meets="iid unit_loss",
    reads="N rad_abs",
    observes="train_loss",
)
def absolute_complexity(claim: CheckedBound) -> Iterator[Experiment]:
    N, allowed = claim.count("N"), claim.real("rad_abs")
    # By Jensen, rad_abs <= height*(mass/2 + sqrt((mass/4 + 1/2)/N)). Solve that for the mass.
    root = (math.sqrt(1 + 8 * N * (allowed + 1)) - 1) / (4 * N)
    mass = min(max(2 * (allowed - root), 0), 1)
    height = min(1, allowed * math.sqrt(2 * N))
    draw = partial(free_region, N, mass, height, two_sided=claim.two_sided)
    yield Experiment(_FREE_REGION.format(mass), draw)


def all_indicators(N: int, allowed: float, rng: Generator, trials: int) -> Trials:
    """The gap is the whole height. The best indicator picks the commoner sign's examples."""
    heads, log_chances = draws.binomial_table(N, 0.5, 0)
    rad_abs = np.sum(np.exp(log_chances) * np.maximum(heads, N - heads)) / N
    return {"quantity": np.full(trials, allowed / rad_abs)}


@runner("abs_gap", Sense.EXPECTATION, needs="loss_rad_abs", meets="iid", reads="N rad_abs")
def symmetrized(claim: CheckedBound) -> Iterator[Experiment]:
    N = claim.count("N") if claim.knows("N") else 100
    yield Experiment(
        f"all indicators on {N} continuous inputs, scaled to the given rad_abs",
        partial(all_indicators, N, claim.real("rad_abs")),
        table=2 * draws.reach(N, 0),
        exact=True,
    )
