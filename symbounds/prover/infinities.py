"""``kl(q, p)`` may be infinite where p is 0 or 1. Forms are finite, so those edges go apart."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import prod

import sympy

from symbounds.budget import spend
from symbounds.expr.function import definedness
from symbounds.expr.inequality import Inequality, at_least, at_most
from symbounds.expr.trees import rewrite, unevaluated
from symbounds.functions import kl
from symbounds.notation.write.text import text
from symbounds.prover.attempts import Unsupported
from symbounds.prover.facts import Facts

#: The words for a case, the claim in it, and its facts.
Case = tuple[str, Inequality, Facts]


def finite_cases(claim: Inequality, facts: Facts) -> Iterator[Case]:
    """Cases that together imply the claim, in each of which every kl is finite."""
    parts = (claim, *facts.inequalities)
    calls = (call for part in parts for side in (part.small, part.large) for call in side.atoms(kl))
    for call in sorted(calls, key=sympy.default_sort_key):
        p = call.args[1]
        inside = at_least(p, 0, strict=True), at_most(p, 1, strict=True)
        edges = [
            i for i in (0, 1) if inside[i] not in facts.inequalities and not facts.shows(inside[i])
        ]
        if not edges:
            continue
        spend(2000)
        if _has(claim, call) and not all(map(facts.shows, definedness(call))):
            raise Unsupported
        facts = facts.plus(*definedness(call))
        cases = [(f"0 < {text(p)} < 1", claim, facts.plus(*inside))]
        cases += (case for edge in edges for case in _at_edge(call, edge, claim, facts))
        for words, inequality, known in cases:
            for more, inner, all_known in finite_cases(inequality, known):
                yield f" where {words}{more}", inner, all_known
        return
    yield "", claim, facts


def _at_edge(call: kl, edge: int, claim: Inequality, facts: Facts) -> Iterator[Case]:
    q, p = call.args
    outward, inward = (at_least, at_most) if edge else (at_most, at_least)
    facts = facts.plus(outward(p, edge))
    equal = tuple(
        _put(fact, call, sympy.S.Zero) for fact in facts.plus(outward(q, edge)).inequalities
    )
    words = f"{text(p)} = {edge} and {text(call)} is"
    yield f"{words} 0", _put(claim, call, sympy.S.Zero), replace(facts, inequalities=equal)
    if facts.shows(outward(q, edge)):
        return
    facts = facts.plus(inward(q, edge, True))
    if any(_explodes(fact.small, fact.large, call, facts) for fact in facts.inequalities):
        return
    for side in (claim.small, claim.large):
        _limit(side, call, facts)
    # What holds for all large values holds in the limit, but perhaps only weakly.
    if claim.strict and _has(claim, call) and not _explodes(claim.large, claim.small, call, facts):
        raise Unsupported
    taken = claim.names.union(*(fact.names for fact in facts.inequalities))
    large = next(
        K for K in sympy.numbered_symbols("K", start=1, positive=True) if K.name not in taken
    )
    others = tuple(fact for fact in facts.inequalities if not _has(fact, call))
    known = Facts(others, facts.whole).plus(at_least(large, 10**6))
    yield f"{words} infinite, the limit of {large}", _put(claim, call, large), known


def _explodes(side: sympy.Expr, other: sympy.Expr, call: kl, facts: Facts) -> bool:
    """Whether the side is infinite with the call, while the other stays finite."""
    with suppress(Unsupported):
        return not other.has(kl) and _limit(side, call, facts) == 1
    return False


def _limit(expr: sympy.Expr, call: kl, facts: Facts) -> int:
    """1 or -1 if the expression is infinite with the call, 0 if it is finite.

    Unsupported where the value is not the limit, as at a jump, or there is none, as in 0*infinity.
    """
    if expr == call or not expr.has(call):
        return int(expr == call)
    limits = [_limit(argument, call, facts) for argument in expr.args]
    head, first = expr.func, limits[0]
    if head in (sympy.Min, sympy.Max):
        return min(limits) if head is sympy.Min else max(limits)
    if head is sympy.Add and not {1, -1} <= set(limits):
        return min(limits) or max(limits)
    if head is sympy.Mul:
        signs = (limit or _sign(part, facts) for limit, part in zip(limits, expr.args, strict=True))
        return prod(signs) if any(limits) else 0
    if head is sympy.exp or (head is sympy.log and first == 1):
        return max(first, 0)
    if head is sympy.Pow and expr.exp.is_Rational and (first == 1 or (not first and expr.exp > 0)):
        return first if expr.exp > 0 else 0
    if head is sympy.Pow and not first and limits[1] and _sign(expr.base, facts) == 1:
        return max(limits[1] * _sign(expr.base - 1, facts), 0)
    if head is sympy.Abs:
        return abs(first)
    raise Unsupported


def _has(inequality: Inequality, call: kl) -> bool:
    return bool(inequality.small.has(call) or inequality.large.has(call))


def _put(inequality: Inequality, call: kl, value: sympy.Expr) -> Inequality:
    return inequality.map(lambda side: rewrite(side, {call: value}.get, unevaluated))


def _sign(expr: sympy.Expr, facts: Facts) -> int:
    if (side := facts.sign(expr, strict=True)) is None:
        raise Unsupported
    return side
