"""Read arrays as people give them: masked, labelled, or of short floats."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbounds.errors import BoundError
from symbounds.numeric.error_bounds import EXACT_WHOLE
from symbounds.numeric.floats import count_entries

MAX_POINTS = 10**8
_PLAIN = {int, float, np.int64, np.float64}


def read_array(name: str, value: Any) -> NDArray[Any]:
    """Floats, integers or objects, with NaN for each masked entry."""
    if count_entries(value) > MAX_POINTS:
        raise BoundError(f"{name} has over {MAX_POINTS:,} entries; solve the grid in parts.")
    if isinstance(value, range) and max(abs(value.start), abs(value.stop)) < EXACT_WHOLE:
        return np.arange(value.start, value.stop, value.step)
    if np.ma.isMaskedArray(value):
        entries = read_array(name, value.data)
        is_long = entries.dtype.kind in "iu" and (abs(entries) >= EXACT_WHOLE).any()
        return np.where(value.mask, np.nan, entries.astype(object) if is_long else entries)
    if hasattr(value, "columns") and hasattr(value, "items"):
        return read_array(name, [column for _, column in value.items()]).T
    if isinstance(value, list | tuple) and not set(map(type, value)) <= _PLAIN:
        # NumPy would drop the masks of the parts, and lengthen their short floats.
        parts = (read_array(name, each) if _is_array(each) else each for each in value)
        value = [each.tolist() if isinstance(each, np.ndarray) else each for each in parts]
    try:
        array = np.asarray(value)
    except ValueError:
        raise BoundError(f"The rows of {name} differ in length; give a regular array.") from None
    # A list that mixes floats with long integers would lose their last digits.
    is_lossy = isinstance(value, Sequence) and array.dtype.kind == "f" and (array >= 2.0**53).any()
    if array.dtype.kind in "OU" or is_lossy:
        return np.asarray(value, dtype=object)
    if array.dtype.kind not in "iuf":
        raise BoundError(f"{name} is an array of {array.dtype}; give real numbers.")
    if array.dtype.kind == "f" and array.dtype.itemsize < 8:
        with np.printoptions(legacy=False):
            return array.astype(str).astype(np.float64)
    return array


def _is_array(value: object) -> bool:
    return isinstance(value, list | tuple | range) or hasattr(value, "__array__")


def _labels(value: Any) -> list[tuple[Any, list[Any]]]:
    """For each axis of an array of pandas or xarray, its name, if that counts, and its labels."""
    if hasattr(value, "dims") and hasattr(value, "get_index"):
        return [(axis, list(value.get_index(axis))) for axis in value.dims]
    return [(None, list(axis)) for axis in getattr(value, "axes", ())]


def refuse_unaligned(values: Mapping[str, object]) -> None:
    """Arrays are paired by position, so labelled ones must have their labels in one order."""
    labelled = [name for name, v in values.items() if hasattr(v, "axes") or hasattr(v, "dims")]
    seen: dict[int, tuple[str, object]] = {}
    for name in labelled if len(labelled) > 1 else ():
        for place, axis in enumerate(reversed(_labels(values[name]))):
            other, labels = seen.setdefault(place, (name, axis))
            if labels != axis:
                raise BoundError(
                    f"{other} and {name} have different labels, and would be paired by position; "
                    f"align them first, as in {name}.reindex_like({other})."
                )
