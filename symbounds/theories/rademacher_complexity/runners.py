"""Rademacher complexities. A trial draws the signs and finds the member that agrees best."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from symbounds import learning
from symbounds.model.setting import Sense
from symbounds.montecarlo.checked_bound import CheckedBound
from symbounds.montecarlo.experiment import Array, Experiment, Generator, Trials, runner
from symbounds.theories.common import draws
from symbounds.theories.common.instances import exactly, noise_fitter, shatterable

#: The coordinates of a sign cube, and the orthogonal inputs, that are built at once.
_CUBE_BLOCK, _INPUT_BLOCK = 8, 512


def sign_cube(coordinates: int) -> Array:
    """Every vector of signs, one a row. The first half starts with -1."""
    return np.array(list(product((-1.0, 1.0), repeat=coordinates)))


def _over_blocks(total: int, block: int, measure: Callable[[int], float]) -> float:
    """Sum a measure over equal blocks and what is left over."""
    blocks, rest = divmod(total, block)
    return (blocks * measure(block) if blocks else 0) + (measure(rest) if rest else 0)


def _summed(table: Array, absolute: bool = False) -> float:
    """The complexity times the columns, over all signs. It adds over the factors of a product."""
    columns: int = table.shape[1]
    return (
        columns * learning.rademacher_complexity(table, absolute=absolute, draws=2**columns).value
    )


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
    # Under the absolute value, a vector stands for its opposite too, so half a cube will do.
    is_halved = claim.quantity == "rad_abs"
    bits = min(N, bits + is_halved)
    height = R / math.sqrt(bits or 1)
    first = min(bits, _CUBE_BLOCK) if is_halved else 0
    total = _over_blocks(bits - first, _CUBE_BLOCK, lambda size: _summed(height * sign_cube(size)))
    if first:
        total += _summed(height * sign_cube(first)[: 2 ** (first - 1)], absolute=True)
    yield exactly(f"the sign cube on {bits} coordinates", total / N)


def orthogonal_rows(count: int, norm: float) -> Array:
    return norm * np.eye(count)


def best_agreement(N: int, B: float, R: float, rng: Generator, trials: int) -> Trials:
    """The best weights point along the signed sum of the inputs, whatever the signs are.

    Blocks of inputs are orthogonal to each other, so the squares of their agreements add.
    """

    def squared(count: int) -> float:
        inputs, signs = orthogonal_rows(count, R), draws.signs(rng, count)
        direction = signs @ inputs
        weights = B * direction / np.linalg.norm(direction)
        return float(signs @ (inputs @ weights)) ** 2

    return {"quantity": np.full(trials, math.sqrt(_over_blocks(N, _INPUT_BLOCK, squared)) / N)}


@runner("rad rad_abs", Sense.ALWAYS, needs="l2_linear", reads="N B R")
def orthogonal_inputs(claim: CheckedBound) -> Iterator[Experiment]:
    draw = partial(best_agreement, claim.count("N"), claim.real("B"), claim.real("R"))
    yield Experiment("N orthogonal inputs of norm R", draw, exact=True)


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
        pace=5,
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
    # Every block of the cube has the same complexity, and so the whole has it too.
    predictions = min(heights) * sign_cube(_CUBE_BLOCK)
    losses = claim.real("L") * learning.absolute_loss(predictions, predictions.min())
    yield exactly(instance, _summed(losses) / _CUBE_BLOCK)
