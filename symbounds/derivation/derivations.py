"""What users hold. Each move reads its input, delegates, and keeps the new chain."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self, TypeAlias

import sympy

from symbounds.bound import Bound
from symbounds.derivation import citing, concluding, export, moves
from symbounds.derivation.chain import MOVES, Chain, Status, Step, refuse_stray_index
from symbounds.derivation.checking import Context
from symbounds.derivation.lemma import Lemma
from symbounds.derivation.reading import Vocabulary, names_of, spelled
from symbounds.errors import BoundError
from symbounds.expr.binders import Random
from symbounds.model.setting import Sense
from symbounds.model.statement import Statement
from symbounds.notation.write.glyphs import Notation
from symbounds.theories.common.terms import TERMS, subject
from symbounds.theories.lemmas import lemmas

Formula: TypeAlias = str | sympy.Expr | int | float

_RELATIONS = {
    **{relation: relation for relation in MOVES},
    "==": "=", "≤": "<=", "≥": ">=", r"\le": "<=", r"\leq": "<=", r"\ge": ">=", r"\geq": ">=",
}  # fmt: skip


class Derivation:
    """A proof as a chain of steps. Each is checked as it is added, and a wrong one raises.

    >>> import symbounds as sb
    >>> proof = sb.Derivation("P(risk > epsilon)", like=sb.occam, assuming="epsilon <= 1")
    >>> proof = proof.union_bound().apply("independence").apply("one_example")
    >>> proof = proof.step("<=", "H*exp(-epsilon*N)").solve("epsilon")
    >>> proof.bound().solve("N", H=1000, epsilon=0.05, delta=0.05).value
    199

    ``like`` is a bound whose setting describes the problem; a lemma that needs more is refused.
    Without it, the conclusion collects what the lemmas assume. ``assuming`` is one inequality or
    several. ``random`` and ``terms`` name random variables and opaque constants of your own.
    Every move changes the derivation and returns it; one that raises changes nothing.
    """

    __module__ = "symbounds"

    def __init__(
        self,
        start: Formula,
        *,
        like: Bound | None = None,
        assuming: Any = (),
        random: str | Iterable[str] = (),
        terms: str | Iterable[str] = (),
        name: str = "derived",
    ) -> None:
        setting = None if like is None else _plain_statement(like, "like=").setting
        own = subject(setting).atoms(Random) if setting else set()
        variables = names_of(random) | {symbol.name for symbol in own} - TERMS.keys()
        self._vocabulary = Vocabulary(variables, names_of(terms))
        if isinstance(assuming, str) or not isinstance(assuming, Iterable):
            assuming = () if assuming is None else [assuming]
        assumptions = tuple(
            inequality
            for assumption in assuming
            for inequality in self._vocabulary.inequalities(assumption)
        )
        first, guards = self._vocabulary.formula(start)
        self._chain = Chain(str(name), first, setting, assumptions)
        refuse_stray_index(self._chain.formulas)
        context = Context(self._chain)
        context.require_consistent()
        context.require_defined(first, guards, start)

    def step(
        self,
        relation: str,
        expr: Formula,
        reason: str = "",
        *,
        by: str | Lemma | Bound | None = None,
        assumed: bool = False,
        at: Formula | None = None,
        **values: Formula,
    ) -> Self:
        """Go to the next line by ``"="``, ``"<="`` or ``">="``. The prover must show the step.

        ``by`` cites a lemma first, as ``apply`` does. ``assumed=True`` accepts a step that is
        undecided, and lists it in the conclusion. ``reason`` is your own text for the margin.
        """
        with self._next_step():
            if (sign := _RELATIONS.get(str(relation).strip())) is None:
                raise BoundError(f"{relation!r} is no relation of a step; use '=', '<=' or '>='.")
            if by is None and (values or at is not None):
                raise BoundError(
                    f"{next(iter(values), 'at')}= goes with a lemma; name it with by=."
                )
            self._chain.refuse_turn(sign)
            line, guards = self._vocabulary.formula(expr)
            chain = self._chain if by is None else self._cited(by, at, values)
            step = Step(sign, line, Status.PROVED) if by is None else chain.steps[-1]
            refuse_stray_index([*chain.formulas, line])
            Context(chain, line).require_defined(line, guards, expr)
            step = moves.restate(chain, step, sign, line, assumed)
            step = replace(step, reason=str(reason or step.reason))
            self._chain = replace(chain, steps=self._chain.steps).then(step)
        return self

    def apply(
        self, lemma: str | Lemma | Bound, *, at: Formula | None = None, **values: Formula
    ) -> Self:
        """Cite a lemma of ``sb.lemmas``, or a catalogue bound, wherever it matches the last line.

        ``at`` names one part of the line. ``values`` are for the lemma's open variables, such as
        ``λ``, which otherwise stays free, or ``delta``, its share of the failure probability.
        """
        with self._next_step():
            self._chain = self._cited(lemma, at, values)
        return self

    def union_bound(self, *, at: Formula | None = None) -> Self:
        """Bound the chance that some event happens by the sum of the chances."""
        return self.apply("union_bound", at=at)

    def choose(self, values: Mapping[Any, Formula] | None = None, /, **named: Formula) -> Self:
        """Give a value to a free parameter. It must meet all that was asked of the parameter."""
        with self._next_step():
            if not isinstance(values, Mapping | None) or not (values or named):
                raise BoundError("choose() takes values by name; write choose(eta='1/sqrt(N)').")
            chain = self._chain
            for name, value in self._values({**(values or {}), **named}).items():
                chain = moves.choose(chain, name, value)
            self._chain = chain
        return self

    def optimize(self, name: str | sympy.Symbol) -> Self:
        """Give a free parameter the value that is proved to be best."""
        with self._next_step():
            self._chain = moves.optimize(self._chain, spelled(name))
        return self

    def telescope(self) -> Self:
        """Work out each ``sum_t`` of ``u(t) - u(t + 1)`` and a constant."""
        with self._next_step():
            self._chain = moves.telescope(self._chain)
        return self

    def solve(self, name: str | sympy.Symbol = "epsilon") -> Self:
        """Set the last line, a failure probability, to delta, and solve for a parameter."""
        self._chain = concluding.solve(self._chain, spelled(name))
        return self

    def reaches(self, bound: Bound) -> Self:
        """Raise unless the derivation gives this bound's formula, and assumes no more than it."""
        self._chain = concluding.reach(self._chain, _plain_statement(bound, "reaches()"))
        return self

    def bound(self) -> Bound:
        """The result, to solve, compare and check like any other bound."""
        return Bound(concluding.statement(self._chain))

    @property
    def steps(self) -> tuple[Step, ...]:
        """Each has ``relation``, ``expr``, ``reason``, ``lemma``, and a ``status``."""
        return self._chain.steps

    @property
    def expr(self) -> sympy.Expr:
        """The last line."""
        return self._chain.last

    def latex(self, notation: Notation = "default") -> str:
        """An ``align*`` with the reasons in the margin, the conclusion, and what it rests on."""
        return export.as_latex(self._chain, notation)

    def __repr__(self) -> str:
        return export.as_text(self._chain)

    def _repr_markdown_(self) -> str:
        return export.as_markdown(self._chain)

    def __bool__(self) -> bool:
        raise BoundError(
            "A derivation has no truth value; a wrong step raises, and .steps lists the rest."
        )

    @contextmanager
    def _next_step(self) -> Iterator[None]:
        try:
            yield
        except BoundError as refusal:
            raise BoundError(f"Step {len(self.steps) + 1}: {refusal}") from None

    def _values(self, given: Mapping[Any, Formula]) -> dict[str, sympy.Expr]:
        values = {}
        for key, source in given.items():
            if spelled(key) in values:
                raise BoundError(f"{spelled(key)} is given twice; keep one.")
            value, guards = self._vocabulary.formula(source)
            Context(self._chain).require_defined(value, guards, source)
            values[spelled(key)] = value
        return values

    def _cited(
        self, lemma: str | Lemma | Bound, at: Formula | None, values: Mapping[str, Formula]
    ) -> Chain:
        if isinstance(lemma, Bound):
            found = citing.lemma_of(_plain_statement(lemma, "apply()"))
        else:
            found = lemmas[lemma.name if isinstance(lemma, Lemma) else str(lemma).strip()]
        part = None if at is None else self._vocabulary.formula(at)[0]
        chain = citing.cite(self._chain, found, self._values(values), part)
        refuse_stray_index([*self._chain.formulas, *chain.formulas])
        return chain


def _plain_statement(bound: Bound, use: str) -> Statement:
    if not isinstance(bound, Bound):
        raise BoundError(f"{use} takes a bound; give one, such as sb.occam.")
    statement = bound._statement
    if statement.substitutions or statement.nested or statement.copies != 1:
        raise BoundError(
            f"{use} takes a bound as the catalogue states it; use subs or union on the result."
        )
    if statement.setting.sense is Sense.UNSPECIFIED:
        raise BoundError(f"{use} takes a bound with a setting; parse it with like=.")
    if "sample_rad" in statement.setting.keys:
        raise BoundError(
            f"In {statement.name}, rad depends on the sample, and a derivation takes it for a "
            "constant; use a bound on the expected complexity."
        )
    return statement
