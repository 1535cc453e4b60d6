"""The shattering game, for any class that can name a labelling that it cannot produce."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike

from symbounds.budget import time_limit
from symbounds.errors import BoundError
from symbounds.learning.capacity.points import (
    MAX_COORDINATES,
    Array,
    as_rows,
    first_rows,
    labels_of,
    ranks,
    whole,
)

#: The most labels, labellings times points, that are ever listed.
MAX_LABELS = 2 * 10**7
#: The most points in a witness.
MAX_WITNESS = 1000
#: The work of one search, in units of about a microsecond.
SEARCH_BUDGET = 4 * 10**6


@dataclass(frozen=True, repr=False)
class Shattering:
    """The outcome of one game."""

    #: Labels, one for each point, that no hypothesis gives. None if there are none.
    labelling: tuple[int, ...] | None

    @property
    def shattered(self) -> bool:
        return self.labelling is None

    def __bool__(self) -> NoReturn:
        raise BoundError("The outcome of a game has no truth value; read its .shattered.")

    def __repr__(self) -> str:
        if self.labelling is None:
            return "shattered: the class gives every labelling"
        shown = ", ".join(map(str, self.labelling[:40]))
        shown += ", ..." if len(self.labelling) > 40 else ""
        return f"not shattered: no hypothesis gives the labels ({shown})"


@dataclass(frozen=True, repr=False, eq=False)
class Dimension:
    """The largest shattered set that a search found."""

    witness: Array
    #: No larger set is shattered. Otherwise ``value`` is only a lower bound.
    exact: bool
    reason: str

    @property
    def value(self) -> int:
        return len(self.witness)

    def __bool__(self) -> NoReturn:
        raise BoundError("The outcome of a search has no truth value; read .value and .exact.")

    def __repr__(self) -> str:
        amount = self.value if self.exact else f"at least {self.value}, only a lower bound"
        shown = self.witness.tolist() if self.witness.size <= 40 else f"{self.value} points"
        return f"VC dimension {amount}: {self.reason}\nwitness: {shown}"


class HypothesisClass(ABC):
    """A set of classifiers with labels 0 and 1. Every answer is exact."""

    @time_limit()
    def shatters(self, points: ArrayLike) -> Shattering:
        """Whether the class labels the points in every way and, if not, a way that defeats it.

        Args:
            points: One row a point.

        Returns:
            A verdict, with the labelling that defeats the class if there is one.

        Raises:
            BoundError: If the points do not fit the class, or are too many.
        """
        encoded = self._encode(self._rows(points))
        defeat = self._defeat(encoded) if len(encoded) else None
        if defeat is None:
            return Shattering(None)
        return Shattering(tuple(labels_of([defeat], len(encoded))[0].tolist()))

    @time_limit()
    def growth(self, points: ArrayLike) -> int:
        """The number of ways in which the class labels these points.

        Args:
            points: One row a point.

        Returns:
            The exact count.

        Raises:
            BoundError: If the points do not fit the class, or are too many to count on.
        """
        encoded = self._encode(self._rows(points))
        return self._count(encoded) if len(encoded) else 1

    @time_limit()
    def labellings(self, points: ArrayLike) -> Array:
        """Those ways, one a row.

        Args:
            points: One row a point.

        Returns:
            An array of 0 and 1.

        Raises:
            BoundError: If the points do not fit the class, or are too many to list.
        """
        encoded = self._encode(self._rows(points))
        masks = self._masks(encoded) if len(encoded) else [0]
        return labels_of(sorted(masks), len(encoded))

    @time_limit()
    def vc_dimension(
        self, points: ArrayLike | None = None, *, limit: int | None = None
    ) -> Dimension:
        """Search for a largest shattered set, of at most ``limit`` points.

        The result is exact when the search is exhaustive or meets a proved ceiling, and says so.

        Args:
            points: If given, the class is restricted to them.
            limit: The largest size to try.

        Returns:
            The dimension, with a shattered set as its witness.

        Raises:
            BoundError: If the points do not fit the class.
        """
        most = MAX_WITNESS if limit is None else whole("limit", limit, most=MAX_WITNESS)
        ceiling, why = self._ceiling()
        if points is None:
            most = 20 if limit is None and ceiling is None else most
            most = min(most, MAX_COORDINATES // getattr(self, "D", 1) // 2 * 2)
            rows = self._rows(self._candidates(most))
        else:
            rows = self._rows(points)
        encoded = self._encode(rows)
        pool = first_rows(encoded)
        reach = self._reach(encoded[pool]) if pool else 0
        search = _Game(self, encoded)
        chosen = search.largest(pool, min(reach, most, most if ceiling is None else ceiling))
        witness = self._shown(rows[chosen])
        if len(chosen) == ceiling:
            return Dimension(witness, True, why)
        if len(chosen) == most and (points is None or most < reach):
            beyond = f", and {why}" if ceiling is None else ""
            return Dimension(witness, False, f"the search stopped at limit={most}{beyond}")
        if search.budget < 0 and len(chosen) < reach:
            return Dimension(witness, False, "the search used up its budget of work")
        return Dimension(witness, True, "no larger set of these points is shattered")

    def _rows(self, points: ArrayLike) -> Array:
        return as_rows(points, None)

    def _encode(self, rows: Array) -> Array:
        """Integers that the class treats as it does the points. Mostly, only order matters."""
        return ranks(rows)

    def _shown(self, rows: Array) -> Array:
        return np.array(rows.tolist()).reshape(rows.shape)

    def _count(self, points: Array) -> int:
        return len(self._masks(points))

    def _reach(self, points: Array) -> int:
        """No more than this many of these distinct points are shattered."""
        return len(points)

    def _cost(self, points: Array, size: int, candidates: int) -> int:
        """The work of ``_extensions`` on a set of this size."""
        return candidates * (30 + size * len(points.T))

    def _extensions(
        self, points: Array, chosen: list[int], pool: list[int], size: int
    ) -> list[int]:
        """The rows of the pool that may join the chosen in a shattered set of this size."""
        return [row for row in pool if self._defeat(points[[*chosen, row]]) is None]

    @abstractmethod
    def _defeat(self, points: Array) -> int | None:
        """A labelling that no hypothesis gives."""

    @abstractmethod
    def _masks(self, points: Array) -> Collection[int]:
        """The distinct labellings."""

    @abstractmethod
    def _ceiling(self) -> tuple[int | None, str]:
        """A proved limit on the size of any shattered set, with the reason."""

    @abstractmethod
    def _candidates(self, limit: int) -> Array:
        """Points among which a largest shattered set, up to the limit, can be found."""


def refuse_long_list(labellings: int, points: int) -> None:
    if labellings * points > MAX_LABELS:
        raise BoundError(
            f"Listing the labellings of these {points} points could pass the limit of "
            f"{MAX_LABELS:,} labels; give fewer points, or bound their number by sauer_shelah_sum."
        )


class _Game:
    """Backtracking, which is complete because every part of a shattered set is shattered."""

    def __init__(self, hypotheses: HypothesisClass, points: Array) -> None:
        self._class, self._points = hypotheses, points
        self.budget = SEARCH_BUDGET

    def largest(self, pool: list[int], most: int) -> list[int]:
        if not most or self._class._defeat(self._points[pool[:most]]) is None:
            return pool[:most]
        best: list[int] = []
        for row in pool:
            if len(best) < most:
                best += self._extensions(best, [row], len(best) + 1)
        while len(best) < most and (larger := self._complete([], pool, len(best) + 1)):
            best = larger
        return best

    def _complete(self, chosen: list[int], pool: list[int], size: int) -> list[int] | None:
        if len(chosen) == size:
            return chosen
        pool = self._extensions(chosen, pool, size)
        for place in range(len(pool) - (size - len(chosen)) + 1):
            found = self._complete([*chosen, pool[place]], pool[place + 1 :], size)
            if found or self.budget < 0:
                return found
        return None

    def _extensions(self, chosen: list[int], pool: list[int], size: int) -> list[int]:
        self.budget -= self._class._cost(self._points, len(chosen) + 1, len(pool))
        return [] if self.budget < 0 else self._class._extensions(self._points, chosen, pool, size)
