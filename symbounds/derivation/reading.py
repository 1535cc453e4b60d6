"""Read a line of a derivation. Its terms are set aside, and the one grammar reads the rest."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from symbounds.errors import BoundError
from symbounds.expr.binders import (
    OF_ONE_HYPOTHESIS,
    Expectation,
    Operator,
    Probability,
    Random,
    SumOverSteps,
    WorstHypothesis,
)
from symbounds.expr.inequality import Inequality
from symbounds.expr.trees import substitute
from symbounds.notation.read import Parsed, parse
from symbounds.notation.read.glyphs import is_latex
from symbounds.symbols import PARAMETERS, SPELLINGS, N
from symbounds.theories.common.terms import OBSERVED, TERMS, eta, lam

_OPERATORS = {
    operator.word: operator
    for operator in (Probability, Expectation, WorstHypothesis, SumOverSteps)
} | {"Pr": Probability}
_OTHER_SPELLINGS = {**SPELLINGS, "λ": "lambda", "lam": "lambda", "lamda": "lambda", "η": "eta"}
_WORD = re.compile(r"(?<![A-Za-z_\\])(?<![A-Za-z_]\d)([A-Za-z]\w*)(\s*[(\[])?", re.ASCII)
_STAND_IN = re.compile(r"z_7\d{3}")
_BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_MAX_NESTING = 12
_MAX_LENGTH = 10_000


def spelled(name: object) -> str:
    """The one spelling of a parameter's name."""
    return _OTHER_SPELLINGS.get(str(name).strip(), str(name).strip())


@dataclass(frozen=True)
class Vocabulary:
    """The author's own random variables and opaque constants."""

    random: frozenset[str] = frozenset()
    terms: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        taken = {
            *PARAMETERS,
            *TERMS,
            *_OPERATORS,
            *_OTHER_SPELLINGS,
            "lambda",
            "eta",
            "t",
            "e",
            "pi",
        }
        for name in sorted(self.random | self.terms):
            if name in taken or (name in self.random and name in self.terms):
                raise BoundError(f"{name} already has a meaning; give yours another name.")
            if not re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", name):
                raise BoundError(f"{name!r} is no name; use letters, digits and underscores.")

    def formula(self, source: Any) -> tuple[sympy.Expr, list[Inequality]]:
        """An expression, and what it needs to be defined as typed."""
        reading = _Reading(self)
        return reading.formula(source), reading.guards

    def inequalities(self, source: Any) -> tuple[Inequality, ...]:
        reading = _Reading(self)
        parsed = reading.parse(source)
        if not parsed.links:
            raise BoundError(f"The assumption {source} is no inequality; write one, such as x > 0.")
        return tuple(link.substitute(reading.aside) for link in parsed.links)


def names_of(names: str | Iterable[Any]) -> frozenset[str]:
    if isinstance(names, str | sympy.Symbol):
        return frozenset(str(names).replace(",", " ").split())
    return frozenset(map(str, names))


