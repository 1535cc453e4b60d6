"""What is known about the parameters, and what quickly follows from it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

import sympy

from symbounds.budget import has_work, spend
from symbounds.expr.inequality import Inequality, at_least, at_most, positive
from symbounds.expr.powers import base_and_exponent
from symbounds.expr.trees import has_minus
from symbounds.model.parameter import Parameter
from symbounds.model.statement import Statement
from symbounds.prover import rules
from symbounds.prover.attempts import Unsupported, attempt
from symbounds.prover.building import sign_of
from symbounds.prover.regions import Sign
from symbounds.prover.search import Scope, Search
from symbounds.prover.translation import implied_by_existence

_QUESTION_WORK = 8_000
_READING_WORK = 60_000
#: What a question costs before its search starts.
_LEAST_WORK = 50


@dataclass(frozen=True)
class Facts:
    """Inequalities that hold, and the names that are whole numbers. A symbol's own sign counts."""

    inequalities: tuple[Inequality, ...] = ()
    whole: frozenset[str] = frozenset()
    #: Those whose domains are among the facts. They steer the algebra, and prove nothing.
    parameters: tuple[Parameter, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "inequalities", tuple(dict.fromkeys(self.inequalities)))
        object.__setattr__(self, "whole", frozenset(self.whole))

    @staticmethod
    def of(statement: Statement) -> "Facts":
        """The domains of a bound's parameters, and its requirements."""
        return Facts.about(map(statement.parameter, statement.names)).plus(*statement.requires)

    @staticmethod
    def about(parameters: Iterable[Parameter]) -> "Facts":
        """The domains of these parameters."""
        parameters, limits, whole = tuple(parameters), [], set()
        for own in parameters:
            limits += own.domain.limits(own.symbol)
            if own.whole:
                whole.add(own.name)
        return Facts(tuple(limits), frozenset(whole), parameters)

    def plus(self, *inequalities: Inequality) -> "Facts":
        return Facts((*self.inequalities, *inequalities), self.whole, self.parameters)

    def with_symbols_of(self, *expressions: sympy.Expr) -> "Facts":
        """With the assumptions that the symbols here and in the expressions carry."""
        sides = (side for fact in self.inequalities for side in (fact.small, fact.large))
        found = {symbol for expr in (*sides, *expressions) for symbol in expr.free_symbols}
        symbols = sorted(found, key=lambda symbol: symbol.name)
        signs = (fact for symbol in symbols for fact in _own_signs(symbol))
        whole = self.whole | {symbol.name for symbol in symbols if symbol.is_integer}
        return Facts((*signs, *self.inequalities), whole)

    def shows(self, inequality: Inequality) -> bool:
        """Whether a short search proves it defined and true wherever the facts hold.

        Once the caller's allowance is spent, nothing more is shown.
        """
        if not has_work():
            return False
        is_shown, work = _shows(self, inequality)
        spend(work)
        return is_shown

    def shows_positive(self, margin: sympy.Expr, strict: bool = False) -> bool:
        """Whether the margin is shown to be at least 0, or above 0, wherever it is defined."""
        return self._by_parts(margin, strict) or self.shows(positive(margin, strict))

    def sign(self, expr: sympy.Expr, strict: bool = False) -> int | None:
        """1 or -1 if the expression is shown to keep to that side of 0."""
        return next((side for side in (1, -1) if self.shows_positive(side * expr, strict)), None)

    def _by_parts(self, expr: sympy.Expr, strict: bool) -> bool:
        """Most signs follow from those of the parts, at a tenth of the cost of a proof."""
        if expr.is_Atom:
            return bool(expr.is_positive if strict else expr.is_nonnegative)
        if expr.is_Add:
            signs = (self._by_parts(term, strict=False) for term in expr.args)
            if any(map(has_minus, expr.args)) or not all(signs):
                return False
            return not strict or any(self._by_parts(term, strict) for term in expr.args)
        if expr.is_Mul:
            return all(self._by_parts(factor, strict) for factor in expr.args)
        if isinstance(expr, sympy.log):
            return self.shows(at_least(expr.args[0], 1, strict))
        base, exponent = base_and_exponent(expr)
        return base is not expr and self._by_parts(base, strict or not exponent.is_positive)

    def scope(self, search: Search) -> Scope:
        return search.scope(_signs(self), self.whole)


def _own_signs(symbol: sympy.Symbol) -> Iterator[Inequality]:
    if symbol.is_nonnegative:
        yield at_least(symbol, 0, strict=bool(symbol.is_positive))
    if symbol.is_nonpositive:
        yield at_most(symbol, 0, strict=bool(symbol.is_negative))
    if symbol.is_nonzero and not (symbol.is_positive or symbol.is_negative):
        yield at_least(sympy.Abs(symbol), 0, strict=True)


@lru_cache(maxsize=512)
def _signs(facts: Facts) -> tuple[Sign, ...]:
    """The facts as forms. One that cannot be read is left out, which only weakens them."""
    scope = Search(rules.QUICK).scope((), facts.whole)
    with attempt(_READING_WORK):
        for fact in sorted(facts.inequalities, key=_size):
            for part in (
                *implied_by_existence(fact.small),
                *implied_by_existence(fact.large),
                fact,
            ):
                with suppress(Unsupported):
                    sign = sign_of(part, scope.builder)
                    if part is fact or not scope.region.evident(sign):
                        scope = scope.where(sign)
    return scope.region.facts


def _size(fact: Inequality) -> tuple[int, int]:
    nodes = (node for side in (fact.small, fact.large) for node in sympy.preorder_traversal(side))
    return sum(node.is_Function or node.is_Pow for node in nodes), len(fact.names)


@lru_cache(maxsize=8192)
def _shows(facts: Facts, inequality: Inequality) -> tuple[bool, int]:
    """The answer and its cost, which is charged again each time that it is asked."""
    is_shown = False
    with attempt(_QUESTION_WORK) as account:
        known = facts.with_symbols_of(inequality.small, inequality.large)
        scope = known.scope(Search(rules.QUICK))
        is_shown = scope.shows(sign_of(inequality, scope.builder))
    return is_shown, _LEAST_WORK + account.spent
