"""Empirical risk minimisation on the line: thresholds and unions of intervals."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbounds.errors import BoundError
from symbounds.learning.inputs import (
    Coding,
    as_count,
    as_labels,
    as_points,
    in_coding,
    refuse_long_sort,
)

_MAX_TABLE = 5 * 10**7


@dataclass(frozen=True)
class IntervalUnion:
    """Positive where ``low < x <= high`` for one of the intervals."""

    intervals: tuple[tuple[float, float], ...]
    train_loss: float
    coding: Coding = (0, 1)

    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        ends_below = np.searchsorted(np.ravel(self.intervals), as_points(X, 1)[:, 0])
        return in_coding(ends_below % 2 == 1, self.coding)


def best_gains(walk: NDArray[Any], changes: int) -> Iterator[NDArray[Any]]:
    """After each change of label, the most that can be gained with it at or before each place.

    ``walk`` is the running count of positives minus negatives down the first axis, from 0. The
    label starts negative. A stretch labelled positive gains the walk's rise over it.
    """
    best = np.zeros_like(walk)
    for change in range(changes):
        best = np.maximum.accumulate(best + walk if change % 2 else best - walk, axis=0)
        yield best


def _fit(X: ArrayLike, y: ArrayLike, changes: int) -> IntervalUnion:
    x = as_points(X, 1)[:, 0]
    refuse_long_sort(len(x))
    positive, coding = as_labels(y, len(x))
    places, place_of = np.unique(x, return_inverse=True)
    changes = min(changes, len(places) + 1)
    if changes * len(places) > _MAX_TABLE:
        raise BoundError(f"Intervals times points may be {_MAX_TABLE // 2:,} at most; lower k.")
    walk = np.append(0, np.bincount(place_of, np.where(positive, 1, -1)).cumsum())
    gains = list(best_gains(walk, changes))
    cuts = [len(places)]
    for best in reversed(gains):
        cuts.append(int(np.argmax(best[: cuts[-1] + 1])))
    cuts.reverse()
    middles = places[:-1] / 2 + places[1:] / 2
    # Between neighbouring floats, the middle may round up to the right one.
    ends = [-np.inf, *np.where(middles < places[1:], middles, places[:-1]).tolist(), np.inf]
    spans = [(low, high) for low, high in zip(cuts[::2], cuts[1::2], strict=False) if low < high]
    mistakes = positive.sum() - sum(walk[high] - walk[low] for low, high in spans)
    intervals = tuple((ends[low], ends[high]) for low, high in spans)
    return IntervalUnion(intervals, float(mistakes / len(x)), coding)


def learn_threshold(X: ArrayLike, y: ArrayLike) -> IntervalUnion:
    """The rule ``x > t`` with the fewest training errors. The class has VC dimension 1.

    >>> learn_threshold([1, 2, 3, 4], [0, 0, 1, 1]).intervals
    ((2.5, inf),)

    Args:
        X: Points on the line.
        y: One label an example: 0 and 1, -1 and +1, or booleans.

    Returns:
        A rule with ``intervals``, ``train_loss`` and ``predict``.

    Raises:
        BoundError: If an array is empty, is not finite, or has the wrong shape.
    """
    return _fit(X, y, 1)


def learn_intervals(X: ArrayLike, y: ArrayLike, k: int = 1) -> IntervalUnion:
    """The union of at most k intervals with the fewest training errors. Its VC dimension is 2k.

    >>> learn_intervals([1, 2, 3, 4, 5], [0, 1, 0, 1, 0], k=2).intervals
    ((1.5, 2.5), (3.5, 4.5))

    Args:
        X: Points on the line.
        y: One label an example: 0 and 1, -1 and +1, or booleans.
        k: The most intervals.

    Returns:
        A rule with ``intervals``, ``train_loss`` and ``predict``.

    Raises:
        BoundError: If an array is empty, is not finite, or has the wrong shape, or k times the
            points is too large.
    """
    return _fit(X, y, 2 * as_count("k", k))