@dataclass
class _Reading:
    vocabulary: Vocabulary
    #: The terms read so far, by the name that stands for each.
    aside: dict[str, sympy.Expr] = field(default_factory=dict)
    typed: dict[str, str] = field(default_factory=dict)
    guards: list[Inequality] = field(default_factory=list)
    depth: int = 0

    def formula(self, source: Any) -> sympy.Expr:
        formula = self.parse(source).formula
        if formula is None:
            raise BoundError(f"{source} is a relation; give one side of it, as an expression.")
        return substitute(formula, self.aside)

    def parse(self, source: Any) -> Parsed:
        if self.depth > _MAX_NESTING or (isinstance(source, str) and len(source) > _MAX_LENGTH):
            raise BoundError(
                f"A line has at most {_MAX_LENGTH} characters and {_MAX_NESTING} nested terms; "
                "split it."
            )
        if not self.depth and (own := _STAND_IN.search(str(source))):
            raise BoundError(f"The name {own[0]} is reserved; use another.")
        self.depth += 1
        bare = self._bare_text(source) if isinstance(source, str) else self._bare_tree(source)
        self.depth -= 1
        try:
            parsed = parse(bare, symbol=self._symbol)
        except BoundError as refusal:
            if bare == source:
                raise
            # The place that the grammar marks is one in the bare text, which the author never saw.
            cause = str(refusal).partition(" At character")[0]
            cause = _STAND_IN.sub(lambda found: self.typed.get(found[0], found[0]), cause)
            raise BoundError(f"{cause} In: {' '.join(str(source).split())[:200]}") from None
        self.guards += (guard.substitute(self.aside) for guard in parsed.guards)
        return parsed

    def _symbol(self, name: str) -> sympy.Symbol:
        name = _OTHER_SPELLINGS.get(name, name)
        if (
            name in TERMS
            or name in OBSERVED
            or name in self.vocabulary.random | self.vocabulary.terms
        ):
            return self._set_aside(self._term(name, None), name)
        if name in PARAMETERS:
            return PARAMETERS[name].symbol
        return {"lambda": lam, "eta": eta}.get(name) or sympy.Symbol(name, real=True)

    def _set_aside(self, term: sympy.Expr, typed: str) -> sympy.Symbol:
        known = (name for name, other in self.aside.items() if other == term)
        name = next(known, f"z_{7000 + len(self.aside)}")
        self.aside[name], self.typed[name] = term, typed
        return sympy.Symbol(name, real=True)

    def _bare_text(self, text: str) -> str:
        done, place = "", 0
        while word := _WORD.search(text, place):
            name, end = word[1], word.end(1)
            takes_arguments = name in _OPERATORS or name in self.vocabulary.terms
            takes_arguments |= name in TERMS and bool(TERMS[name].arguments)
            if word[2] and takes_arguments:
                arguments, end = _arguments(text, word.end())
            elif name in TERMS or name in self.vocabulary.random | self.vocabulary.terms:
                arguments = None
            else:
                done, place = done + text[place:end], end
                continue
            stand_in = self._set_aside(self._term(name, arguments), text[word.start() : end])
            name = f"z_{{{stand_in.name[2:]}}}" if is_latex(text) else stand_in.name
            done, place = f"{done}{text[place : word.start()]}{name}", end
        return done + text[place:]

    def _bare_tree(self, source: Any) -> Any:
        if not isinstance(source, sympy.Basic):
            return source
        if isinstance(source, Probability):
            large, small, strict = source.args
            event = sympy.Rel(large, small, ">" if strict else ">=", evaluate=False)
            return self._set_aside(self._term("P", [event]), str(source))
        if isinstance(source, Operator | AppliedUndef):
            name = source.word if isinstance(source, Operator) else source.name
            if name in {*_OPERATORS, *TERMS, *self.vocabulary.terms}:
                return self._set_aside(self._term(name, list(source.args) or None), str(source))
        if not source.has(Operator, AppliedUndef):
            return source
        return source.func(*map(self._bare_tree, source.args), evaluate=False)

    def _term(self, name: str, arguments: list[Any] | None) -> sympy.Expr:
        if name in OBSERVED:
            return OBSERVED[name]
        if name in self.vocabulary.random:
            return Random(name, real=True)
        if _OPERATORS.get(name) is Probability and len(arguments or ()) == 1:
            return self._probability(*arguments or ())
        values = [self.formula(argument) for argument in arguments or ()]
        head: Callable[..., sympy.Expr] = sympy.Function(name, real=True)
        if name in self.vocabulary.terms:
            return head(*values)
        if name == "growth" and not values:
            values = [N]
        wanted = ("x",) if name in _OPERATORS else TERMS[name].arguments or ()
        if len(values) != len(wanted):
            raise BoundError(
                f"{name} takes {len(wanted)} argument(s); write {name}({', '.join(wanted)})."
            )
        if name == "max_h" and {x.name for x in values[0].atoms(Random)} - OF_ONE_HYPOTHESIS:
            raise BoundError("Only gap and example_gap depend on h; take the rest out of max_h.")
        return (_OPERATORS.get(name) or TERMS[name])(*values)

    def _probability(self, event: Any) -> sympy.Expr:
        parsed = self.parse(event)
        if len(parsed.relations) != 1 or parsed.relations[0] in ("=", "!="):
            raise BoundError("P takes one inequality; write it as P(gap > epsilon).")
        link = parsed.links[0].substitute(self.aside)
        return Probability(link.large, link.small, int(link.strict))


def _arguments(text: str, start: int) -> tuple[list[str], int]:
    """The arguments that begin here, and the place after their closing bracket."""
    arguments, depth = [], 1
    for place in range(start, len(text)):
        depth += _BRACKETS.get(text[place], 0)
        if depth == 0 or (depth == 1 and text[place] == ","):
            arguments.append(text[start:place])
            start = place + 1
        if depth == 0:
            return arguments, start
    raise BoundError(f"A bracket in {text} is never closed; add its partner.")
