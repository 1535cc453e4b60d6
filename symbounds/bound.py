"""What users hold. Its methods only delegate."""

from collections.abc import Mapping
from inspect import cleandoc
from typing import Any, NoReturn

import sympy

from symbounds import composition
from symbounds.errors import BoundError
from symbounds.model.setting import Setting
from symbounds.model.source import Source
from symbounds.model.statement import Statement
from symbounds.notation.write import papers
from symbounds.notation.write.glyphs import Notation
from symbounds.notation.write.text import describe
from symbounds.readings.statements import read_statement
from symbounds.solving import questions
from symbounds.solving.names import Name, merged, spelled
from symbounds.solving.quick import QuickVerdict, Shortcut
from symbounds.solving.solution import Solution
from symbounds.solving.values import Value, is_formula, read_value


class _Help:
    """``help()`` of a bound opens with its statement."""

    def __init__(self, general: str) -> None:
        self._general = general

    def __get__(self, bound: "Bound | None", _: type) -> str:
        return self._general if bound is None else f"{bound!r}\n\n{cleandoc(self._general)}"


class Bound:
    __doc__ = _Help(
        """A theorem as data: a setting, one inequality, its requirements and its source.

        Take one from ``symbounds.bounds``, or read your own with ``Bound.parse``.

        solve(unknown, **values)    a closed form, a certified number, or both
        holds(**values)             whether the condition is met
        subs(**values), union(k)    new bounds
        latex(), theorem()          for a paper
        condition, expr, requires, parameters, setting, source, name, title
        """
    )
    __module__ = "symbounds"
    __slots__ = ("_shortcuts", "_statement", "_verdicts")
    _statement: Statement
    #: Compiled forms of the questions asked so far, by their names. They hold no answers.
    _shortcuts: dict[tuple[Name, ...], Shortcut | None]
    _verdicts: dict[tuple[str, ...], QuickVerdict | None]

    def __init__(self, statement: Statement) -> None:
        if not isinstance(statement, Statement):
            raise BoundError("To make a bound from a formula, use Bound.parse.")
        object.__setattr__(self, "_statement", statement)
        object.__setattr__(self, "_shortcuts", {})
        object.__setattr__(self, "_verdicts", {})

    @classmethod
    def parse(cls, formula: Any, like: "Bound | None" = None, name: str | None = None) -> "Bound":
        """Read a formula: Python style, hand style, LaTeX or SymPy. Text is never evaluated.

        A bare expression bounds epsilon. ``like`` lends its setting and requirements.

        >>> Bound.parse("2 exp(-2N ε^2) ≤ δ").solve("N", epsilon=0.01, delta=0.05)
        N >= 18445
        """
        if like is not None and not isinstance(like, Bound):
            raise BoundError("like= takes a bound, such as symbounds.occam.")
        return cls(read_statement(formula, like._statement if like else None, name))

    @property
    def name(self) -> str:
        return self._statement.name

    @property
    def title(self) -> str:
        return self._statement.title

    @property
    def condition(self) -> sympy.Rel:
        """The inequality that is solved."""
        return self._statement.condition.relation

    @property
    def expr(self) -> sympy.Expr | None:
        """The formula for the bounded quantity; None for an implicit bound."""
        return self._statement.explicit

    @property
    def requires(self) -> tuple[sympy.Rel, ...]:
        """The inequalities under which the bound is valid."""
        return tuple(part.relation for part in self._statement.requires)

    @property
    def parameters(self) -> tuple[sympy.Symbol, ...]:
        return tuple(self._statement.parameter(name).symbol for name in self._statement.names)

    @property
    def setting(self) -> Setting:
        """What is bounded, in which sense, and under which assumptions."""
        return self._statement.setting

    @property
    def source(self) -> Source | None:
        return self._statement.source

    def solve(self, unknown: Name, /, *mappings: Mapping[Any, Any], **values: Any) -> Solution:
        """The edge of the region where the bound holds: the least N, say, or the largest d.

        Values go by name, as keywords or in a mapping. Any that are left out stay symbolic.
        Arrays broadcast.

        >>> import symbounds as sb
        >>> sb.vc.solve("d", N=50_000, epsilon=0.05, confidence="95%")
        d <= 12
        """
        if mappings:
            values = merged(*mappings, values)
        key = (unknown if type(unknown) is str else spelled(unknown), *values)
        if shortcut := self._shortcuts.get(key):
            given = tuple(values.values())
            if answer := shortcut(given):
                return Solution(shortcut.frame, given, answer)
        statement, numbers = self._posed(values)
        solution = questions.solve(statement, spelled(unknown), numbers)
        if statement is self._statement and len(numbers) == len(values):
            self._shortcuts[key] = questions.shortcut(statement, spelled(unknown), tuple(values))
        return solution

    def holds(self, /, *mappings: Mapping[Any, Any], **values: Any) -> Any:
        """Whether the condition is met, exactly. On arrays, False where the bound does not apply.

        >>> import symbounds as sb
        >>> sb.vc.holds(N=41885, d=10, epsilon=0.05, delta=0.05)
        False
        """
        if mappings:
            values = merged(*mappings, values)
        key = tuple(values)
        quick = self._verdicts.get(key)
        if quick and (verdict := quick(tuple(values.values()))) is not None:
            return verdict
        statement, numbers = self._posed(values)
        result = questions.holds(statement, numbers)
        if statement is self._statement and len(numbers) == len(values):
            self._verdicts[key] = questions.quick_verdict(statement, key)
        return result

    def subs(self, /, *mappings: Mapping[Any, Any], **values: Any) -> "Bound":
        """A new bound, with numbers, formulas or other bounds in place of parameters, all at once.

        >>> import symbounds as sb
        >>> sb.occam.subs(H="3**D").solve("N", D=20, epsilon=0.05, delta=0.05)
        N >= 500
        """
        return Bound(composition.subs(self._statement, _read(merged(*mappings, values))))

    def union(self, k: Any) -> "Bound":
        """The bound for the worst of k cases, with delta/k for each."""
        return Bound(composition.union(self._statement, k))

    def latex(self, notation: Notation = "default") -> str:
        """The guarantee, without dollar signs. ``notation`` is a book's name or a mapping."""
        return papers.statement_latex(self._statement, notation)

    def theorem(
        self, notation: Notation = "default", label: str | None = None, name: str | None = None
    ) -> str:
        """A LaTeX ``theorem`` environment with the assumptions and conditions."""
        return papers.theorem(self._statement, notation, label, name)

    def _posed(self, values: Mapping[str, Any]) -> tuple[Statement, dict[str, Value]]:
        """The bound with any formulas and bounds among the values put in, and the other values."""
        read = _read(values)
        numbers = {
            name: value
            for name, value in read.items()
            if not (isinstance(value, Statement) or is_formula(value))
        }
        others = {name: value for name, value in read.items() if name not in numbers}
        return composition.subs(self._statement, others) if others else self._statement, numbers

    def __repr__(self) -> str:
        return describe(self._statement)

    def _repr_markdown_(self) -> str:
        return papers.typeset(self._statement)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"

    def __eq__(self, other: object) -> bool:
        return self._statement == other._statement if isinstance(other, Bound) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._statement)

    def __reduce__(self) -> tuple[type["Bound"], tuple[Statement]]:
        return Bound, (self._statement,)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("A bound is immutable; subs() gives a new one.")

    __delattr__ = __setattr__


def _read(values: Mapping[str, Any]) -> dict[str, Value | Statement]:
    return {
        name: value._statement if isinstance(value, Bound) else read_value(name, value)
        for name, value in values.items()
    }
