"""Undo the outermost operation, when the unknown stands in just one of its arguments."""

from collections.abc import Callable
from dataclasses import replace

import sympy
from sympy import Add, Expr, Mul

from symbounds.algebra.build import exponential, is_whole, logarithm, raised, split
from symbounds.algebra.goals import Goal
from symbounds.expr.function import record_of
from symbounds.expr.powers import base_and_exponent, held_power
from symbounds.expr.products import product as multiplied
from symbounds.expr.trees import has_minus


def invert(goal: Goal) -> list[Goal]:
    """One goal for each edge of the region, in rising order of what is left."""
    return _INVERSES.get(goal.expr.func, _by_record)(goal)


def _sum(goal: Goal) -> list[Goal]:
    constant, terms = split(goal.expr, goal.unknown, Add)
    return [goal.to(Add(*terms), goal.bound - constant)]


def _product(goal: Goal) -> list[Goal]:
    coefficient, factors = split(goal.expr, goal.unknown, Mul)
    rest = multiplied(*factors)
    base, exponent = base_and_exponent(rest)
    if has_minus(exponent) and not exponent.has(goal.unknown):
        # Crossing over divides by the bound, so the coefficient is free to be 0.
        divisor = raised(base, -exponent)
        crossed = goal.to(divisor, coefficient, flip=goal.sign(divisor) > 0)
        return [crossed.divided(divisor, goal.bound, coefficient)]
    return [goal.divided(rest, coefficient, goal.bound)]


def _power(goal: Goal) -> list[Goal]:
    base, exponent = base_and_exponent(goal.expr)
    if exponent.has(goal.unknown):
        goal.require(base, strict=True)
        goal.require(goal.bound, strict=True)
        return [goal.divided(exponent, logarithm(base), logarithm(goal.bound, goal.facts))]
    if has_minus(exponent):
        return _product(goal)
    if exponent.is_odd and goal.facts.shows_positive(-goal.bound):
        return [goal.to(base, -raised(-goal.bound, 1 / exponent))]
    falls = goal.sign(exponent) < 0
    goal.require(goal.bound, strict=falls)
    root = raised(goal.bound, 1 / exponent)
    if exponent.is_Integer and exponent.is_even:
        return goal.edges(base, -root, root, base)
    if not exponent.is_Number:
        goal.require(base)
    return [goal.to(base, root, falls)]


def _log(goal: Goal) -> list[Goal]:
    return [goal.to(goal.expr.args[0], exponential(goal.bound))]


def _abs(goal: Goal) -> list[Goal]:
    goal.require(goal.bound)
    return goal.edges(goal.expr.args[0], -goal.bound, goal.bound, goal.expr.args[0])


def _rounding(goal: Goal) -> list[Goal]:
    step = 1 if goal.at_least else -1
    limit: Expr = goal.bound
    if not is_whole(limit, goal.facts.whole):
        rounding = sympy.ceiling if goal.at_least != goal.strict else sympy.floor
        limit = rounding(limit, evaluate=bool(limit.is_Rational))
    if goal.strict:
        limit += step
    # floor(x) >= n is x >= n, but floor(x) <= n is x < n + 1.
    strict = isinstance(goal.expr, sympy.floor) != goal.at_least
    return [replace(goal.to(goal.expr.args[0], limit - step * int(strict)), strict=strict)]


def needs_every_argument(goal: Goal) -> bool:
    """Of a goal on a Min or a Max: whether all its arguments must meet the bound, or any one."""
    return isinstance(goal.expr, sympy.Min) == goal.at_least


def _extreme(goal: Goal) -> list[Goal]:
    """The other arguments must leave the decision to the one with the unknown."""
    [inner] = (argument for argument in goal.expr.args if argument.has(goal.unknown))
    sign = 1 if isinstance(goal.expr, sympy.Min) else -1
    for argument in goal.expr.args:
        if argument != inner:
            goal.require(sign * (argument - goal.bound), goal.strict == needs_every_argument(goal))
    return [goal.to(inner, goal.bound)]


def _by_record(goal: Goal) -> list[Goal]:
    """One branch of the inverse; or two, of a function that falls and then rises."""
    record, arguments = record_of(goal.expr), goal.expr.args
    place = next(place for place, part in enumerate(arguments) if part.has(goal.unknown))
    branches = record.inverse(goal.bound, *arguments)[place] if record.inverse else ()
    if len(branches) == 2 and record.monotone:
        side = record.monotone(*arguments)[place].rises
        edges = goal.edges(arguments[place], *(branch.argument for branch in branches), side)
    else:
        edges = [goal.to(arguments[place], each.argument, not each.rises) for each in branches]
    for edge in edges:
        branch = next(branch for branch in branches if branch.argument == edge.bound)
        for need in branch.needs:
            edge.require(need.margin, need.strict)
        edge.facts = edge.facts.plus(*branch.gives)
    return edges


_INVERSES: dict[type, Callable[[Goal], list[Goal]]] = {
    Add: _sum,
    Mul: _product,
    sympy.Pow: _power,
    sympy.exp: _power,
    held_power: _power,
    sympy.log: _log,
    sympy.Abs: _abs,
    sympy.floor: _rounding,
    sympy.ceiling: _rounding,
    sympy.Min: _extreme,
    sympy.Max: _extreme,
}
