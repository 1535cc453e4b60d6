"""The nearest-neighbour rule."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbounds.budget import time_limit
from symbounds.errors import BoundError
from symbounds.learning.inputs import (
    Bools,
    Coding,
    as_labels,
    as_points,
    in_coding,
    refuse_long_sort,
)

#: About the most coordinates compared in one query, during which Ctrl-C is not heard.
_QUERY_WORK = 5 * 10**7


@dataclass(frozen=True, eq=False)
class NeighborRule:
    """Gives each point the label of the nearest training example."""

    tree: Any = field(repr=False)
    positive: Bools = field(repr=False)
    coding: Coding = (0, 1)

    @time_limit()
    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        points, step = as_points(X, self.tree.m), max(1, _QUERY_WORK // self.tree.data.size)
        nearest = np.concatenate(
            [self.tree.query(points[at : at + step])[1] for at in range(0, len(points), step)]
        )
        if nearest.max() == self.tree.n:
            raise BoundError("A distance passes 1e154, so its square overflows; rescale X.")
        return in_coding(self.positive[nearest], self.coding)


def learn_nearest_neighbor(X: ArrayLike, y: ArrayLike) -> NeighborRule:
    """1-NN in Euclidean distance.

    >>> learn_nearest_neighbor([[0, 0], [1, 1]], [-1, 1]).predict([[0.2, 0.1], [0.7, 0.9]])
    array([-1,  1])

    Args:
        X: One row an example.
        y: One label an example: 0 and 1, -1 and +1, or booleans.

    Returns:
        A rule with ``predict``.

    Raises:
        BoundError: If an array is empty, is not finite, or has the wrong shape.
    """
    from scipy.spatial import KDTree

    points = as_points(X)
    refuse_long_sort(len(points))
    return NeighborRule(KDTree(points, copy_data=True), *as_labels(y, len(points)))
