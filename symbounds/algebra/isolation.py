"""Turn an inequality into ``name >= threshold`` or ``name <= threshold``.

Every step is an equivalence under signs that the facts show or the result states as provisos.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import sympy
from sympy import Expr

from symbounds.algebra.build import elementary, is_whole
from symbounds.algebra.collect import collect
from symbounds.algebra.goals import Goal, NoClosedForm
from symbounds.algebra.invert import invert, needs_every_argument
from symbounds.algebra.workspace import typically_negative, workspace
from symbounds.errors import BoundError
from symbounds.expr.function import definedness
from symbounds.expr.inequality import Inequality
from symbounds.expr.trees import AsItStands
from symbounds.prover.facts import Facts

#: Squaring and clearing denominators could otherwise go round for ever.
_MOST_COLLECTIONS = 12
#: The time that SymPy takes to raise a power doubles with each power inside it.
_MOST_NESTED_POWERS = 6


@dataclass(frozen=True)
class Isolated:
    """One edge of the region where a condition holds. Its claims need the facts and provisos."""

    threshold: Expr
    #: The condition reads name >= threshold; otherwise name <= threshold.
    at_least: bool
    #: The threshold itself is left out.
    strict: bool
    #: Conditions on the other names.
    provided: tuple[Inequality, ...]
    #: The condition holds everywhere on the threshold's side.
    sufficient: bool
    #: The condition holds nowhere on the other side.
    necessary: bool

    def __reduce__(self) -> tuple[type["Isolated"], tuple[object, ...]]:
        return Isolated, (AsItStands(self.threshold), *list(vars(self).values())[1:])

    @property
    def exact(self) -> bool:
        return self.sufficient and self.necessary

    @property
    def window(self) -> bool:
        """The region may have another edge."""
        return not self.exact


def isolate(condition: Inequality, name: str, facts: Facts, *, large: bool) -> Isolated | None:
    """The closed form for one name, or None. Of two edges, ``large`` picks the larger."""
    with workspace(facts):
        margin = condition.margin
        unknown = next((symbol for symbol in margin.free_symbols if symbol.name == name), None)
        if unknown is None:
            return None
        goal = Goal(unknown, facts, margin, strict=condition.strict)
        try:
            _require_definedness(goal, condition)
            goal.expr = elementary(margin, goal.facts)
            return _finish(_Isolator(large).solve(goal))
        except (NoClosedForm, BoundError):
            return None


def _require_definedness(goal: Goal, condition: Inequality) -> None:
    for need in (*definedness(condition.small), *definedness(condition.large)):
        is_divisor = isinstance(need.large, sympy.Abs) and need.strict
        if is_divisor and goal.facts.shows_positive(need.large.args[0], strict=True):
            continue
        if is_divisor and goal.facts.shows_positive(need.large.args[0]):
            known = goal.facts.shows(need)
            (goal.know if known else goal.require)(need.large.args[0], strict=True)
        elif is_divisor and goal.unknown.name not in need.names:
            goal.sign(need.large.args[0])
        else:
            goal.require(need.margin, need.strict)
    # What this asks of the unknown follows from the condition, but not from the threshold.
    provisos = tuple(need for need in goal.assumed if goal.unknown.name not in need.names)
    goal.assumed, goal.sufficient = provisos, provisos == goal.assumed


def _nested_powers(expr: Expr) -> int:
    return int(expr.is_Pow) + max(map(_nested_powers, expr.args), default=0)


@dataclass
class _Isolator:
    large: bool
    collections: int = _MOST_COLLECTIONS

    def solve(self, goal: Goal) -> Goal:
        """A goal with the unknown alone."""
        expr = goal.expr
        if expr == goal.unknown:
            return _checked(goal)
        occurrences = sum(argument.has(goal.unknown) for argument in expr.args)
        if not occurrences or _nested_powers(goal.bound) > _MOST_NESTED_POWERS:
            raise NoClosedForm
        if occurrences == 1 or ((expr.is_Add or expr.is_Mul) and occurrences < len(expr.args)):
            return self.chosen_edge(invert(goal))
        if isinstance(expr, sympy.Min | sympy.Max):
            return self.each_argument(goal)
        return self.collected(goal)

    def collected(self, goal: Goal) -> Goal:
        """The first way that claims something beyond its edge, or else the first that ends."""
        local = []
        for edges in collect(goal):
            self.collections -= 1
            if self.collections < 0:
                break
            with suppress(NoClosedForm):
                solved = self.chosen_edge(edges)
                if solved.sufficient or solved.necessary:
                    return solved
                local.append(solved)
        if not local:
            raise NoClosedForm
        return local[0]

    def chosen_edge(self, edges: list[Goal]) -> Goal:
        solved = []
        for edge in edges:
            with suppress(NoClosedForm):
                solved.append(self.solve(replace(edge)))
                rises = solved[-1].at_least == edge.at_least
        if not solved:
            raise NoClosedForm
        return solved[-1 if rises == self.large else 0]

    def each_argument(self, goal: Goal) -> Goal:
        """A Min or Max whose arguments all give half-lines that open the same way."""
        parts = [self.solve(goal.to(argument, goal.bound)) for argument in goal.expr.args]
        if len({(part.at_least, part.strict) for part in parts}) > 1:
            raise NoClosedForm
        extreme = sympy.Max if needs_every_argument(goal) == parts[0].at_least else sympy.Min
        return replace(
            parts[0],
            bound=extreme(*(part.bound for part in parts), evaluate=False),
            assumed=tuple(need for part in parts for need in part.assumed),
            sufficient=all(part.sufficient for part in parts),
            necessary=all(part.necessary for part in parts),
        )


def _checked(goal: Goal) -> Goal:
    """What was assumed of the unknown must hold at the threshold, and then says nothing beyond."""
    name, assumed = goal.unknown.name, []
    for need in goal.assumed:
        if name in need.names:
            need = need.substitute({name: goal.bound})
            goal.sufficient = goal.necessary = False
            if typically_negative(need.margin):
                raise NoClosedForm
        assumed.append(need)
    return replace(goal, assumed=tuple(assumed))


def _finish(goal: Goal) -> Isolated:
    threshold, strict, whole = goal.bound, goal.strict, goal.facts.whole
    if threshold.has(sympy.I, sympy.zoo, sympy.nan, sympy.oo, -sympy.oo):
        raise NoClosedForm
    if strict and is_whole(goal.unknown, whole) and is_whole(threshold, whole):
        threshold, strict = threshold + (1 if goal.at_least else -1), False
    provided = tuple(dict.fromkeys(goal.assumed))
    return Isolated(threshold, goal.at_least, strict, provided, goal.sufficient, goal.necessary)
