"""Linear predictors in a ball, and the nearest neighbour."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from symbounds import learning
from symbounds.learning.linear import Linear, ridge_in_ball
from symbounds.model.setting import Sense
from symbounds.montecarlo.checked_bound import CheckedBound
from symbounds.montecarlo.experiment import Array, Experiment, Generator, Trials, runner
from symbounds.theories.common import draws

Loss = Callable[[Array, int], Array]

_SURROGATES: dict[str, tuple[Loss, Callable[..., Linear]]] = {
    "hinge_gap": (learning.hinge_loss, learning.soft_svm),
    "logistic_gap": (learning.logistic_loss, learning.logistic_regression),
}
#: The most examples for which a learner is run on a dense N by N matrix.
_DENSE = 1000


def fitted_noise(N: int, D: int, rng: Generator, trials: int) -> Trials:
    """Inputs are unit vectors and labels are fair coins, so the excess risk is mean(w**2)."""
    counts = draws.occupancy(rng, trials, N, D)
    weights = ridge_in_ball(counts.astype(float), draws.label_sums(rng, counts).astype(float), 1)
    return {"quantity": np.mean(weights**2, axis=1)}


@runner(
    "excess_risk", Sense.PROBABILITY, needs="unit_regression least_squares", meets="iid", reads="N"
)
def noisy_regression(claim: CheckedBound) -> Iterator[Experiment]:
    N = claim.count("N")
    D = min(math.ceil(0.8 * math.sqrt(N)), 1024)
    yield Experiment(
        f"least squares in the unit ball on {D} unit vectors; the labels are fair coins",
        partial(fitted_noise, N, D),
        3 * draws.occupancy_cells(N, D),
    )


def one_input(N: int, loss: Loss, size: float, rng: Generator, trials: int) -> Trials:
    """There is one input, and labels are fair coins. The gap is largest at an end of the ball."""
    right, wrong = loss(np.array([size, -size]), 1)
    heads = rng.binomial(N, 0.5, trials)
    train_loss = right + (wrong - right) * np.minimum(heads, N - heads) / N
    return {"quantity": (right + wrong) / 2 - train_loss, "train_loss": train_loss}


def fresh_inputs(
    N: int, learner: Callable[..., Linear], B: float, R: float, rng: Generator, trials: int
) -> Trials:
    """Each input is orthogonal to all others, so a new one gets the prediction 0 and the loss 1."""
    fitted = learner(R * np.eye(N), draws.signs(rng, N), radius=B)
    train_loss = np.full(trials, fitted.train_loss)
    return {"quantity": 1 - train_loss, "train_loss": train_loss}


@runner(
    "hinge_gap logistic_gap",
    Sense.PROBABILITY,
    needs="l2_linear",
    meets="iid hinge_loss logistic_loss",
    reads="N B R",
    observes="train_loss",
)
def surrogate_loss(claim: CheckedBound) -> Iterator[Experiment]:
    N, B, R = claim.count("N"), claim.real("B"), claim.real("R")
    loss, learner = _SURROGATES[claim.quantity]
    yield Experiment(
        "the worst predictor on one input of norm R; the labels are fair coins",
        partial(one_input, N, loss, B * R),
    )
    if N <= _DENSE:
        instance = f"{learner.__name__} on orthogonal inputs of norm R"
        yield Experiment(instance, partial(fresh_inputs, N, learner, B, R), N * N, exact=True)


@runner(
    "gap",
    Sense.PROBABILITY,
    needs="loss_rad lipschitz_loss",
    meets="iid unit_loss predictor_rad l2_linear l1_linear",
    reads="N rad",
    observes="train_loss",
)
def lipschitz_loss(claim: CheckedBound) -> Iterator[Experiment]:
    """Losses of 1/2 - h and 1/2 + h on one input have rad <= h/sqrt(N)."""
    N = claim.count("N")
    norms = claim.stated("l2_linear") + claim.stated("l1_linear")
    sizes = [claim.real(B) * claim.real(R) for *_, B, R in norms]
    sizes += [claim.real(rad) * math.sqrt(N) for (rad,) in claim.stated("predictor_rad")]
    slope = min(claim.real(L) for (L,) in claim.stated("lipschitz_loss"))
    swing = min(0.5, claim.real("rad") * math.sqrt(N), slope * min(sizes, default=math.inf))
    instance = "the worst predictor on one input, under a linear loss; the labels are fair coins"
    yield Experiment(instance, partial(one_input, N, _linear_loss, swing))


def _linear_loss(prediction: Array, label: int) -> Array:
    return np.asarray(0.5 - label * prediction)
