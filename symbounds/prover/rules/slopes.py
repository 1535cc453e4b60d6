"""A value at one point and the sign of a derivative bound a function along a line."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import sympy

from symbounds.prover.atoms import jumps
from symbounds.prover.attempts import Unsupported
from symbounds.prover.calculus import End, derivative, limit_at_zero, roots
from symbounds.prover.forms import BASE, ONE, ZERO, Atom, Form, variable
from symbounds.prover.ranges import NEGATIVE, NONZERO, POSITIVE
from symbounds.prover.regions import Sign
from symbounds.prover.search import Goal, Move, Scope

_HALF = Fraction(1, 2)
_ROUND = [ZERO, ONE, ONE * _HALF, 2 * ONE, -ONE]


def interior(scope: Scope, name: str, ends: list[End]) -> Scope:
    """The name ranges over all reals strictly between the ends."""
    return scope.without(name, ends).where(*(end._replace(strict=True).fact(name) for end in ends))


def slope_on(line: Scope, form: Form, name: str) -> Form:
    """The derivative of a form that is shown to be defined all along the line."""
    if any(jumps(atom.head, len(atom.args)) and name in atom.names for atom in form.all_atoms):
        raise Unsupported
    if (form, name) not in line.slopes:
        defined = line.builder.rebuild(form, {}, frozenset([name]))
        line.slopes[form, name] = derivative(defined, name, line.builder)
    return line.slopes[form, name]


def anchors(scope: Scope, sign: Sign) -> Iterator[Move]:
    for name in sorted(sign.form.names, key=lambda name: (_weight(sign.form, name), name)):
        for form, preface, mentions in _variants(scope, sign.form, name):
            with suppress(Unsupported):
                for move in _along(scope, Sign(form, sign.strict), name):
                    yield Move(
                        preface + move.reason, mentions + move.mentions, move.goals, move.cost
                    )


def _weight(form: Form, name: str) -> int:
    return sum(name in atom.names for atom in form.all_atoms)


def _variants(scope: Scope, form: Form, name: str) -> Iterator[tuple[Form, str, tuple[Form, ...]]]:
    """The form, and quotients of it whose derivatives lose a logarithm, a root or a power."""
    yield form, "", ()
    divisors = []
    for atom in form.atoms:
        powers = form.by_power(atom)
        if name in atom.names and len(powers) > 1:
            top = max(powers)
            if atom.is_name or atom.head in (sympy.exp, BASE):
                divisors.append(Form({((atom, top),): 1}))
            elif name in powers[top].names:
                divisors.insert(0, powers[top])
    if _weight(form, name) == 1:
        return
    for divisor in dict.fromkeys(divisors):
        with suppress(Unsupported):
            divisor = divisor if scope.allows(Sign(divisor)) else -divisor
            scope.builder.need(Sign(divisor, True))
            yield form * scope.builder.power(divisor, -1), "divided by {}, ", (divisor,)


def _along(scope: Scope, sign: Sign, name: str) -> Iterator[Move]:
    ends = scope.ends(name)
    line = interior(scope, name, ends)
    slope = slope_on(line, sign.form, name)
    seen = line.samples.signs(slope)
    for lower, against in ((True, NEGATIVE), (False, POSITIVE)):
        if not seen & against:
            starts: list[End | None] = [end for end in ends if end.lower == lower]
            for end in starts or [None]:
                with suppress(Unsupported):
                    yield from _from_end(scope, sign, name, end, lower)
    if seen == NONZERO or not slope.terms:
        others = [variable(other) for other in sorted(sign.form.names - {name})]
        middles = [(a.value + b.value) * _HALF for a in ends for b in ends if a.lower > b.lower]
        guesses = [*roots(slope, name, line.builder), *_ROUND, *others, *middles]
        for point in dict.fromkeys(guesses):
            with suppress(Unsupported):
                yield from _valley(scope, sign, name, slope, point)
        yield from _concave(scope, sign, name, line, slope)


def _value(scope: Scope, sign: Sign, name: str, end: End | None, lower: bool) -> Goal:
    """The goal at an end, or its limit at an open end or at infinity."""
    ends = list(dict.fromkeys([*scope.ends(name), *([end] if end else [])]))
    rest = scope.without(name, ends)
    if rest.region.is_empty:
        return Goal(rest, sign)
    if end is not None:
        try:
            return Goal(
                rest, Sign(rest.builder.at(sign.form, name, end.value), sign.strict), (), "value"
            )
        except Unsupported:
            if not end.strict:
                raise
    t, inward = variable(name), 1 if lower else -1
    near = rest.where(Sign(t, True))
    place = {
        Atom.named(name): end.value + t * inward if end else near.builder.power(t, -1) * -inward
    }
    far = (other.fact(name) for other in ends if other.lower != lower)
    near = near.where(*(Sign(near.builder.rebuild(f.form, place, frozenset())) for f in far))
    moved = near.builder.rebuild(sign.form, place, frozenset())
    return Goal(rest, Sign(limit_at_zero(moved, name, rest.builder), sign.strict), (), "limit")


def _slope(scope: Scope, form: Form, name: str, end: End | None, lower: bool) -> Goal:
    """The goal that the form rises from the end to any point of the scope."""
    ends = [other for other in scope.ends(name) if other.lower != lower]
    if end is not None:
        side = 1 if lower else -1
        looser = (
            other
            for other in scope.ends(name)
            if other.lower == lower and scope.region.evident(Sign((end.value - other.value) * side))
        )
        ends = list(dict.fromkeys([end, *looser, *ends]))
    line = interior(scope, name, ends)
    slope = ONE if line.region.is_empty else slope_on(line, form, name)
    case = (end._replace(strict=True).fact(name),) if end else ()
    return Goal(line, Sign(slope if lower else -slope), case, "slope")


def _from_end(scope: Scope, sign: Sign, name: str, end: End | None, lower: bool) -> Iterator[Move]:
    value = _value(scope, sign, name, end, lower)
    if not value.scope.allows(value.sign):
        return
    slope = _slope(scope, sign.form, name, end, lower)
    where = "{}" if end else "-infinity" if lower else "infinity"
    reason = (
        f"the gap {'rises' if lower else 'falls'} with {{}} {'from' if lower else 'up to'} {where}"
    )
    mentions = (variable(name), *([end.value] if end else []))
    yield Move(reason, mentions, (value, slope))
    if sign.strict and (end is None or end.strict):
        weak, steep = Sign(value.sign.form), Sign(slope.sign.form, True)
        yield Move(reason, mentions, (value._replace(sign=weak), slope._replace(sign=steep)))


def _valley(scope: Scope, sign: Sign, name: str, slope: Form, point: Form) -> Iterator[Move]:
    rest = scope.without(name, scope.ends(name))
    gap = variable(name) - point
    if not scope.allows(Sign(slope * gap)):
        return
    point = rest.builder.rebuild(point, {}, point.names)
    for end in scope.ends(name):
        inside = Sign((point - end.value) * (1 if end.lower else -1))
        if not rest.allows(inside):
            cases = (
                scope.case(sign, inside._replace(strict=True)),
                scope.case(sign, Sign(-inside.form)),
            )
            if rest.samples.signs(inside.form) == NONZERO:
                yield Move("by cases", (), cases, cost=1)
            return
    value = Goal(rest, Sign(rest.builder.at(sign.form, name, point), sign.strict), (), "value")
    if rest.allows(value.sign):
        sides = (_slope(scope, sign.form, name, End(point, side), side) for side in (False, True))
        reason = "the gap is least at {} = {}"
        yield Move(reason, (variable(name), point), (value, *sides))


def _concave(scope: Scope, sign: Sign, name: str, line: Scope, slope: Form) -> Iterator[Move]:
    ends = scope.ends(name)
    for lower in (end for end in ends if end.lower):
        for upper in (end for end in ends if not end.lower):
            line = interior(scope, name, [lower, upper])
            curvature = slope_on(line, slope_on(line, sign.form, name), name)
            bend = Goal(line, Sign(-curvature), (), "second derivative")
            if line.allows(bend.sign):
                values = (_value(scope, sign, name, end, end.lower) for end in (lower, upper))
                reason = "the gap is concave in {} from {} to {}"
                yield Move(reason, (variable(name), lower.value, upper.value), (*values, bend))
