"""Bring several occurrences of the unknown together: linear, quadratic and Lambert forms."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import sympy
from sympy import Add, Expr, Mul, S

from symbounds.algebra.build import (
    exponential,
    logarithm,
    product,
    quotient,
    raised,
    split,
    without_denominators,
)
from symbounds.algebra.goals import Goal, NoClosedForm
from symbounds.algebra.power_log_terms import Reader, kernels
from symbounds.algebra.simplification import collect_logs, distributed
from symbounds.expr.powers import base_and_exponent
from symbounds.expr.products import product as multiplied
from symbounds.expr.trees import has_minus

_MOST_OCCURRENCES = 32


def collect(goal: Goal) -> Iterator[list[Goal]]:
    """For each rule that applies, its goals in rising order of what is left."""
    if (
        sum(node == goal.unknown for node in sympy.preorder_traversal(goal.expr))
        > _MOST_OCCURRENCES
    ):
        return
    for rule in _rules(goal):
        try:
            edges = rule(replace(goal))
        except NoClosedForm:
            continue
        yield edges


def _rules(goal: Goal) -> Iterator[Callable[[Goal], list[Goal]]]:
    """Those that give the plainer forms come first."""
    yield _take_logs
    yield partial(_by_kernel, goal.unknown)
    yield partial(_clear_denominator, Add)
    yield _merge_logs
    yield _remove_root
    for kernel in kernels(goal.expr, goal.unknown):
        yield partial(_by_kernel, kernel)
    yield partial(_clear_denominator, Expr)


def _by_kernel(kernel: Expr, goal: Goal) -> list[Goal]:
    terms = Reader(goal, kernel).terms(goal.expr - goal.bound)
    plain = {p: coefficient for (p, q), coefficient in terms.items() if q == 0}
    logs = [(p, coefficient) for (p, q), coefficient in terms.items() if q == 1]
    if len(plain) == len(terms):
        return _polynomial(goal, kernel, plain)
    if len(logs) != 1 or len(plain) + 1 != len(terms):
        raise NoClosedForm
    [(shared, b)] = logs
    c = plain.pop(shared, S.Zero)
    if len(plain) > 1:
        raise NoClosedForm
    goal.require(kernel, strict=True)
    if not plain:
        return [goal.divided(sympy.log(kernel), b, -c)]
    [(p, a)] = plain.items()
    return _lambert(goal, kernel, p - shared, a, b, c)


def _polynomial(goal: Goal, kernel: Expr, terms: dict[Expr, Expr]) -> list[Goal]:
    """Two powers of the kernel, or three whose exponents are evenly spaced."""
    exponents = sorted(terms, key=lambda p: p.as_coeff_Mul()[0] if p != 0 else 0)
    if len(exponents) not in (2, 3):
        raise NoClosedForm
    lowest, step = exponents[0], exponents[1] - exponents[0]
    if len(exponents) == 3 and exponents[2] - exponents[1] != step:
        raise NoClosedForm
    if not (lowest.is_Integer and step.is_Integer):
        goal.require(kernel)
    if lowest != 0 and goal.sign(raised(kernel, lowest)) < 0:
        goal.at_least = not goal.at_least
    unit = raised(kernel, step)
    coefficients = [terms[p] for p in reversed(exponents)]
    if len(exponents) == 2:
        return [goal.divided(unit, coefficients[0], -coefficients[1])]
    return _quadratic(goal, unit, *without_denominators(coefficients))


def _quadratic(goal: Goal, u: Expr, a: Expr, b: Expr, c: Expr) -> list[Goal]:
    """``a*u**2 + b*u + c`` against 0."""
    if goal.sign(a) < 0:
        a, b, c, goal.at_least = -a, -b, -c, not goal.at_least
    scale = (b / 2).as_content_primitive()[0].q
    a, half, c = a * scale, b * scale / 2, c * scale
    discriminant = product(half, half) - a * c
    root = sympy.sqrt(discriminant)
    # Of the two ways to write a root, take the one in which nothing cancels.
    adds = goal.facts.shows_positive(half, strict=True) or (
        goal.facts.shows_positive(half) and goal.facts.shows_positive(-c, strict=True)
    )
    high = quotient(-c, half + root) if adds else quotient(root - half, a)
    low = (
        quotient(c, root - half)
        if goal.facts.shows_positive(-half, strict=True)
        else quotient(-half - root, a)
    )
    if goal.facts.shows_positive(-c):
        goal.know(discriminant)
        if goal.facts.shows_positive(u, strict=True):
            goal.know(high)
            return [goal.to(u, high)]
    goal.require(discriminant)
    return goal.edges(u, low, high, a * u + half)


def _lambert(goal: Goal, kernel: Expr, p: Expr, a: Expr, b: Expr, c: Expr) -> list[Goal]:
    """``a*kernel**p + b*log(kernel) + c`` against 0.

    With u = kernel**p and s = b/(a*p), it is 0 where (u/s)*exp(u/s) = exp(-c*p/b)/s.
    """
    sign = goal.sign(a)
    if sign < 0:
        goal.at_least = not goal.at_least
    rises = goal.sign(b) * goal.sign(p) == sign
    u, scale = raised(kernel, p), quotient(b, a * p)
    shift = collect_logs(Add(*(term * p / b for term in distributed(c))))
    apart = [term for term in Add.make_args(shift) if term.is_number or term.has(sympy.log)]
    powers = (exponential(-part) for part in (*apart, shift - Add(*apart)))
    argument = quotient(Mul(*powers), scale)
    principal = product(scale, sympy.LambertW(argument, evaluate=False))
    if rises:
        return [goal.to(u, principal)]
    lower = product(scale, sympy.LambertW(argument, S.NegativeOne, evaluate=False))
    # Between the two roots lie both exp(1 - shift), where they would meet, and the turning point.
    edges = goal.edges(u, principal, lower, collect_logs(logarithm(u) + shift - 1), u + scale)
    for edge in edges:
        edge.require(1 + product(S.Exp1, argument))
    return edges


def _take_logs(goal: Goal) -> list[Goal]:
    """A product with the unknown in an exponent."""
    powers = [base_and_exponent(factor) for factor in Mul.make_args(goal.expr)]
    if not any(exponent.has(goal.unknown) for _, exponent in powers):
        raise NoClosedForm
    for base, _ in powers:
        goal.require(base, strict=True)
    goal.require(goal.bound, strict=True)
    logs = (exponent * sympy.log(base) for base, exponent in powers)
    return [goal.to(Add(*logs), logarithm(goal.bound, goal.facts))]


def _merge_logs(goal: Goal) -> list[Goal]:
    if not all(term.has(sympy.log) for term in Add.make_args(goal.expr)) or not goal.expr.is_Add:
        raise NoClosedForm
    merged = collect_logs(goal.expr)
    if merged.is_Add:
        raise NoClosedForm
    return [goal.to(merged, goal.bound)]


def _remove_root(goal: Goal) -> list[Goal]:
    """Set a term with a root of a sum, or a power of a logarithm, alone, and undo that power."""
    for term in Add.make_args(goal.expr):
        coefficient, factors = split(term, goal.unknown, Mul)
        powers = [base_and_exponent(factor) for factor in factors]
        if any(exponent.has(goal.unknown) for _, exponent in powers):
            continue
        for base, exponent in powers:
            is_root = not exponent.is_Integer and base != goal.unknown
            if is_root or (isinstance(base, sympy.log) and abs(exponent) != 1):
                undo = 1 / (-exponent if has_minus(exponent) else exponent)
                others = Add(*(part for part in Add.make_args(goal.expr) if part != term))
                alone = goal.divided(multiplied(*factors), coefficient, goal.bound - others)
                return [_both_raised(alone, powers, undo)]
    raise NoClosedForm


def _both_raised(goal: Goal, powers: list[tuple[Expr, Expr]], undo: Expr) -> Goal:
    other = goal.bound
    if goal.sign(undo) < 0 or (other.has(goal.unknown) and undo != 2):
        raise NoClosedForm
    for base, exponent in powers:
        if exponent.is_Integer:
            goal.require(base)
    goal.require(other)
    left = Mul(*(raised(base, exponent * undo) for base, exponent in powers))
    constant, moving = split(raised(other, undo), goal.unknown, Add)
    return goal.to(left - Add(*moving), constant)


def _clear_denominator(kind: type, goal: Goal) -> list[Goal]:
    terms = Add.make_args(goal.expr)
    for factor in (factor for term in terms for factor in Mul.make_args(term)):
        base, exponent = base_and_exponent(factor)
        if (
            exponent.is_Integer
            and exponent < 0
            and base.has(goal.unknown)
            and isinstance(base, kind)
        ):
            cleared = Add(*(term * base for term in (*terms, -goal.bound)))
            return [goal.to(cleared, S.Zero, flip=goal.sign(base) < 0)]
    raise NoClosedForm
