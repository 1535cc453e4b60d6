"""Separate labelled points by linear programming."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbounds.errors import BoundError
from symbounds.learning.inputs import Bools, Coding, Floats, as_labels, as_points, in_coding


@dataclass(frozen=True, eq=False)
class Halfspace:
    """Positive where ``X @ weights + bias > 0``."""

    weights: Floats
    bias: float
    coding: Coding = (0, 1)

    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        scores = as_points(X, len(self.weights)) @ self.weights + self.bias
        return in_coding(scores > 0, self.coding)


def separate(
    points: Floats, positive: Bools, through_origin: bool = False
) -> tuple[Floats, float] | None:
    """Weights and a bias that put every point strictly on its side, if the solver finds any."""
    from scipy.optimize import linprog

    # The solver's tolerances are absolute, so the features are brought to unit size.
    centre = np.zeros(points.shape[1]) if through_origin else points.mean(axis=0)
    scale = np.abs(points - centre).max(axis=0)
    scale[scale == 0] = 1
    signs = np.where(positive, 1.0, -1.0)
    rows = np.column_stack([(points - centre) / scale, np.full(len(points), 1.0 - through_origin)])
    found = linprog(
        np.zeros(rows.shape[1]), -signs[:, None] * rows, -np.ones(len(rows)), bounds=(None, None)
    )
    if not found.success:
        return None
    weights = found.x[:-1] / scale
    bias = 0.0 if through_origin else float(found.x[-1] - centre @ weights)
    return (weights, bias) if np.all(signs * (points @ weights + bias) > 0) else None


def learn_halfspace(X: ArrayLike, y: ArrayLike, *, through_origin: bool = False) -> Halfspace:
    """A halfspace with no training error.

    >>> learn_halfspace([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]).predict([[2, 2], [-1, 0]])
    array([1, 0])

    Args:
        X: One row an example.
        y: One label an example: 0 and 1, -1 and +1, or booleans.
        through_origin: Whether the bias is 0.

    Returns:
        A halfspace with ``weights``, ``bias`` and ``predict``.

    Raises:
        BoundError: If none separates the examples.
    """
    points = as_points(X)
    positive, coding = as_labels(y, len(points))
    found = separate(points, positive, through_origin)
    if found is None:
        raise BoundError("No halfspace separates these examples; soft_svm allows errors.")
    return Halfspace(*found, coding)
