"""Points of a region, in floats. They tell the search what is not worth trying, and no more."""

from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np

from symbounds.budget import spend
from symbounds.prover.atoms import floats
from symbounds.prover.forms import Atom, Form
from symbounds.prover.ranges import NEGATIVE, NIL, NONZERO, POSITIVE, End
from symbounds.prover.regions import Region, Sign

_POINTS = 192
#: Each value is worked out twice, the second time with its sums disturbed, to see its error.
_NOISE = np.array([[0.0], [3e-15]])


def as_float(number: End) -> float:
    return float(number) if -1e308 < number < 1e308 else np.inf if number > 0 else -np.inf


@lru_cache(maxsize=256)
def _draws(name: str) -> tuple[Any, Any, Any]:
    """Distances from an end, shares of an interval, and signs."""
    random = np.random.default_rng(crc32(name.encode()))
    distances = np.exp(random.normal(size=_POINTS) * random.choice([0.7, 2, 4.5], _POINTS))
    distances = np.where(random.random(_POINTS) < 0.08, 0, distances.clip(1e-4, 1e7))
    distances[:2] = 0
    signs = random.choice([-1.0, 1.0], _POINTS)
    shares = distances / (1 + distances)
    return distances, np.where(signs > 0, shares, 1 - shares), signs


class Samples:
    def __init__(self, region: Region) -> None:
        self._region = region
        self._atoms: dict[Atom, Any] = {}
        self._signs: dict[Form, int] = {}
        self._inside = np.ones(_POINTS, bool)
        for fact in region.facts:
            value, error = self._estimate(fact.form)
            self._inside &= value > error if fact.strict else (value > error) | (value == 0)

    @property
    def is_empty(self) -> bool:
        return not self._inside.any()

    def _name(self, name: str) -> Any:
        span = self._region.span(name)
        lo, hi = as_float(span.lo), as_float(span.hi)
        distances, shares, signs = _draws(name)
        if np.isfinite(lo) and np.isfinite(hi):
            values = lo + (hi - lo) * shares
        elif np.isfinite(lo) or np.isfinite(hi):
            end, inward = (lo, 1) if np.isfinite(lo) else (hi, -1)
            values = end + inward * distances * max(1, abs(end))
        else:
            values = distances * signs
        return np.round(values) if name in self._region.whole else values

    def _atom(self, atom: Atom) -> Any:
        if atom not in self._atoms:
            arguments = (self._value(argument)[0] for argument in atom.args)
            value = self._name(atom.name) if atom.is_name else floats(atom.head, *arguments)
            self._atoms[atom] = value + np.zeros((2, _POINTS))
        return self._atoms[atom]

    def _value(self, form: Form) -> tuple[Any, Any]:
        """The values, and the sum of the sizes of their terms."""
        total, size = np.zeros((2, 2, _POINTS))
        for monomial, c in form.terms.items():
            spend(1 + len(monomial))
            part: Any = as_float(c)
            for atom, e in monomial:
                part = part * (self._atom(atom) if e == 1 else self._atom(atom) ** as_float(e))
            total += part
            size += np.abs(part)
        return total + _NOISE * size, size[0]

    def _estimate(self, form: Form) -> tuple[Any, Any]:
        with np.errstate(all="ignore"):
            (value, disturbed), size = self._value(form)
            return value, 50 * np.abs(value - disturbed) + 1e-11 * size + 1e-200

    def signs(self, form: Form) -> int:
        """The signs other than 0 that the form clearly takes."""
        return self._seen(form) & NONZERO

    def _seen(self, form: Form) -> int:
        if form not in self._signs:
            value, error = self._estimate(form)
            above, below = (((side > error) & self._inside).any() for side in (value, -value))
            # Rounding makes zeros too, but seldom at a tame point of an edge.
            ties, edge = (value == 0) & self._inside, np.zeros(_POINTS, bool)
            for name in form.names if ties.any() else ():
                distances = _draws(name)[0]
                ties &= (distances == 0) | (np.abs(np.log(distances + 1e-9)) < 1)
                edge |= distances == 0
            seen = ((POSITIVE, above), (NEGATIVE, below), (NIL, (ties & edge).any()))
            self._signs[form] = sum(sign for sign, is_seen in seen if is_seen)
        return self._signs[form]

    def allow(self, sign: Sign) -> bool:
        return not self._seen(sign.form) & (NEGATIVE | NIL * sign.strict)
