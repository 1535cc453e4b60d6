"""Rules that trade a function for a bound on it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import sympy

from symbounds.budget import Unsupported
from symbounds.functions.symbolic import binomial_cdf, binomial_sum, kl, kl_inverse
from symbounds.prover.atoms import STEPS, trend_of
from symbounds.prover.building import conditions
from symbounds.prover.forms import (
    BASE,
    ONE,
    ZERO,
    Atom,
    Form,
    Rational,
    bits,
    term,
    total,
    variable,
)
from symbounds.prover.regions import Sign
from symbounds.prover.rules.algebraic import log_groups, sum_of_logs
from symbounds.prover.search import Goal, Move, Scope

#: A bound on a part, whether it is a lower one, its side conditions, and its name.
_Estimate = tuple[Form, bool, list[Sign], str]


def substitutions(scope: Scope, sign: Sign) -> Iterator[Move]:
    """In ``coefficient*part + rest``, replace the part by a bound on it."""
    for coefficient, part, estimates in _parts(scope, sign.form):
        with suppress(Unsupported):
            for bound, lower, conditions_, source in estimates:
                side = 1 if lower else -1
                if not scope.allows(Sign(coefficient * side)):
                    continue
                goals = [scope.goal(sign.form + coefficient * (bound - part), sign.strict)]
                goals += [Goal(scope, s) for s in (Sign(coefficient * side), *conditions_)]
                yield Move(
                    f"use {{}} {'>=' if lower else '<='} {{}} ({source})", (part, bound), goals
                )


def _parts(scope: Scope, form: Form) -> Iterator[tuple[Form, Form, Iterator[_Estimate]]]:
    for atom in form.atoms:
        for e, coefficient in form.by_power(atom).items() if atom.names else ():
            if e:
                yield coefficient, term(((atom, e),)), _of_power(scope, form, atom, e)
    for coefficient, weights in log_groups(form):
        if len(weights) > 1:
            logs, argument = sum_of_logs(weights)
            yield coefficient, logs, _of_log(scope, argument)
    yield from _binomials(scope, form)
    products = ({pair for pair in m if pair[0].head is sympy.exp} for m in form.terms)
    for monomial in sorted({tuple(sorted(pairs)) for pairs in products if len(pairs) > 1}):
        having = Form({m: c for m, c in form.terms.items() if set(monomial) <= set(m)})
        part = term(monomial)
        exponent = total(atom.args[0] * e for atom, e in monomial)
        yield having * scope.builder.power(part, -1), part, _of_exp(scope, exponent)


def _binomials(scope: Scope, form: Form) -> Iterator[tuple[Form, Form, Iterator[_Estimate]]]:
    """The logarithm of a binomial coefficient stands as three log-gamma functions."""
    gammas = [atom for atom in form.atoms if atom.head is sympy.loggamma]
    for top, first, second in product(gammas, repeat=3):
        n, k = top.args[0] - 1, first.args[0] - 1
        if second.args[0] == n - k + 1 and scope.region.is_whole(k):
            part = Form.of(top) - Form.of(first) - Form.of(second)
            yield form.by_power(top).get(1, ZERO), part, _of_binomial(scope, n, k)


def _of_binomial(scope: Scope, n: Form, k: Form) -> Iterator[_Estimate]:
    log = scope.builder.log
    scope.builder.need(Sign(k - 1), Sign(n - k))
    for bound in (k * log(n), k * (log(n) - log(k) + 1), n * log(2 * ONE)):
        yield bound, False, [], "a bound on binomial coefficients"
    yield k * (log(n) - log(k)), True, [], "a bound on binomial coefficients"


def _of_tail(scope: Scope, atom: Atom) -> Iterator[_Estimate]:
    builder = scope.builder
    if atom.head is binomial_sum:
        n, d = atom.args
        yield builder.exp(n * builder.log(2 * ONE)), False, [], "all subsets"
        builder.need(Sign(n - 1), Sign(d, True))
        logs = builder.log(n), builder.log(n + 1), builder.log(n) - builder.log(d) + 1
        yield builder.exp(d * logs[0]) + 1, False, [], "a bound on binomial sums"
        yield builder.exp(d * logs[1]), False, [], "a bound on binomial sums"
        yield builder.exp(d * logs[2]), False, [Sign(n - d)], "a bound on binomial sums"
    elif atom.head is binomial_cdf and scope.region.is_whole(atom.args[1]):
        k, n, p = atom.args
        divergence = builder.checked_call(kl, builder.quotient(k, n), p)
        yield builder.exp(-n * divergence), False, [Sign(n * p - k)], "Chernoff's bound"


def _of_log(scope: Scope, argument: Form) -> Iterator[_Estimate]:
    yield argument - 1, False, [], "log(u) <= u - 1"
    yield 1 - scope.builder.power(argument, -1), True, [], "log(u) >= 1 - 1/u"


def _of_exp(scope: Scope, exponent: Form) -> Iterator[_Estimate]:
    yield exponent + 1, True, [], "exp(u) >= 1 + u"


def _of_power(scope: Scope, form: Form, atom: Atom, e: Rational) -> Iterator[_Estimate]:
    part = term(((atom, e),))
    values = scope.region.tight_range(part)
    for end, lower in ((values.lo, True), (values.hi, False)):
        if not isinstance(end, float) and not (atom.is_name and e == 1) and bits(end) < 200:
            yield Form.of(end), lower, [], "its range"
    if atom.head is sympy.exp:
        yield from _of_exp(scope, atom.args[0] * e)
    for fact in scope.region.facts:
        powers = fact.form.by_power(atom)
        if len(fact.form.atoms) > 1 and e in powers:
            for side in (1, -1):
                if scope.region.evident(Sign(powers[e] * side, True)):
                    level = (powers[e] * part - fact.form) * scope.builder.power(powers[e], -1)
                    yield level, side > 0, [], "assumed"
    if e != 1:
        return
    if atom.head is sympy.log:
        yield from _of_log(scope, atom.args[0])
    if atom.head in (sympy.Min, sympy.Max):
        yield from ((arg, atom.head is sympy.Max, [], "by definition") for arg in atom.args)
    for other in form.atoms:
        if other.head is atom.head and other != atom and atom.head not in (sympy.exp, BASE):
            yield from _by_monotonicity(atom, other)
    yield from _of_tail(scope, atom)


def _by_monotonicity(atom: Atom, other: Atom) -> Iterator[_Estimate]:
    if atom.is_name or len(atom.args) != len(other.args):
        return
    changes = [
        (i, a - b) for i, (a, b) in enumerate(zip(atom.args, other.args, strict=True)) if a != b
    ]
    numbers = [argument.rational for argument in atom.args]
    trends = [trend_of(atom.head, place, numbers) for place, _ in changes]
    for side in (1, -1):
        if all(trends):
            signs = [
                Sign(gap * (trend or 0) * side)
                for trend, (_, gap) in zip(trends, changes, strict=True)
            ]
            yield Form.of(other), side > 0, signs, "monotonicity"
        elif atom.head is kl and len(changes) == 1:
            # kl rises as its arguments move apart.
            place, gap = changes[0]
            apart = other.args[place] - other.args[1 - place]
            nearer = apart if side > 0 else apart + gap
            for way in (1, -1):
                signs = [Sign(nearer * way), Sign(gap * way * side)]
                yield Form.of(other), side > 0, signs, "monotonicity"


def _properties(scope: Scope, atom: Atom, t: Form) -> list[Sign]:
    """What a value of the function satisfies."""
    builder, x = scope.builder, atom.args[0]
    if atom.head in STEPS:
        gap = x - t if atom.head is sympy.floor else t - x
        return [Sign(gap), Sign(1 - gap, True)]
    if atom.head is sympy.LambertW:
        gap = t * builder.exp(t) - x
        return [Sign(gap), Sign(-gap), Sign(t + 1 if len(atom.args) == 1 else -t - 1)]
    below_one = Sign(1 - Form.of(atom), True)
    builder.need(below_one if scope.region.evident(below_one) else Sign(1 - x, True))
    builder.need(Sign(x + atom.args[1], True))
    gap = builder.call(kl, x, t) - atom.args[1]
    return [Sign(t - x), *conditions(kl, x, t), Sign(gap), Sign(-gap)]


def abstractions(scope: Scope, sign: Sign) -> Iterator[Move]:
    """Give a name to a rounded value or an inverse function, and keep its defining properties."""
    related = (fact.form for fact in scope.region.facts if fact.form.names & sign.form.names)
    for atom in (atom for form in (sign.form, *related) for atom in form.all_atoms):
        if atom.names and atom.head in (*STEPS, sympy.LambertW, kl_inverse):
            with suppress(Unsupported):
                named, name, form = scope.naming(atom, sign.form)
                goal = named.case(
                    Sign(form, sign.strict), *_properties(scope, atom, variable(name))
                )
                yield Move("write {} for {}", (variable(name), Form.of(atom)), [goal], cost=1)
                return


def inversions(scope: Scope, sign: Sign) -> Iterator[Move]:
    for atom in (atom for atom in sign.form.atoms if atom.head is kl_inverse):
        powers, (q, c) = sign.form.by_power(atom), atom.args
        if set(powers) == {0, 1} and not sign.strict and scope.shows(Sign(-powers[1], True)):
            level = -powers[0] * scope.builder.power(powers[1], -1)
            inside = (Sign(level, True), Sign(1 - level, True))
            far = Sign(scope.builder.call(kl, q, level) - c)
            goals = [scope.goal(level - q), scope.case(far, *inside, Sign(level - q))]
            if not scope.region.evident(inside[0]):
                goals.append(scope.case(Sign(-c), inside[0].opposite))
            yield Move("by the definition of {}", (Form.of(atom),), goals, cost=0)


def divergences(scope: Scope, sign: Sign) -> Iterator[Move]:
    """Keep only a quadratic lower bound of a kl that is hard to reach by its derivative."""
    forms = (sign.form, *(fact.form for fact in scope.region.facts))
    for atom in dict.fromkeys(a for form in forms for a in form.all_atoms if a.head is kl):
        if atom in sign.form.atoms and all(argument.atom for argument in atom.args):
            continue
        (q, p), builder = atom.args, scope.builder
        named, name, form = scope.naming(atom, sign.form)
        for scale in (2 * ONE, builder.power(2 * builder.call(sympy.Max, p, q), -1)):
            bound = (p - q) ** 2 * scale
            goal = named.case(Sign(form, sign.strict), Sign(variable(name) - bound))
            reason = "write {} for {}, with Pinsker's inequality or its refinement"
            yield Move(reason, (variable(name), Form.of(atom)), [goal], cost=1)


def definitions(scope: Scope, sign: Sign) -> Iterator[Move]:
    """Write kl out in logarithms."""
    for atom in (atom for atom in sign.form.all_atoms if atom.head is kl):
        q, p = atom.args
        parts = [(a, b) for a, b in ((q, p), (1 - q, 1 - p)) if not scope.region.evident(Sign(-a))]
        if all(scope.shows(Sign(a, True)) for a, _ in parts):
            value = total(a * (scope.builder.log(a) - scope.builder.log(b)) for a, b in parts)
            goal = scope.goal(
                scope.builder.rebuild(sign.form, {atom: value}, frozenset()), sign.strict
            )
            yield Move("write out {}", (Form.of(atom),), [goal], cost=1)
            return
