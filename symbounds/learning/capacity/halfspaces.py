"""Halfspaces, in integer arithmetic: no tolerance decides whether three points are collinear."""

import math
from dataclasses import KW_ONLY, dataclass

import numpy as np
from flint import fmpz_mat
from numpy.typing import ArrayLike

from symbounds.errors import BoundError
from symbounds.learning.capacity.game import HypothesisClass, refuse_long_list
from symbounds.learning.capacity.points import Array, as_rows, exact, first_rows, mask_of, whole

#: Exact elimination on more bits than this, in a square matrix, takes more than seconds.
_MAX_BITS = 10**7
#: The most labellings, times the rank, that are counted.
_MAX_COUNTED = 4 * 10**6


@dataclass(frozen=True)
class Halfspaces(HypothesisClass):
    """The classifiers ``w @ x + b > 0`` in D dimensions.

    With ``through_origin``, b is 0 and, as in Cover's count, no point lies on the boundary but
    the origin itself, whose label is 0.

    >>> Halfspaces(D=2).shatters([(0, 0), (1, 1), (0, 1), (1, 0)])
    not shattered: no hypothesis gives the labels (1, 1, 0, 0)
    """

    D: int
    _: KW_ONLY
    through_origin: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "D", whole("D", self.D, most=10**5))

    def _rows(self, points: ArrayLike) -> Array:
        return as_rows(points, self.D)

    def _encode(self, rows: Array) -> Array:
        """Integer vectors, whose labels are the signs of their products with one weight vector."""
        if rows.dtype.kind in "iu":
            ones = np.ones((len(rows), int(not self.through_origin)), rows.dtype)
            return np.hstack([rows, ones]).astype(object)
        vectors = []
        for point in exact(rows):
            vector = [*point] if self.through_origin else [*point, 1]
            scale = math.lcm(*{value.denominator for value in vector})
            vectors.append([value.numerator * (scale // value.denominator) for value in vector])
        return np.array(vectors, object).reshape(len(rows), self.D + (not self.through_origin))

    def _defeat(self, points: Array) -> int | None:
        """Independent vectors are shattered. The signs of a dependence are Radon's partition."""
        points = points[: points.shape[1] + 1]
        matrix = _matrix(points.T)
        if matrix.rank() == len(points):
            return None
        dependences, _ = matrix.nullspace()
        weights = [dependences[row, 0] for row in range(len(points))]
        leading = next(weight for weight in weights if weight)
        return mask_of(np.array([weight * leading > 0 for weight in weights]))

    def _reach(self, points: Array) -> int:
        return int(_matrix(points).rank())

    def _cost(self, points: Array, size: int, candidates: int) -> int:
        return candidates * (30 + size * len(points.T) * (1 + size // 20))

    def _count(self, points: Array) -> int:
        distinct = _spanning(points[first_rows(points)])
        count, rank = distinct.shape
        if rank == count and distinct.any():
            return 1 << len(distinct)
        if _cover(count, rank) * rank * _slowdown(distinct) > _MAX_COUNTED:
            raise BoundError(
                f"The labellings of these {count} points are too many to count; give fewer "
                "points, or bound their number by sauer_shelah_sum."
            )
        return _count_cells(distinct.tolist())

    def _masks(self, points: Array) -> list[int]:
        points = _spanning(points)
        # A cell costs as much work as 150 labels.
        cells = _cover(*points.shape) * _slowdown(points)
        refuse_long_list(cells * (1 + 150 // len(points)), len(points))
        return _cells(points, len(points), 1)

    def _ceiling(self) -> tuple[int, str]:
        if self.through_origin:
            return self.D, f"any {self.D + 1} vectors are linearly dependent"
        return self.D + 1, f"any {self.D + 2} points have a Radon partition"

    def _candidates(self, limit: int) -> Array:
        """The corners of a simplex."""
        count = min(limit, self._ceiling()[0])
        return np.eye(count, self.D, 0 if self.through_origin else -1, dtype=int)


def _bits(integers: Array) -> int:
    return max(map(int.bit_length, integers.flat))


def _slowdown(integers: Array) -> int:
    """How many times longer arithmetic takes than on the digits of ordinary floats."""
    return 1 + _bits(integers) // 128 + (_bits(integers) // 300) ** 2


def _matrix(integers: Array) -> fmpz_mat:
    if min(integers.shape) ** 2 * _bits(integers) > _MAX_BITS:
        raise BoundError(
            "Exact elimination on so many points in so many dimensions would take too long; "
            "give fewer points, or round the coordinates to fewer digits."
        )
    return fmpz_mat(integers.tolist())


def _spanning(vectors: Array) -> Array:
    """Drop each coordinate that earlier ones determine."""
    matrix = _matrix(vectors)
    if matrix.rank() == vectors.shape[1]:
        return vectors
    echelon, _, rank = matrix.rref()
    pivots = [next(axis for axis, x in enumerate(row) if x) for row in echelon.tolist()[:rank]]
    return vectors[:, pivots or [0]]


def _cover(count: int, rank: int) -> int:
    """Cover's count: the labellings of vectors in general position, which no others exceed."""
    return 2 * sum(math.comb(count - 1, size) for size in range(rank))


def _count_cells(vectors: list[list[int]]) -> int:
    """Each new hyperplane adds as many cells as the earlier ones cut out inside it."""
    directions: dict[tuple[int, ...], None] = {}
    for vector in vectors:
        if divisor := math.gcd(*vector):
            divisor *= 1 if next(filter(None, vector)) > 0 else -1
            directions[tuple([x // divisor for x in vector])] = None
    normals = list(directions)
    if len(normals) <= 2 or len(normals[0]) == 2:
        return max(1, 2 * len(normals))
    cells = 4
    for index, normal in enumerate(normals[2:], 2):
        axis, *_ = (at for at, x in enumerate(normal) if x)
        others = [at for at in range(len(normal)) if at != axis]
        cells += _count_cells(
            [[v[i] * normal[axis] - v[axis] * normal[i] for i in others] for v in normals[:index]]
        )
    return cells


def _cells(vectors: Array, count: int, divisor: int) -> list[int]:
    """The labels of all vectors, at one generic w in each cell that the first ``count`` cut out.

    A new vector's hyperplane splits just the cells that meet it, and these are the cells of the
    same problem inside the hyperplane. Bareiss's divisor keeps the integers short.
    """
    nonzero = vectors != 0
    leading = nonzero.argmax(axis=1)
    positive = mask_of(vectors[np.arange(len(vectors)), leading] > 0)
    present = mask_of(nonzero.any(axis=1))
    found, waiting = [positive], present & ((1 << count) - 1)
    while waiting:
        index = (waiting & -waiting).bit_length() - 1
        axis, normal = leading[index], vectors[index]
        inside, parallel = [0], present
        if len(normal) > 1:
            others = np.arange(len(normal)) != axis
            along = vectors[:, axis] if normal[axis] > 0 else -vectors[:, axis]
            pivot = abs(normal[axis])
            projected = (vectors[:, others] * pivot - np.outer(along, normal[others])) // divisor
            parallel &= ~mask_of((projected != 0).any(axis=1))
            inside = _cells(projected, index, pivot)
        for side in (parallel & positive, parallel & ~positive):
            found += [cell | side for cell in inside]
        waiting &= ~parallel
    first = (1 << count) - 1
    return list({cell & first: cell for cell in found}.values())
