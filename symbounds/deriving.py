"""The public class of a derivation. Each move reads its input, and keeps the new chain."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self, TypeAlias

import sympy

from symbounds.bound import Bound
from symbounds.budget import time_limit
from symbounds.derivation import citing, concluding, export, moves
from symbounds.derivation.chain import MOVES, Chain, Status, Step, refuse_stray_index
from symbounds.derivation.checking import Context
from symbounds.derivation.lemma import Lemma
from symbounds.derivation.reading import Vocabulary, as_names, line_of, scope_of
from symbounds.errors import BoundError
from symbounds.model.parameter import Role
from symbounds.model.setting import Sense, Setting
from symbounds.model.statement import Statement
from symbounds.notation.read.formulas import assumption_list, read_all
from symbounds.notation.write.glyphs import Notation
from symbounds.notation.write.text import show
from symbounds.theories.lemmas import THEORY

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

    Every move changes the derivation and returns it. One that raises changes nothing.

    Args:
        start: The first line. Assumptions may follow "if".
        like: A bound or a setting that describes the problem; a lemma that needs more is refused.
            Without it, the conclusion collects what the lemmas assume.
        assuming: One inequality or domain, such as "k real", or several.
        random: Names of random variables of your own.
        terms: Names of opaque constants of your own.
        name: What the resulting bound is called.

    Raises:
        BoundError: If a line cannot be read or may be undefined, or the assumptions contradict
            each other.
    """

    __module__ = "symbounds"

    @time_limit()
    def __init__(
        self,
        start: Formula,
        *,
        like: Bound | Setting | None = None,
        assuming: Any = (),
        random: str | Iterable[str] = (),
        terms: str | Iterable[str] = (),
        name: str = "derived",
    ) -> None:
        setting = (
            like if isinstance(like, Setting | None) else _plain_statement(like, "like=").scope
        )
        _refuse_misfit(setting, "like=")
        self._vocabulary = Vocabulary(as_names(random), as_names(terms))
        chain = Chain(str(name), sympy.S.Zero, THEORY, scope_of(THEORY, setting), setting)
        self._vocabulary.refuse_clashes(chain)
        names = self._vocabulary.names(chain)
        [parsed], clauses = read_all(names, [start], assumption_list(assuming))
        for clause in (clause for clause in clauses if not clause.links):
            raise BoundError(
                f"The assumption {show(clause.sides[0])} is no inequality; write one, as x > 0."
            )
        first, guards = line_of(parsed, start), parsed.guards
        self._chain = replace(
            chain,
            start=first,
            scope=names.scope,
            assumptions=tuple(link for each in (*parsed.provisos, *clauses) for link in each.links),
            letters=tuple(names.letters.items()),
        )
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

        Args:
            relation: How the last line stands to the next.
            expr: The next line.
            reason: Your own text for the margin.
            by: A lemma to cite first, as ``apply`` does.
            assumed: Accept a step that is undecided, and list it in the conclusion.
            at: As for ``apply``.
            values: As for ``apply``.

        Returns:
            The derivation.

        Raises:
            BoundError: If the step is false, or is not shown and not assumed.
        """
        with self._next_step():
            if (sign := _RELATIONS.get(str(relation).strip())) is None:
                raise BoundError(f"{relation!r} is no relation of a step; use '=', '<=' or '>='.")
            if by is None and (values or at is not None):
                raise BoundError(
                    f"{next(iter(values), 'at')}= goes with a lemma; name it with by=."
                )
            self._chain.refuse_turn(sign)
            chain, line, guards = self._vocabulary.read(self._chain, expr)
            chain = chain if by is None else self._cited(chain, by, at, values)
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

        Args:
            lemma: Its name, the lemma itself, or a bound with a source.
            at: The one part of the line to apply it to.
            values: For the lemma's open variables, such as ``λ``, which otherwise stays free, or
                ``delta``, its share of the failure probability.

        Returns:
            The derivation.

        Raises:
            BoundError: If it does not match, or what it needs is not shown.
        """
        with self._next_step():
            self._chain = self._cited(self._chain, lemma, at, values)
        return self

    def union_bound(self, *, at: Formula | None = None) -> Self:
        """Bound the chance that some event happens by the sum of the chances.

        Args:
            at: The one part of the line to apply it to.

        Returns:
            The derivation.

        Raises:
            BoundError: As ``apply`` does.
        """
        return self.apply("union_bound", at=at)

    def choose(self, values: Mapping[Any, Formula] | None = None, /, **named: Formula) -> Self:
        """Give a value to a free parameter.

        Args:
            values: Formulas by name, as a mapping.
            named: Formulas by name.

        Returns:
            The derivation.

        Raises:
            BoundError: If the parameter is not free, or the value breaks what was asked of it.
        """
        with self._next_step():
            if not isinstance(values, Mapping | None) or not (values or named):
                raise BoundError("choose() takes values by name; write choose(eta='1/sqrt(N)').")
            chain, chosen = self._values(self._chain, {**(values or {}), **named})
            for name, value in chosen.items():
                chain = moves.choose(chain, name, value)
            self._chain = chain
        return self

    def optimize(self, name: str | sympy.Symbol) -> Self:
        """Give a free parameter the value that is proved to be best.

        Args:
            name: The parameter.

        Returns:
            The derivation.

        Raises:
            BoundError: If no value is shown to be best.
        """
        with self._next_step():
            self._chain = moves.optimize(self._chain, self._vocabulary.spelled(self._chain, name))
        return self

    def telescope(self) -> Self:
        """Work out each ``sum_t`` of ``u(t) - u(t + 1)`` and a constant.

        Returns:
            The derivation.

        Raises:
            BoundError: If the last line has no such sum.
        """
        with self._next_step():
            self._chain = moves.telescope(self._chain)
        return self

    @time_limit()
    def solve(self, name: str | sympy.Symbol | None = None) -> Self:
        """Set the last line, a failure probability, to delta, and solve for a parameter.

        Args:
            name: The parameter; by default, the threshold of the first line.

        Returns:
            The derivation.

        Raises:
            BoundError: If no closed form is shown to be enough.
        """
        spelled = None if name is None else self._vocabulary.spelled(self._chain, name)
        self._chain = concluding.solve(self._chain, spelled)
        return self

    @time_limit()
    def reaches(self, bound: Bound) -> Self:
        """Raise unless the derivation gives this bound's formula, and assumes no more than it.

        Args:
            bound: The target.

        Returns:
            The derivation.

        Raises:
            BoundError: If the two differ in their formula, their quantity or their assumptions.
        """
        self._chain = concluding.reach(self._chain, _plain_statement(bound, "reaches()"))
        return self

    @time_limit()
    def bound(self) -> Bound:
        """The result, to solve, compare and check like any other bound.

        Returns:
            The bound, with what the chain assumes.

        Raises:
            BoundError: If terms are left in the last line, or the chain does not fit its setting.
        """
        return Bound(concluding.statement(self._chain))

    @property
    def steps(self) -> tuple[Step, ...]:
        """Each has ``relation``, ``expr``, ``reason``, ``lemma``, and a ``status``."""
        return self._chain.steps

    @property
    def expr(self) -> sympy.Expr:
        """The last line."""
        return self._chain.last

    @time_limit()
    def latex(self, notation: Notation = "default") -> str:
        """An ``align*`` with the reasons in the margin, the conclusion, and what it rests on.

        Args:
            notation: A book's name, or a mapping from names to LaTeX.

        Returns:
            The LaTeX.

        Raises:
            BoundError: If the notation is unknown, or would print two names alike.
        """
        return export.as_latex(self._chain, notation)

    @time_limit()
    def __repr__(self) -> str:
        return export.as_text(self._chain)

    @time_limit()
    def _repr_markdown_(self) -> str:
        return export.as_markdown(self._chain)

    def __bool__(self) -> bool:
        raise BoundError(
            "A derivation has no truth value; a wrong step raises, and .steps lists the rest."
        )

    @contextmanager
    def _next_step(self) -> Iterator[None]:
        try:
            with time_limit():
                yield
        except BoundError as refusal:
            raise BoundError(f"Step {len(self.steps) + 1}: {refusal}") from None

    def _values(
        self, chain: Chain, given: Mapping[Any, Formula]
    ) -> tuple[Chain, dict[str, sympy.Expr]]:
        values = {}
        for key, source in given.items():
            if (name := self._vocabulary.spelled(chain, key)) in values:
                raise BoundError(f"{name} is given twice; keep one.")
            chain, values[name], guards = self._vocabulary.read(chain, source)
            Context(chain).require_defined(values[name], guards, source)
        return chain, values

    def _cited(
        self,
        chain: Chain,
        lemma: str | Lemma | Bound,
        at: Formula | None,
        values: Mapping[str, Formula],
    ) -> Chain:
        if isinstance(lemma, Bound):
            found = citing.lemma_of(chain, _plain_statement(lemma, "apply()"))
        else:
            found = lemma if isinstance(lemma, Lemma) else THEORY.lemmas[str(lemma).strip()]
            found = citing.within_scope(chain, found)
        part = None if at is None else self._vocabulary.read(chain, at)[1]
        chain, given = self._values(chain, values)
        chain = citing.cite(chain, found, given, part)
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
    _refuse_misfit(statement.scope, use)
    return statement


def _refuse_misfit(setting: Setting | None, use: str) -> None:
    if setting is None:
        return
    if setting.sense is Sense.UNSPECIFIED:
        raise BoundError(f"{use} takes a bound with a setting; parse it with like=.")
    for name in (
        setting.with_role(Role.OBSERVED)
        if setting.conventions == THEORY.vocabulary.conventions
        else ()
    ):
        if THEORY.vocabulary.known.get(name, setting.known[name]).role is not Role.OBSERVED:
            raise BoundError(
                f"Here {name} depends on the sample, and the lemmas take it for a constant; use a "
                "bound on its expected value."
            )
