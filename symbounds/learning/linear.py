"""Linear predictors of least training loss in a ball of weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from symbounds.errors import BoundError
from symbounds.learning.inputs import (
    Floats,
    as_labels,
    as_points,
    as_positive,
    as_targets,
    within_floats,
)
from symbounds.learning.losses import hinge_loss, logistic_loss, squared_loss

#: From the predictions to each example's loss and its slope.
_Smooth = Callable[[Floats], tuple[Floats, Floats]]
#: From a unit vector to weights in the unit ball, and the way back for a gradient.
_Chart = Callable[[Floats], tuple[Floats, Callable[[Floats], Floats]]]

#: The most rows times columns times the lesser of the two, in a matrix that is factorised.
_MOST_FACTORISED = 4 * 10**9
#: The work of one descent, in units of about a nanosecond.
_MOST_DESCENT = 5 * 10**9
_TOO_SLOW = (
    "The descent does not settle within the limit of {:,} passes over data of this size; give "
    "fewer examples or features, bring the features to one scale, or use projected_sgd."
)


@dataclass(frozen=True, eq=False)
class Linear:
    """Predicts ``X @ weights``. For a classifier, the sign is the class."""

    weights: Floats
    train_loss: float

    def predict(self, X: ArrayLike) -> Floats:
        return as_points(X, len(self.weights)) @ self.weights


def ridge_in_ball(curvature: Floats, pull: Floats, radius: float) -> Floats:
    """Minimise sum(curvature*w**2 - 2*pull*w) over the ball, along the last axis."""
    curvature = np.where(pull == 0, 1.0, curvature)
    penalty = np.zeros((*pull.shape[:-1], 1))
    # Newton on 1/norm, which is concave in the penalty, so the steps rise to the root.
    for _ in range(100):
        weights = pull / (curvature + penalty)
        norm = np.linalg.norm(weights, axis=-1, keepdims=True)
        if np.all(norm <= radius * (1 + 1e-13)):
            break
        slope = np.sum(weights**2 / (curvature + penalty), axis=-1, keepdims=True)
        penalty += np.maximum(norm / radius - 1, 0) * norm**2 / np.where(slope > 0, slope, 1)
    return np.asarray(weights / np.maximum(norm / radius, 1))


@within_floats()
def least_squares(X: ArrayLike, y: ArrayLike, *, radius: float) -> Linear:
    """Least squares with weights of Euclidean norm at most ``radius``: ridge, as a constraint.

    >>> least_squares([[1, 0], [0, 1]], [3, 4], radius=1).weights
    array([0.6, 0.8])

    Args:
        X: One row an example.
        y: One real target an example.
        radius: The limit on the weights.

    Returns:
        A predictor with ``weights``, ``train_loss`` and ``predict``.

    Raises:
        BoundError: If an array is empty, is not finite, or has the wrong shape.
    """
    points = as_points(X)
    targets = as_targets(y, len(points))
    if points.size * max(min(points.shape), 150) > _MOST_FACTORISED:
        raise BoundError(
            f"Examples times features times the lesser of the two (at least 150) may be "
            f"{_MOST_FACTORISED:,} at most; give fewer, or use projected_sgd."
        )
    left, sizes, right = np.linalg.svd(points, full_matrices=False)
    sizes[sizes < sizes[0] * 1e-14] = 0
    rotated = ridge_in_ball(sizes**2, sizes * (targets @ left), as_positive("radius", radius))
    weights = rotated @ right
    return Linear(weights, float(squared_loss(points @ weights, targets).mean()))


def _round(unit: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
    return unit[:-1], lambda slope: np.append(slope, 0)


def _diamond(unit: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
    plus, minus = np.split(unit[:-1], 2)
    return plus**2 - minus**2, lambda slope: 2 * unit * np.concatenate([slope, -slope, [0]])


def _minimise(
    points: Floats, radius: float, losses: Sequence[_Smooth], chart: _Chart, start: Floats
) -> Floats:
    """Minimise each loss in turn. A sphere maps onto the ball, which removes the constraint."""
    from scipy.optimize import minimize

    most = _MOST_DESCENT // (2 * points.size + 30 * len(points) + 300 * len(start) + 10**5)
    if most < 20:
        raise BoundError(_TOO_SLOW.format(most))
    passes = count(1)

    def objective(vector: Floats, loss: _Smooth) -> tuple[float, Floats]:
        if next(passes) > most:
            raise BoundError(_TOO_SLOW.format(most))
        length = np.linalg.norm(vector)
        unit = vector / length
        weights, pull_back = chart(unit)
        values, slopes = loss(points @ weights * radius)
        slope = pull_back(slopes @ points * (radius / len(points)))
        return float(values.mean()), (slope - unit * (unit @ slope)) / length

    options = {"ftol": 1e-15, "gtol": 1e-12, "maxiter": 2000, "maxcor": 30}
    vector = np.append(start, 1)
    for loss in losses:
        vector = minimize(objective, vector, (loss,), "L-BFGS-B", jac=True, options=options).x
        vector /= np.linalg.norm(vector)
    return radius * chart(vector)[0]


@within_floats()
def lasso(X: ArrayLike, y: ArrayLike, *, radius: float) -> Linear:
    """Least squares with weights whose sizes sum to at most ``radius``.

    >>> lasso([[1, 0], [0, 1]], [3, 0.5], radius=1).weights.round(6)
    array([1., 0.])

    Args:
        X: One row an example.
        y: One real target an example.
        radius: The limit on the weights.

    Returns:
        A predictor with ``weights``, ``train_loss`` and ``predict``.

    Raises:
        BoundError: If an array is empty, is not finite, or has the wrong shape.
    """
    points, radius = as_points(X), as_positive("radius", radius)
    targets = as_targets(y, len(points))
    size = float(np.mean(targets**2)) or 1.0

    def loss(predictions: Floats) -> tuple[Floats, Floats]:
        return (predictions - targets) ** 2 / size, 2 * (predictions - targets) / size

    start = np.full(2 * points.shape[1], points.shape[1] ** -0.5)
    weights = _minimise(points, radius, [loss], _diamond, start)
    weights[np.abs(weights) < 1e-10 * np.abs(weights).max()] = 0
    return Linear(weights, float(squared_loss(points @ weights, targets).mean()))


def _soft_hinge(width: float, margins: Floats) -> tuple[Floats, Floats]:
    slope = np.clip((1 - margins) / width, 0, 1)
    return slope * (1 - margins - slope * width / 2), -slope


def _logistic(margins: Floats) -> tuple[Floats, Floats]:
    with np.errstate(under="ignore"):
        return np.logaddexp(0, -margins), -np.exp(-np.logaddexp(0, margins))


@within_floats()
def _classify(
    X: ArrayLike,
    y: ArrayLike,
    radius: float,
    loss: Callable[[Floats, int], Floats],
    stand_ins: Sequence[_Smooth],
) -> Linear:
    points, radius = as_points(X), as_positive("radius", radius)
    signed = np.where(as_labels(y, len(points))[0][:, None], points, -points)
    weights = _minimise(signed, radius, stand_ins, _round, np.zeros(points.shape[1]))
    return Linear(weights, float(loss(signed @ weights, 1).mean()))


def soft_svm(X: ArrayLike, y: ArrayLike, *, radius: float) -> Linear:
    """Least hinge loss with weights of Euclidean norm at most ``radius``.

    >>> soft_svm([[1, 0], [0, 1]], [1, -1], radius=1).weights.round(4)
    array([ 0.7071, -0.7071])

    Args:
        X: One row an example.
        y: One label an example: 0 and 1, -1 and +1, or booleans.
        radius: The limit on the weights.

    Returns:
        A predictor with ``weights``, ``train_loss`` and ``predict``.

    Raises:
        BoundError: If an array is empty, is not finite, or has the wrong shape.
    """
    ever_sharper = [partial(_soft_hinge, 10.0**-digits) for digits in range(7)]
    return _classify(X, y, radius, hinge_loss, ever_sharper)


def logistic_regression(X: ArrayLike, y: ArrayLike, *, radius: float) -> Linear:
    """Least logistic loss with weights of Euclidean norm at most ``radius``.

    >>> logistic_regression([1, 1, 1], [1, 1, 0], radius=5).weights.round(4)
    array([0.6931])

    Args:
        X: One row an example.
        y: One label an example: 0 and 1, -1 and +1, or booleans.
        radius: The limit on the weights.

    Returns:
        A predictor with ``weights``, ``train_loss`` and ``predict``.

    Raises:
        BoundError: If an array is empty, is not finite, or has the wrong shape.
    """
    return _classify(X, y, radius, logistic_loss, [_logistic])
