"""Derivatives, limits and roots of forms."""

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import sympy

from symbounds.expr.function import find_record
from symbounds.prover.atoms import jumps
from symbounds.prover.attempts import Unsupported
from symbounds.prover.building import Builder, form_of, sign_of
from symbounds.prover.factoring import factor
from symbounds.prover.forms import (
    BASE,
    ONE,
    ZERO,
    Atom,
    Form,
    Monomial,
    merge,
    product,
    term,
    total,
    variable,
)
from symbounds.prover.regions import Sign


def derivative(form: Form, name: str, builder: Builder) -> Form:
    """The derivative, shown to exist wherever the form is defined on the builder's region."""
    slopes: dict[Atom, Form] = {Atom.named(name): ONE}

    def of_atom(atom: Atom) -> Form:
        if atom not in slopes:
            slopes[atom] = total(
                _partial(atom, place, builder) * of_form(argument)
                for place, argument in enumerate(atom.args)
                if name in argument.names
            )
        return slopes[atom]

    def of_form(part: Form) -> Form:
        terms = []
        for monomial, c in part.terms.items():
            for atom, e in monomial:
                if name not in atom.names:
                    continue
                if 0 < e < 1 and atom.head is not sympy.exp:
                    builder.need(Sign(atom.args[0] if atom.head is BASE else Form.of(atom), True))
                terms.append(term(merge(monomial, ((atom, -1),)), c * e) * of_atom(atom))
        return total(terms)

    return of_form(form)


def _partial(atom: Atom, place: int, builder: Builder) -> Form:
    head, x, value = atom.head, atom.args[place], Form.of(atom)
    if head is BASE:
        return ONE
    if head is sympy.exp:
        return value
    if head is sympy.log:
        return builder.power(x, -1)

    if head in (sympy.loggamma, sympy.polygamma):
        return builder.call(sympy.polygamma, atom.args[0] + 1 if place else ZERO, x)
    record = find_record(head, len(atom.args))
    if record is None or record.jumps or (known := record.derivatives[place]) is None:
        raise Unsupported
    values = record.values_of(atom.args)
    builder.need(*(sign_of(need, builder.trusting, values) for need in known.where))
    return form_of(known.value, builder.trusting, values)


def limit_at_zero(form: Form, name: str, builder: Builder) -> Form:
    """The finite limit as the name falls to 0, on a region that does not mention the name."""
    return total(_limit(monomial, name, builder) * c for monomial, c in form.terms.items())


def _limit(monomial: Monomial, name: str, builder: Builder) -> Form:
    """A product of t**a, log(t)**b, exponentials of their multiples, and convergent factors."""
    t = Atom.named(name)
    log_t = Atom.call(sympy.log, variable(name))
    order, logs, explosive, factors = ZERO, dict(monomial).get(log_t, 0), ZERO, []
    for atom, e in monomial:
        inner = atom.args[0] * e if atom.head is sympy.exp else ZERO
        powers = inner.by_power(t)
        if name not in atom.names:
            factors.append(term(((atom, e),)))
        elif atom == t:
            order += e
        elif (rate := inner.by_power(log_t).get(1)) and name not in rate.names:
            order += rate
        elif any(k < 0 and name not in rate.names for k, rate in powers.items()):
            explosive += inner
        elif atom != log_t:
            args = [limit_at_zero(argument, name, builder) for argument in atom.args]
            if jumps(atom.head, len(atom.args)):
                raise Unsupported
            value = args[0] if atom.head is BASE else builder.checked_call(atom.head, *args)
            factors.append(builder.checked_power(value, e))
    if explosive.terms:
        builder.need(Sign(-min(explosive.by_power(t).items())[1], True))
    elif order.terms:
        builder.need(Sign(order, True))
    elif logs > 0:
        raise Unsupported
    return ZERO if explosive.terms or order.terms or logs else product(factors)


class End(NamedTuple):
    """``name >= value`` if it is a lower end, else ``name <= value``."""

    value: Form
    lower: bool
    strict: bool = False

    def fact(self, name: str) -> Sign:
        gap = variable(name) - self.value
        return Sign(gap if self.lower else -gap, self.strict)


def ends_from(fact: Sign, name: str, builder: Builder) -> list[End]:
    """Ends for the name that follow from a fact in which it can be isolated."""
    inside = [atom for atom in fact.form.atoms if name in atom.names]
    powers = fact.form.by_power(inside[0]) if len(inside) == 1 else {}
    intercept = powers.pop(0, ZERO)
    if len(powers) != 1:
        return []
    atom, ((e, slope),) = inside[0], powers.items()
    lower = builder.region.evident(Sign(slope, True))
    if not (lower or builder.region.evident(Sign(-slope, True))):
        return []
    level = -intercept * builder.power(slope, -1)
    inner = atom.args[0] if atom.head is BASE else Form.of(atom)
    two_sided = False
    if e != 1:
        signed = e.denominator == 1 and not builder.region.evident(Sign(inner))
        two_sided = signed and e > 0 and e % 2 == 0 and not lower
        # A power that is at most the level makes the level's root real.
        rooted = (e > 0 and not lower) or builder.region.evident(Sign(level, e < 0))
        if (signed and not two_sided) or not rooted:
            return []
        level, lower = builder.power(level, 1 / Fraction(e)), lower == (e > 0)
    if two_sided or (atom.head is sympy.Abs and not lower):
        inner = inner if two_sided else atom.args[0]
        halves = (Sign(level - inner, fact.strict), Sign(level + inner, fact.strict))
        return [end for half in halves for end in ends_from(half, name, builder)]
    if atom.is_name:
        return [End(level, lower, fact.strict)]
    if atom.head is sympy.log:
        level = builder.exp(level)
    elif atom.head is sympy.exp and (not lower or builder.region.evident(Sign(level, True))):
        level = builder.log(level)
    elif atom.head is not BASE:
        return []
    gap = atom.args[0] - level
    return ends_from(Sign(gap if lower else -gap, fact.strict), name, builder)


def roots(form: Form, name: str, builder: Builder) -> list[Form]:
    """Values of the name at which some factor of the form vanishes. They are only guesses."""
    found = []
    for part, e in factor(form)[1]:
        if e < 0 or name not in part.names:
            continue
        large = Form({monomial: c for monomial, c in part.terms.items() if c > 0})
        sides = (large, large - part)
        if len(part.terms) == 2 and all(builder.region.evident(Sign(s, True)) for s in sides):
            logs = builder.log(sides[0]) - builder.log(sides[1])
        else:
            logs = ZERO
        for side in (part, -part, logs):
            with suppress(Unsupported):
                found += [end.value for end in ends_from(Sign(side), name, builder)]
    return list(dict.fromkeys(found))
