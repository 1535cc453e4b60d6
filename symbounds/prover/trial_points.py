"""Exact points that tend to meet the facts: each name lies between ends set by earlier ones."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, prod
from random import Random
from typing import Literal, NamedTuple

import sympy

from symbounds.budget import spend
from symbounds.errors import BoundError
from symbounds.numeric.probes import enclose
from symbounds.prover.calculus import End
from symbounds.prover.forms import BASE, Form, Rational, bits
from symbounds.prover.ranges import between
from symbounds.prover.search import Scope
from symbounds.prover.translation import expression

Point = dict[str, Fraction]

_SMALL = [Fraction(twelfths, 12) for twelfths in (0, 12, -12, 24, 6, -24, -6, 36, 3, 48, 4, 9, 120)]
_MOST_BITS = 7000


class Choice(NamedTuple):
    """A value; or a distance from an end, a share of the way between them, or an earlier name."""

    kind: Literal["value", "above", "below", "share", "tie"]
    amount: Fraction


Plan = dict[str, Choice]


def short(number: Fraction | float, digits: int) -> Fraction:
    """Rounded to this many significant digits, or one more."""
    number = Fraction(number)
    size = number.numerator.bit_length() - number.denominator.bit_length()
    return round(number, digits - 1 - floor((size - 1) * 0.30103))


class Placer:
    def __init__(self, scope: Scope, names: Iterable[str], numbers: Iterable[Fraction]) -> None:
        self.whole = scope.region.whole
        self._random = Random(0)
        self._special = _SMALL + [n * side for n in sorted(numbers) for side in (1, -1)]
        self._ends: list[tuple[str, list[End]]] = []
        # A name that depends on others is placed after them, and a whole number first.
        left = sorted(names, reverse=True)
        while left:
            name = max(left, key=lambda name: (_is_tied(scope, name), name not in self.whole))
            left.remove(name)
            # Log-gamma has no numeric form; points that overstep such an end are turned away later.
            usable = [end for end in scope.ends(name) if not _has_gamma(end.value)]
            self._ends.insert(0, (name, usable))
            scope = scope.without(name, scope.ends(name))
        self.names = [name for name, _ in self._ends]

    def plans(self, count: int, reach: int, farthest: int) -> Iterator[Plan]:
        """Round values, edges, ties and scales up to 10**reach; then a few at 10**farthest."""
        for value in _SMALL:
            yield dict.fromkeys(self.names, Choice("value", value))
        for i in range(count if self.names else 0):
            plain = self._random.choice((0.9, 0.6, 0.2)) if i > 30 else 1
            scale = self._random.choice((1, 1, 3, 3, 12, reach // 3, reach))
            yield {name: self._choice(plain, min(scale, reach)) for name in self.names}
        for size in (Fraction(10) ** farthest, Fraction(10) ** -farthest):
            for choice in (Choice("above", size), Choice("below", size)):
                yield dict.fromkeys(self.names, choice)

    def _choice(self, plain: float, reach: int) -> Choice:
        random = self._random
        if random.random() < plain:
            if random.random() < 0.6:
                return Choice("value", random.choice(self._special))
            return Choice(random.choice(("above", "below", "tie")), Fraction(random.random() < 0.3))
        size = Fraction(random.randint(10, 99), 30) * Fraction(10) ** random.randint(-reach, reach)
        size = short(size, 2)
        return random.choice(
            (
                Choice("value", size * random.choice((1, 1, -1))),
                Choice("above", size),
                Choice("below", size),
                Choice("share", Fraction(random.randint(1, 999), 1000)),
                Choice("tie", random.choice((1, -1)) * min(size, 1 / size)),
            )
        )

    def nudged(self, plan: Plan, step: float) -> Plan:
        """A nearby plan. Large steps change a scale by many orders."""
        random, changed = self._random, dict(plan)
        for name in random.sample(self.names, random.randint(1, len(self.names))):
            kind, amount = plan[name]
            ratio = Fraction(2 ** max(-200, min(200, random.gauss(0, step))))
            digits = 3 + bits(short(step, 1)) // 3
            changed[name] = Choice(kind, short(amount * ratio, digits) if amount else amount)
        return changed

    def place(self, plan: Plan) -> Point | None:
        spend(6 * len(plan) + 1)
        point: Point = {}
        for name, ends in self._ends:
            try:
                levels = [(_level(end, point), end) for end in ends]
            except (ArithmeticError, BoundError):
                return None
            lo = max(((at, end.strict) for at, end in levels if end.lower), default=None)
            hi = max(((-at, end.strict) for at, end in levels if not end.lower), default=None)
            point[name] = _between(
                plan[name], point, lo, hi and (-hi[0], hi[1]), name in self.whole
            )
            if bits(point[name]) > _MOST_BITS:
                return None
        return point


def _has_gamma(form: Form) -> bool:
    return any(atom.head is sympy.loggamma for atom in form.all_atoms)


def _is_tied(scope: Scope, name: str) -> tuple[bool, bool]:
    """Whether an equation fixes the name, and whether other names bound it."""
    ends = scope.ends(name)
    fixed = any(end._replace(lower=not end.lower) in ends for end in ends)
    return fixed, any(end.value.names for end in ends)


_Edge = tuple[Fraction, bool] | None


def _between(choice: Choice, point: Point, lo: _Edge, hi: _Edge, whole: bool) -> Fraction:
    kind, amount = choice
    room = min(hi[0] - lo[0], Fraction(1)) if lo and hi else Fraction(1)
    if kind == "tie":
        value = next(reversed(point.values()), Fraction(1)) * (1 + amount)
    elif kind == "share":
        value = (
            lo[0] + (hi[0] - lo[0]) * amount
            if lo and hi
            else 8 * amount - 4 + (lo or hi or (0,))[0]
        )
    elif kind == "above":
        value = lo[0] + amount if lo else -amount
    else:
        value = amount if kind == "value" else hi[0] - amount if hi else amount
    if whole:
        value = Fraction(round(value))
        if lo:
            value = max(value, Fraction(floor(lo[0]) + 1 if lo[1] else ceil(lo[0])))
        if hi:
            value = min(value, Fraction(ceil(hi[0]) - 1 if hi[1] else floor(hi[0])))
    elif lo and value <= lo[0]:
        return lo[0] + lo[1] * room / (2 + lo[0] - value)
    elif hi and value >= hi[0]:
        return hi[0] - hi[1] * room / (2 + value - hi[0])
    return value


def _level(end: End, point: Point) -> Fraction:
    """The end at a point: exact if that is easy, and otherwise a little inside."""
    if (exact := _rational(end.value, point)) is not None:
        return exact
    spend(20)
    ball = enclose(_tree(end.value), point)
    values = between(ball.lower(), ball.upper())
    if isinstance(values.lo, float) or isinstance(values.hi, float):
        raise ArithmeticError
    near = Fraction(values.lo).limit_denominator(1000)
    if values.lo <= near <= values.hi:
        return near
    level = short(Fraction(values.lo), 12)
    return short(level + abs(level) * (1 if end.lower else -1) / 10**10, 12)


@lru_cache(maxsize=256)
def _tree(form: Form) -> sympy.Expr:
    return expression(form)


def _rational(form: Form, point: Point) -> Fraction | None:
    total = Fraction(0)
    for monomial, c in form.terms.items():
        factors: list[Rational] = [c]
        for atom, e in monomial:
            inner = _rational(atom.args[0], point) if atom.head is BASE else None
            base = point[atom.name] if atom.is_name else inner
            if base is None or e not in range(-8, 9):
                return None
            factors.append(base ** int(e))
        total += prod(factors)
    return total
