"""Ask the prover whether one bound is never looser than another."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import sympy

from symbounds.budget import time_limit
from symbounds.comparison.candidates import (
    Candidate,
    claim_name,
    differences,
    labelled,
    share_values,
)
from symbounds.errors import BoundError
from symbounds.expr.function import definedness
from symbounds.expr.inequality import Inequality
from symbounds.notation.read.formulas import assumption_list, read_all
from symbounds.notation.read.naming import Names
from symbounds.notation.write.text import text
from symbounds.prover.facts import Facts
from symbounds.prover.prover import decide
from symbounds.prover.verdict import Verdict
from symbounds.solving.edges import meet_requirements
from symbounds.solving.names import accepts, canonical, merged
from symbounds.solving.plan import Plan
from symbounds.solving.values import in_sympy


@dataclass(frozen=True)
class ClosedForm:
    """A bound's value, where its requirements on the other names and ``needs`` hold."""

    value: sympy.Expr
    needs: tuple[Inequality, ...]

    @staticmethod
    def of(plan: Plan) -> "ClosedForm | None":
        form = plan.closed_form
        if form is None or not form.exact or form.at_least != plan.prefers_large:
            return None
        at_value = (
            guard.substitute({plan.unknown: form.threshold}) for guard in plan.unknown_guards
        )
        needs = (*form.provided, *definedness(form.threshold), *at_value)
        return ClosedForm(form.threshold, unshown(needs, plan))


def unshown(parts: Iterable[Inequality], plan: Plan) -> tuple[Inequality, ...]:
    """The inequalities that the bound's domains and requirements do not already give."""
    known = Facts(
        tuple(fact for fact in plan.facts.inequalities if plan.unknown not in fact.names),
        plan.facts.whole,
    )
    return tuple(part for part in parts if not known.shows(part))


def has_one_edge(plan: Plan) -> bool:
    """The condition holds on the safe side of the bound's value, and only there."""
    return bool(plan.shape and not plan.shape.provided and plan.shape.rising == plan.prefers_large)


def pair(a: Any, b: Any, given: Mapping[str, Any], *asked: str) -> tuple[list[Candidate], str]:
    """Two contenders, and the name of the value in which they are compared."""
    bounds = labelled((a, b))
    if len(bounds) != 2:
        raise BoundError("Name two bounds; sb.compare and sb.plot take more.")
    claim = claim_name([one.statement for one in share_values(bounds, given, *asked)])
    try:
        both = share_values(bounds, given, claim, *asked)
    except BoundError:
        raise BoundError(
            f"The bounds are compared by their {claim}, so it takes no value; leave it out."
        ) from None
    for name in (*given, *asked):
        meant = {canonical(one.statement, name) for one in both if accepts(one.statement, name)}
        if len(meant) > 1:
            raise BoundError(
                f"{name} is {' in one and '.join(sorted(meant))} in the other; rename it with subs."
            )
    for one in both:
        if one.objection:
            raise BoundError(f"{one.label} does not apply. {one.objection}")
    return both, claim


@time_limit()
def dominates(
    a: Any, b: Any, assuming: Any = (), *, values: Mapping[Any, Any] | None = None, **given: Any
) -> Verdict:
    """Is a's value never above b's, wherever both apply? Of two lower bounds: never below?

    >>> import symbounds as sb
    >>> sb.dominates(sb.conjunction_occam, sb.conjunction).status
    'proved'

    Args:
        a: A bound, a catalogue name or a formula.
        b: The same.
        assuming: One inequality on their parameters, or several.
        values: Values by name, as a mapping.
        given: Values by name. The other parameters range over their domains.

    Returns:
        The prover's verdict, with the status "proved", "refuted" or "unknown".

    Raises:
        BoundError: If the two bound different parameters, or an assumption names neither's.
    """
    both, claim = pair(a, b, merged(values, given))
    verdict = verdict_on(both, claim, _assumptions(assuming, both))
    return replace(verdict, reason=" ".join([verdict.reason, *differences(both)]))


def verdict_on(
    both: list[Candidate], claim: str, assumed: list[Inequality], *varying: str
) -> Verdict:
    values = {name: value for one in both for name, value in one.values.items()}
    names = {*values, *varying}.union(*(one.statement.names for one in both))
    # One count of errors serves both, so that they speak of the same sample.
    aliases = (alias for one in both for alias in one.statement.scope.aliases if alias.is_two_way)
    shared = [
        a.name for a in aliases if {a.name, a.parameter} <= names and a.parameter not in values
    ]
    first, second = plans = [
        one.plan(claim, *{*varying, *shared}.difference(one.values)) for one in both
    ]
    for one, plan in zip(both, plans, strict=True):
        meet_requirements(plan, one.values)
    lower = not (first.prefers_large or second.prefers_large)
    wording = f"{both[0].label} is never {'below' if lower else 'above'} {both[1].label}"
    facts = [g for plan in plans for g in plan.guards if claim not in g.names]
    ours, theirs = ClosedForm.of(first), ClosedForm.of(second)
    guards: list[Inequality] = []
    if ours and theirs:
        facts += [*ours.needs, *theirs.needs]
        goal = Inequality(*((theirs.value, ours.value) if lower else (ours.value, theirs.value)))
    elif first.shape and has_one_edge(first) and first.prefers_large == second.prefers_large:
        # Whatever value the second bound allows, the first must allow too.
        at = {claim: theirs.value} if theirs else {}
        facts += theirs.needs if theirs else (*second.unknown_guards, second.frame.condition)
        for guard, holds_above in first.shape.guards:
            if holds_above == first.shape.rising:
                guards.append(guard.substitute(at))
            else:  # At or past the loose end of its range, the first bound is no looser.
                facts.append(replace(guard.substitute(at), strict=True))
        goal = first.frame.condition.substitute(at)
    else:
        reason = f"No closed form or single edge in {claim} was found; try sb.crossovers."
        return Verdict("unknown", wording, reason)
    known = goal.names.union(values, *(part.names for part in facts))
    if strangers := sorted(frozenset().union(*(part.names for part in assumed)) - known):
        raise BoundError(
            f"An assumption names {strangers[0]}, on which neither value depends; "
            f"use {', '.join(both[0].statement.scope.ordered(known))}."
        )
    free = both[0].statement.scope.ordered(known - values.keys())
    parameters = [
        (first if n in first.frame.condition.names else second).frame.parameter(n) for n in free
    ]
    numbers = in_sympy(values)
    stated = [part.substitute(numbers) for part in (*facts, *assumed)]
    verdict = decide(
        goal.substitute(numbers),
        Facts.about(parameters).plus(*stated),
        [guard.substitute(numbers) for guard in guards],
    )
    return replace(
        verdict,
        claim=f"{wording}: {verdict.claim}",
        assumptions=tuple(dict.fromkeys(text(part) for part in stated if part.names)),
        domains={own.name: str(own.domain) for own in parameters},
    )


def _assumptions(assuming: Any, both: list[Candidate]) -> list[Inequality]:
    first, second = (one.statement for one in both)
    scope = first.scope.having(map(second.parameter, set(second.names) - set(first.names)))
    names = Names(scope, {*first.names, *second.names}, (*second.letters, *first.letters))
    _, clauses = read_all(names, [], assumption_list(assuming))
    if not all(clause.links for clause in clauses):
        raise BoundError('An assumption compares nothing; write an inequality, such as "N >= 10".')
    if any(own.whole != scope.parameter(own.name).whole for own in names.scope.parameters):
        raise BoundError('A domain belongs to its bound; state it after "if" in the formula.')
    return [link for clause in clauses for link in clause.links]
