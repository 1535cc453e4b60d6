"""Read points exactly, and write labellings as bit masks: bit i is the label of point i."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbounds.errors import BoundError
from symbounds.learning.inputs import as_count
from symbounds.numeric.floats import count_entries

Array = NDArray[Any]

MAX_COORDINATES = 10**6


def whole(name: str, value: Any, least: int = 1, most: int = 10**9) -> int:
    if (count := as_count(name, value, least)) > most:
        raise BoundError(f"{name} is {value!r}; give a whole number from {least} to {most}.")
    return count


def as_rows(points: ArrayLike, width: int | None) -> Array:
    """One point a row. A flat list is points on a line, or one point if the width says so."""
    if count_entries(points) > MAX_COORDINATES:
        raise BoundError(f"The limit is {MAX_COORDINATES:,} coordinates in all; give fewer points.")
    # Objects, because NumPy would round a long integer that stands beside a float.
    rows = np.asarray(points, dtype=object if isinstance(points, list | tuple) else None)
    if rows.ndim == 1:
        is_one_point = width not in (None, 1) and len(rows) == width
        rows = (
            rows[None] if is_one_point else rows.reshape(len(rows), 1 if len(rows) else width or 1)
        )
    if rows.ndim != 2 or not rows.shape[1] or rows.shape[1] != (width or rows.shape[1]):
        raise BoundError(
            f"Give a list of points, each with {width or 'the same number of'} "
            f"coordinate{'s' * (width != 1)}; got an array of shape {rows.shape}."
        )
    return rows


def exact(rows: Array) -> Array:
    """Fractions. A float means its shortest decimal, so (0.1, 0.3) lies on the line y = 3x."""
    return np.array([_fraction(value) for value in rows.flat], object).reshape(rows.shape)


def _fraction(value: object) -> Fraction:
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, np.bool_):
        return Fraction(int(value))
    if isinstance(value, float | np.floating) and np.isfinite(value):
        return Fraction(Decimal(str(value)))
    raise BoundError(
        "Each point needs the same number of coordinates, each an integer, a fraction or a "
        f"finite float; got {value!r:.40}."
    )


def ranks(rows: Array) -> Array:
    """Each coordinate's place along its axis, equal values alike."""
    if rows.dtype == object and all(type(x) in (int, float) and abs(x) < 2**53 for x in rows.flat):
        rows = rows.astype(float)
    # Floats of one type are in the order of their shortest decimals.
    if rows.dtype.kind in "biuf" and np.isfinite(rows).all():
        return np.array([np.unique(column, return_inverse=True)[1] for column in rows.T]).T
    columns = []
    for column in exact(rows).T:
        # Integers compare faster than fractions, which only break their ties.
        keys = [((value.numerator << 64) // value.denominator, value) for value in column]
        place = {key: index for index, key in enumerate(sorted(set(keys)))}
        columns.append([place[key] for key in keys])
    return np.array(columns, np.int64).T


def mask_of(labels: Array) -> int:
    return int.from_bytes(np.packbits(labels, bitorder="little").tobytes(), "little")


def labels_of(masks: Iterable[int], count: int) -> Array:
    """One row of 0s and 1s for each mask."""
    width = count // 8 + 1
    packed = np.frombuffer(b"".join(mask.to_bytes(width, "little") for mask in masks), np.uint8)
    bits = np.unpackbits(packed.reshape(-1, width), axis=1, count=count, bitorder="little")
    return bits.astype(np.int8)


def copies(points: Array) -> list[int]:
    """For each distinct point, in order of first appearance, the mask of the rows that hold it."""
    masks: dict[tuple[int, ...], int] = {}
    for index, point in enumerate(map(tuple, points.tolist())):
        masks[point] = masks.get(point, 0) | 1 << index
    return list(masks.values())


def first_rows(points: Array) -> list[int]:
    """The row at which each distinct point first appears."""
    first: dict[tuple[int, ...], int] = {}
    for index, point in enumerate(map(tuple, points.tolist())):
        first.setdefault(point, index)
    return list(first.values())
