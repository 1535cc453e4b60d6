"""The names of a derivation: its operators, its terms and its random variables."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import sympy
from sympy import Expr

from symbounds.derivation.chain import Chain
from symbounds.derivation.lemma import FREE
from symbounds.derivation.terms import Term, observed_in
from symbounds.derivation.theory import Theory
from symbounds.errors import BoundError
from symbounds.expr.binders import (
    Expectation,
    Probability,
    Random,
    RandomOfHypothesis,
    SumOverSteps,
    WorstHypothesis,
    t,
)
from symbounds.expr.inequality import Inequality
from symbounds.model.domain import REAL
from symbounds.model.parameter import Parameter
from symbounds.model.setting import Setting
from symbounds.notation.read.formulas import read_all
from symbounds.notation.read.naming import Names
from symbounds.notation.read.parsed import Parsed


def scope_of(theory: Theory, setting: Setting | None) -> Setting:
    """A name that is not declared is any real; but lambda and the learner's step are positive."""
    scope = setting or theory.vocabulary
    is_native = scope.conventions == theory.vocabulary.conventions
    free = [FREE, *([Parameter(theory.step.name)] if is_native else [])]
    scope = scope.having(own for own in free if own.name not in scope.known)
    return replace(scope, undeclared=Parameter("x", domain=REAL))


def as_names(names: str | Iterable[Any]) -> frozenset[str]:
    if isinstance(names, str | sympy.Symbol):
        return frozenset(str(names).replace(",", " ").split())
    return frozenset(map(str, names))


@dataclass(frozen=True)
class Vocabulary:
    """The author's own random variables and opaque constants."""

    random: frozenset[str] = frozenset()
    terms: frozenset[str] = frozenset()

    def refuse_clashes(self, chain: Chain) -> None:
        scope = chain.scope
        taken = {
            *scope.known,
            *scope.spellings,
            *chain.terms,
            *_operators(Names(scope)),
            t.name,
            "e",
            "pi",
        }
        for name in sorted(self.random | self.terms):
            if scope.spelled(name) in taken or (name in self.random and name in self.terms):
                raise BoundError(f"{name} already has a meaning; give yours another name.")
            if not re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", name):
                raise BoundError(f"{name!r} is no name; use letters, digits and underscores.")

    def names(self, chain: Chain) -> Names:
        names = Names(chain.scope, letters=chain.letters, is_default=chain.setting is None)
        names.refuses_mixing = True
        opaque = {name: partial(_opaque, sympy.Function(name, real=True)) for name in self.terms}
        built_in = {name: partial(_term, term) for name, term in chain.terms.items()}
        applied = {n: call for n, call in built_in.items() if chain.terms[n].arguments is not None}
        names.calls = _operators(names) | applied | opaque
        subject = chain.theory.subject(chain.setting) if chain.setting else sympy.S.Zero
        variables = {*subject.atoms(Random), *observed_in(chain.scope).values()}
        variables |= {Random(name, real=True) for name in self.random}
        names.terms = {x.name: partial(sympy.S, x) for x in variables} | built_in | opaque
        return names

    def read(self, chain: Chain, source: Any) -> tuple[Chain, Expr, tuple[Inequality, ...]]:
        """The chain with the letters of a line, the line, and what it needs to be defined."""
        names = self.names(chain)
        [parsed], _ = read_all(names, [source])
        if parsed.provisos or names.scope != chain.scope:
            raise BoundError(
                "A condition or a domain holds for the whole chain; give it to assuming=."
            )
        return (
            replace(chain, letters=tuple(names.letters.items())),
            line_of(parsed, source),
            parsed.guards,
        )

    def spelled(self, chain: Chain, name: object) -> str:
        return self.names(chain).name_of(str(name).strip(), ())


def line_of(parsed: Parsed, source: object) -> Expr:
    if parsed.formula is None:
        raise BoundError(f"{source} is a relation; give one side of it, as an expression.")
    return parsed.formula


def _operators(names: Names) -> dict[str, Callable[..., Expr]]:
    operators: dict[str, Callable[..., Expr]] = {
        Probability.word: _probability,
        "Pr": _probability,
        Expectation.word: partial(_of_one, Expectation.word, Expectation),
        WorstHypothesis.word: partial(_of_one, WorstHypothesis.word, _worst),
        SumOverSteps.word: partial(_of_one, SumOverSteps.word, partial(_sum, names)),
    }
    return {word: call for word, call in operators.items() if word not in names.scope.known}


def _probability(*events: Any) -> Expr:
    if len(events) != 1 or not isinstance(events[0], Inequality):
        raise BoundError("P takes one inequality; write it as P(X > u).")
    return Probability(events[0].large, events[0].small, int(events[0].strict))


def _opaque(head: Callable[..., Expr], *arguments: Any) -> Expr:
    if any(isinstance(argument, Inequality) for argument in arguments):
        raise BoundError("Only P takes an inequality; give an expression.")
    return head(*arguments)


def _of_one(word: str, head: Callable[[Expr], Expr], *arguments: Any) -> Expr:
    if len(arguments) != 1:
        raise BoundError(f"{word} takes 1 argument(s); write {word}(x).")
    return _opaque(head, *arguments)


def _worst(inside: Expr) -> Expr:
    if others := [x.name for x in inside.atoms(Random) if not isinstance(x, RandomOfHypothesis)]:
        raise BoundError(f"{min(others)} does not depend on h; take it out of max_h.")
    return WorstHypothesis(inside)


def _sum(names: Names, inside: Expr) -> Expr:
    size = names.scope.parameter(names.scope.size or t.name)
    if not size.whole or (size.domain.least or 0) < 1 or names.scope.symbol(t.name) != t:
        raise BoundError(
            "sum_t runs over t from 1 to the size, so it needs a parameter with that role, whole "
            "and at least 1, and t must mean nothing else."
        )
    return SumOverSteps(inside, size.symbol)


def _term(term: Term, *arguments: Any) -> Expr:
    values, wanted = arguments or term.usual_arguments, term.arguments or ()
    if len(values) != len(wanted):
        raise BoundError(
            f"{term.name} takes {len(wanted)} argument(s); write {term.name}({', '.join(wanted)})."
        )
    return _opaque(term, *values)
