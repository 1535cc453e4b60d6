"""Judges an answer against the meaning of the bound, by the rules of docs/solving.md."""

import random
from fractions import Fraction
from itertools import pairwise

from tests.fuzz import trees
from tests.fuzz.meaning import FAILS, HOLDS, OUTSIDE, UNSURE, rounded

RIGHT, REFUSED = "right", "refused"
ORDINARY, WRONG, UNSAFE = "refused though ordinary", "wrong", "unsafe"
CRASHED, OVER_TIME = "crashed", "over time"
FAULTS = (ORDINARY, WRONG, UNSAFE, CRASHED, OVER_TIME)
STEP = Fraction(2, 10**9)  # Twice the relative error that an array may have.


def _scales(per_decade):
    near = [10 ** (k / per_decade) for k in range(-4 * per_decade, 7 * per_decade)]
    far = [10.0**k for k in (-300, -60, -20, -12, -9, -6, 7, 9, 12, 20, 60, 300)]
    return sorted(map(rounded, near + far))


COARSE, FINE = _scales(1), _scales(12)


class Line:
    """A bound with every name fixed but one."""

    def __init__(self, meaning, name, point):
        self.meaning, self.name, self.point = meaning, name, point
        self.domain = meaning.domains[name]

    def state(self, x):
        return self.meaning.state(self.point | {self.name: x})

    def grid(self, scales):
        low, high = self.domain.low, self.domain.high
        if self.domain.whole:
            return sorted({low + trees.floor(x) for x in scales} | {Fraction(low + 2)})
        return [low + ((high - low) * x / (1 + x) if high else x) for x in scales]

    def plain_edge(self):
        """True if it fails and then holds, False for the reverse, None if it is not so plain."""
        for scales in (COARSE, FINE):
            seen = [(x, s) for x in self.grid(scales) if (s := self.state(x)) != UNSURE]
            changes = [(a, b) for a, b in pairwise(seen) if a[1] != b[1]]
            edges = [(a, b) for a, b in changes if OUTSIDE not in (a[1], b[1])]
            gaps = [b for _, b in changes if b[1] != OUTSIDE]
            # Entering the region in which it applies, anywhere but at the start, leaves a gap.
            if len(edges) != 1 or len(gaps) > 1 + (seen[0][1] == OUTSIDE):
                return None
        (below, _), (above, state) = edges[0]
        return state == HOLDS if below >= 1e-9 and above <= 1e12 else None

    def refusal(self):
        at_least = self.plain_edge()
        if at_least is None or self.meaning.loose:
            return REFUSED, ""
        if self.name == "epsilon" and not at_least:  # A larger epsilon must be the safe side.
            return REFUSED, ""
        if self.name == "N" and not (at_least or self.meaning.guarantee):
            # An early window of sizes is no answer, unless the condition is monotone.
            return (ORDINARY, "it is monotone") if self._is_monotone() else (REFUSED, "")
        return ORDINARY, f"it holds {'from' if at_least else 'up to'} a single edge"

    def _is_monotone(self):
        return len(self.meaning.trends(self.name, random.Random(0))) == 1

    def answer(self, value, at_least, *, tight=True, warned=False):
        """Judge ``name >= value`` or ``name <= value``; ``warned`` of failures further on."""
        loose, sign = self.meaning.loose, 1 if at_least else -1
        said = f"{self.name} {'>=' if at_least else '<='} {trees.mp.nstr(trees.inexact(value), 17)}"
        inside = value in self.domain
        if self.domain.whole and not inside and self.name != self.meaning.target:
            return WRONG, f"{said} is outside the domain"
        # Past the end of its domain an answer is vacuous, and claims nothing of that point.
        state = self.state(value) if inside or self.name == self.meaning.target else UNSURE
        if state == FAILS or (state == OUTSIDE and not loose):
            return UNSAFE, f"{said}, but there the state is: {state}"
        step = 1 if self.domain.whole and abs(value) < 2**53 else abs(value) * STEP or STEP**3
        past = value - sign * step
        tight = tight and abs(value) < 1e308  # An array holds nothing larger.
        if tight and not loose and past in self.domain and self.state(past) == HOLDS:
            return WRONG, f"{said} is not tight: it holds one step past that"
        further = [value + sign * step * k for k in (1, 2, 3, 10**6, 10**8)]
        for x in [] if warned else further + self.grid(COARSE):
            claimed = x in self.domain and (x - value) * sign > 0
            if claimed and self.state(x) == FAILS:
                return UNSAFE, f"{said}, but it fails at {float(x):.17g}"
        return RIGHT, ""


def judge_holds(meaning, point, answer, array=False):
    state = meaning.state(point)
    if answer and (state == FAILS or (state == OUTSIDE and not meaning.loose)):
        return UNSAFE, f"True, but the state is: {state}"
    if not answer and not meaning.loose and (state == HOLDS or (state == OUTSIDE and not array)):
        return WRONG, f"False, but the state is: {state}"
    return RIGHT, ""


def counterexample(claim, rng):
    """A point at which a claim is false or has no value, if one of 60 is."""
    for _ in range(60):
        point = {name: domain.draw(rng) for name, domain in claim.domains.items()}
        if claim.state(point) in (FAILS, OUTSIDE):
            return point
    return None
