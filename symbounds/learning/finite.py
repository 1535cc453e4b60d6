"""Learners over finite classes: elimination of literals, ERM, and the Gibbs posterior."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbounds.errors import BoundError
from symbounds.learning.inputs import (
    Coding,
    Floats,
    as_array,
    as_binary,
    as_labels,
    as_points,
    as_positive,
    as_targets,
    in_coding,
    within_floats,
)
from symbounds.learning.losses import zero_one_loss
from symbounds.progress import progress

Hypothesis = Callable[[Floats], ArrayLike]

_MOST_HYPOTHESES = 10**6


@dataclass(frozen=True)
class Conjunction:
    """Positive where the bits at ``ones`` are all 1 and those at ``zeros`` are all 0."""

    ones: tuple[int, ...]
    zeros: tuple[int, ...]
    features: int
    coding: Coding = (0, 1)

    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        bits, _ = as_binary("X", as_points(X, self.features))
        satisfied = bits[:, self.ones].all(axis=1) & ~bits[:, self.zeros].any(axis=1)
        return in_coding(np.asarray(satisfied), self.coding)

    def __str__(self) -> str:
        literals = [f"x{bit}" for bit in self.ones] + [f"not x{bit}" for bit in self.zeros]
        return " and ".join(literals) or "true"


def learn_conjunction(X: ArrayLike, y: ArrayLike) -> Conjunction:
    """Keep each literal that no positive example refutes.

    >>> print(learn_conjunction([[1, 0, 1], [1, 0, 0], [0, 1, 1]], [1, 1, 0]))
    x0 and not x1

    Args:
        X: One row of bits an example.
        y: One label an example: 0 and 1, -1 and +1, or booleans.

    Returns:
        A conjunction with ``predict``.

    Raises:
        BoundError: If X is not binary, or no conjunction fits.
    """
    bits, _ = as_binary("X", as_points(X))
    positive, coding = as_labels(y, len(bits))
    ones, zeros = np.flatnonzero(bits[positive].all(0)), np.flatnonzero(~bits[positive].any(0))
    learned = Conjunction(tuple(ones.tolist()), tuple(zeros.tolist()), bits.shape[1], coding)
    wrong = np.flatnonzero((learned.predict(bits) == 1) != positive)
    if wrong.size:
        raise BoundError(
            f"No conjunction fits: each that accepts the positive examples accepts example "
            f"{wrong[0]} too; for noisy labels, use learn_finite."
        )
    return learned


@dataclass(frozen=True)
class Choice:
    """The member of a finite class that was chosen, with its place in the class."""

    index: int
    hypothesis: Hypothesis
    train_loss: float

    def predict(self, X: ArrayLike) -> Floats:
        return as_array("the prediction", self.hypothesis(as_array("X", X, (1, 2))))


def learn_finite(
    X: ArrayLike,
    y: ArrayLike,
    hypotheses: Iterable[Hypothesis],
    *,
    loss: Callable[[Floats, Floats], ArrayLike] = zero_one_loss,
) -> Choice:
    """The first hypothesis of least mean loss. Each maps the whole of X to its predictions.

    >>> learn_finite([1, 2, 3], [0, 0, 1], [lambda x: x > 1, lambda x: x > 2]).index
    1

    Args:
        X: One row an example.
        y: One label an example.
        hypotheses: Functions of X.
        loss: A function of the predictions and the labels.

    Returns:
        The choice, with its ``index``, ``train_loss`` and ``predict``.

    Raises:
        BoundError: If an array is empty, is not finite, or has the wrong shape, or there is no
            hypothesis.
    """
    inputs = as_array("X", X, (1, 2))
    targets = as_targets(y, len(inputs))
    members = (
        list(islice(hypotheses, _MOST_HYPOTHESES + 1)) if isinstance(hypotheses, Iterable) else []
    )
    if len(members) > _MOST_HYPOTHESES:
        raise BoundError(f"The limit is {_MOST_HYPOTHESES:,} hypotheses; give fewer.")
    if not members or not all(map(callable, members)):
        raise BoundError("hypotheses must be a list of one or more functions of X.")
    losses = []
    with progress(len(members), "hypothesis") as advance:
        for member in members:
            predictions = as_array("a prediction", member(inputs))
            losses.append(as_array("the loss", loss(predictions, targets)).mean())
            advance(1)
    best = int(np.argmin(losses))
    return Choice(best, members[best], float(losses[best]))


@dataclass(frozen=True, eq=False)
class Posterior:
    """Weights on the hypotheses, with the two numbers that a PAC-Bayes bound takes."""

    weights: Floats
    train_loss: float
    KL: float


def tilt(prior: Floats, energy: Floats) -> tuple[Floats, Floats]:
    """Weights in proportion to prior*exp(-energy) along the last axis, and their divergence."""
    energy = np.where(prior > 0, energy, np.inf)
    energy = energy - energy.min(axis=-1, keepdims=True)
    with np.errstate(under="ignore"):
        weights = prior * np.exp(-energy)
        total = weights.sum(axis=-1)
        weights = weights / total[..., None]
        divergence = -(weights * np.where(prior > 0, energy, 0)).sum(axis=-1) - np.log(total)
    return weights, np.maximum(divergence, 0.0)


@within_floats()
def gibbs_posterior(losses: ArrayLike, *, rate: float, prior: ArrayLike | None = None) -> Posterior:
    """Weigh each hypothesis by ``prior*exp(-rate*total loss)``. The prior is uniform if omitted.

    ``losses`` has a row for each hypothesis and a column for each example.

    >>> gibbs_posterior([[0, 0, 1], [1, 1, 1]], rate=0.5).weights.round(3)
    array([0.731, 0.269])

    Args:
        losses: The table of losses.
        rate: A positive number.
        prior: One weight a hypothesis, in any scale.

    Returns:
        The ``weights``, with their ``train_loss`` and ``KL``.

    Raises:
        BoundError: If the prior does not fit the table.
    """
    table = as_array("losses", losses, (2,))
    masses = np.ones(len(table)) if prior is None else as_array("prior", prior, (1,))
    if len(masses) != len(table) or masses.min() < 0 or masses.max() == 0:
        raise BoundError(f"The prior needs {len(table)} weights, none negative and not all 0.")
    weights, divergence = tilt(masses / masses.sum(), as_positive("rate", rate) * table.sum(axis=1))
    return Posterior(weights, float(weights @ table.mean(axis=1)), float(divergence))
