"""Rank bounds on one set of numbers."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import mpmath
import sympy

from symbounds.bound import Bound
from symbounds.budget import evaluating
from symbounds.comparison.candidates import (
    Candidate,
    claim_name,
    differences,
    impossible_count,
    labelled,
    setting_words,
    share_values,
    shared_name,
)
from symbounds.errors import BoundError
from symbounds.model.setting import FAILURE_CHANCE, Setting, Side
from symbounds.notation.write.glyphs import Notation
from symbounds.notation.write.latex import latex
from symbounds.notation.write.numbers import rounded
from symbounds.notation.write.tables import Cell, Math, ShownAsTable, Table
from symbounds.notation.write.text import sentence
from symbounds.solving.names import accepts, merged
from symbounds.solving.solution import Solution
from symbounds.theories.catalogue import bounds as catalogue


@dataclass(frozen=True, eq=False)
class Row:
    label: str
    bound: Bound
    setting: str
    #: None where the bound does not apply.
    solution: Solution | None = None
    #: Why it does not apply.
    reason: str = ""
    #: The value over the tightest value of its group.
    ratio: mpmath.mpf | None = None
    remarks: tuple[str, ...] = ()

    def record(self) -> dict[str, Any]:
        solution = self.solution
        return {
            "bound": self.label,
            "value": None if solution is None else _finite(solution.value),
            "ratio": None if self.ratio is None else _finite(float(self.ratio)),
            "vacuous": None if solution is None else solution.vacuous,
            "applies": solution is not None,
            "reason": self.reason or None,
            "setting": self.setting,
            "notes": [*self.remarks, *(() if solution is None else solution.notes)],
        }


def _finite(number: float) -> float | None:
    return None if number == math.inf else number


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(ShownAsTable):
    """Bounds solved for one unknown, tightest first within each group."""

    unknown: str
    #: Each group's heading and rows. Ratios compare the rows of one group.
    groups: tuple[tuple[str, tuple[Row, ...]], ...]
    notes: tuple[str, ...]
    #: What the unknown prints by.
    _scope: Setting

    @property
    def rows(self) -> tuple[Row, ...]:
        return tuple(row for _, rows in self.groups for row in rows)

    @property
    def best(self) -> Bound:
        """The bound of the first row."""
        first = self.rows[0]
        if first.solution is None:
            raise BoundError(f"None of the bounds applies. {first.label}: {first.reason}")
        return first.bound

    def records(self) -> list[dict[str, Any]]:
        """One plain dict a row, for JSON or a data frame."""
        return [{**row.record(), "unknown": self.unknown} for row in self.rows]

    def latex(self, notation: Notation = "default") -> str:
        """A ``tabular`` for the booktabs package, with the notes under it."""
        # LaTeX does not wrap a heading, so a long one becomes a note.
        long = [heading for heading, _ in self.groups if len(heading) > 30 and len(self.groups) > 1]
        short = {heading: f"Setting {place}" for place, heading in enumerate(long, 1)}
        notes = (*(f"{short[heading]}: {heading}." for heading in long), *self.notes)
        typeset = replace(
            self,
            groups=tuple((short.get(heading, heading), rows) for heading, rows in self.groups),
            notes=tuple(note.replace(f"1 - {FAILURE_CHANCE.name}", "1 − δ") for note in notes),
        )
        return typeset._table(notation).latex()

    def _table(self, notation: Notation = "default") -> Table:
        lines: list[Sequence[Cell]] = []
        notes = []
        width = 4 if any(_flags(row) for row in self.rows) else 3
        for heading, rows in self.groups:
            if len(self.groups) > 1:
                lines.append((heading[0].upper() + heading[1:],))
            for row in rows:
                value: Cell = ""
                ratio: Cell = "" if row.ratio is None else _number(row.ratio, None, 4)
                if row.solution is not None:
                    value = _number(row.solution._as_value(), row.solution.at_least, 6)
                lines.append((row.label, value, ratio, _flags(row))[:width])
                for note in (row.reason,) if row.solution is None else row.solution.notes:
                    notes.append(note if note.startswith(row.label) else f"{row.label}: {note}")
        unknown = Math(
            self.unknown, latex(sympy.Symbol(self.unknown), notation, setting=self._scope)
        )
        headers = ("bound", unknown, "ratio", "remark")[:width]
        return Table(headers, lines, "lrrl"[:width], (*notes, *self.notes))

    def __bool__(self) -> NoReturn:
        raise BoundError("A comparison has no truth value; read its .best or .records().")


def _number(value: Any, up: bool | None, digits: int) -> Math:
    return Math(rounded(value, up, digits), rounded(value, up, digits, latex=True))


def _flags(row: Row) -> str:
    if row.solution is None:
        return "does not apply"
    return "; ".join([*(["vacuous"] if row.solution.vacuous else []), *row.remarks])


@evaluating()
def compare(
    *bounds: Any, solve: Any = None, values: Mapping[Any, Any] | None = None, **given: Any
) -> Comparison:
    """Solve each bound for one unknown, their quantity by default, and rank them, tightest first.

    Each bound takes the names that it has. With no bounds named, those of the catalogue that need
    no other values are ranked, setting by setting.

    >>> import symbounds as sb
    >>> sb.compare(sb.occam, sb.occam_exact, solve="N", H=1000, epsilon=0.05, delta=0.05)
    bound          N  ratio
    -----------  ---  -----
    occam_exact  194      1
    occam        199  1.026

    Args:
        bounds: Bounds, catalogue names, formulas, lists of these, or a mapping from labels.
        solve: The unknown.
        values: Values by name, as a mapping.
        given: Values by name.

    Returns:
        A table, with ``rows``, ``best``, ``records()`` and ``latex()``. A bound that does not apply
        has a row that says why.

    Raises:
        BoundError: If no bound has one of the names, or a value is outside its domain.
    """
    if (
        bounds
        and isinstance(bounds[-1], Mapping)
        and values is None
        and not _has_labels(bounds[-1])
    ):
        bounds, values = bounds[:-1], bounds[-1]
    given = merged(values, given)
    named = labelled(bounds)
    statements = [one._statement for one in (named or catalogue).values()]
    if solve is not None:
        unknown = shared_name(statements, solve)
    else:
        unknown = claim_name(statements if named else statements[:1])
        claims = {unknown, *(one.scope.total.name for one in statements if one.scope.total)}
        if claims & {shared_name(statements, name) for name in given}:
            example = statements[0].scope.size or statements[0].names[0]
            raise BoundError(f'{unknown} is given, so name the unknown, as in solve="{example}".')
    field = share_values(named or _fitting(unknown, given), given, unknown)
    if not named:
        field = [replace(one, objection=one.objection or impossible_count(one)) for one in field]
    rows = {one.label: _row(one, unknown) for one in field}
    solved = [one for one in field if rows[one.label].solution is not None]
    taken = {name for one in field for name in one.values}
    groups: dict[tuple[str, bool], list[Candidate]] = {}
    for one in solved:
        row = rows[one.label]
        assert row.solution is not None
        lower = one.statement.setting.side is Side.LOWER
        heading = f"{'lower' if lower else 'upper'} bounds" if named else row.setting
        groups.setdefault((heading, row.solution.at_least), []).append(one)
        if not named and (
            unused := [n for n in given if shared_name(statements, n) in taken - {*one.values}]
        ):
            rows[one.label] = replace(row, remarks=(f"ignores {', '.join(unused)}",))

    def precedence(key: tuple[str, bool]) -> tuple[bool, int, bool]:
        """Guarantees first, and among them those that use most of what was given."""
        first = groups[key][0]
        used = 0 if named else max(len(one.values) for one in groups[key])
        is_unusual = key[1] != first.plan(unknown).prefers_large
        return first.statement.setting.side is Side.LOWER, -used, is_unusual

    ranked = []
    for heading, least in sorted(groups, key=precedence):
        members = [rows[one.label] for one in groups[heading, least]]
        if (heading, not least) in groups:
            heading += f": the {'least' if least else 'greatest'} {unknown}"
        ranked.append((heading, _ranked(members, least)))
    refused = tuple(row for row in rows.values() if row.solution is None)
    if refused and len(ranked) == 1:
        ranked = [(ranked[0][0], ranked[0][1] + refused)]
    elif refused:
        ranked.append(("not ranked", refused))
    notes = differences(solved) if named else []
    if not named and len(groups) > 1:
        notes.append("The settings differ, so ratios compare only the rows under one heading.")
    scope = next(
        (one for one in field if accepts(one.statement, unknown)), field[0]
    ).statement.scope
    notes += [f"{one.label}: {words}" for one in solved if (words := impossible_count(one))]
    return Comparison(unknown, tuple(ranked), (*notes, *_own_assumptions(solved)), scope)


def _has_labels(mapping: Mapping[Any, Any]) -> bool:
    return any(
        isinstance(value, Bound) and not any(accepts(b._statement, key) for b in catalogue.values())
        for key, value in mapping.items()
    )


def _fitting(unknown: str, given: Mapping[str, Any]) -> dict[str, Bound]:
    """The catalogue's bounds that have the unknown and need no other value."""
    fitting = [
        one
        for one in share_values(catalogue, given, unknown)
        if accepts(one.statement, unknown)
        and unknown in (frame := one.plan(unknown).frame).condition.names
        and not frame.missing
    ]
    if not fitting:
        raise BoundError(
            f"No bound of the catalogue gives {unknown} from {', '.join(given) or 'no values'}; "
            "give more values, such as N and delta. sb.bounds lists what each needs."
        )
    statements = [form for one in fitting for form in (one.statement, one.bound._statement)]
    for name in given:
        if not any(accepts(statement, name) for statement in statements):
            users = [b._statement for b in catalogue.values() if accepts(b._statement, name)]
            needs = "; ".join(f"{one.name} has {', '.join(one.names)}" for one in users[:3])
            raise BoundError(f"Every bound with {name} needs more values ({needs}); give them.")
    return {one.label: one.bound for one in fitting}


def _row(one: Candidate, unknown: str) -> Row:
    row = Row(one.label, one.bound, setting_words(one.statement))
    try:
        solution = one.solve(unknown)
        if missing := one.plan(unknown).missing:
            return replace(row, reason=f"It needs a value for {', '.join(missing)}.")
    except BoundError as refusal:
        return replace(row, reason=str(refusal))
    return replace(row, solution=solution)


def _ranked(rows: list[Row], least: bool) -> tuple[Row, ...]:
    solutions = {row: row.solution for row in rows if row.solution is not None}
    sizes = {row: solution._as_value() for row, solution in solutions.items()}
    counts = Counter(sizes.values())
    for row, size in sizes.items():
        if counts[size] > 1:
            with suppress(BoundError):
                sizes[row] = solutions[row].digits(40)
    order = sorted(rows, key=sizes.__getitem__, reverse=not least)
    best = sizes[order[0]]

    def ratio(size: Any) -> mpmath.mpf | None:
        return (
            mpmath.mpf(1)
            if size == best
            else mpmath.fdiv(size, best, prec=53)
            if best > 0 <= size
            else None
        )

    return tuple(replace(row, ratio=ratio(sizes[row])) for row in order)


def _own_assumptions(field: list[Candidate]) -> Iterator[str]:
    """What some bounds of one setting assume and others do not."""
    settings: dict[str, list[Candidate]] = {}
    for one in field:
        settings.setdefault(setting_words(one.statement), []).append(one)
    for group in settings.values():
        holders: dict[str, list[str]] = {}
        for one in group:
            for assumption in one.statement.setting.assumptions:
                holders.setdefault(sentence(assumption), []).append(one.label)
        extras: dict[str, list[str]] = {}
        for words, labels in holders.items():
            if len(labels) < len(group):
                extras.setdefault(", ".join(labels), []).append(words)
        for names, sentences in extras.items():
            yield f"Assumed only by {names}: {' '.join(sentences)}"
