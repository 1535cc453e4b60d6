"""A reading that fails, and how it is shown."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NoReturn

from symbounds.bound import Bound
from symbounds.errors import BoundError
from symbounds.model.source import Source
from symbounds.notation.write.tables import ShownAsTable, Table
from symbounds.notation.write.text import text


@dataclass(frozen=True, repr=False)
class Counterexample:
    """On ``instance``, ``quantity`` is ``actual`` or more, where the reading allows ``claimed``."""

    instance: str
    quantity: str
    actual: float
    claimed: float

    @property
    def violated(self) -> bool:
        return self.actual > self.claimed

    def __bool__(self) -> NoReturn:
        raise BoundError("A counterexample has no truth value; read its .violated.")

    def __repr__(self) -> str:
        relation = ">" if self.violated else "<="
        return f"{self.instance}: {self.quantity} {self.actual:.4g} {relation} {self.claimed:.4g}"


@dataclass(frozen=True, repr=False)
class Erratum:
    """A statement that is false as it may be read, with the entry that holds the true form."""

    title: str
    source: Source
    #: The text states it so. Otherwise it is only a natural reading of the text.
    printed: bool
    statement: str
    #: What is missing, and what survives.
    remedy: str
    entry: Bound
    _instances: Callable[[], Iterator[Counterexample]]

    @property
    def name(self) -> str:
        return self._instances.__name__

    def run(self) -> tuple[Counterexample, ...]:
        """Compute the counterexample's numbers; one reading has two counterexamples."""
        return tuple(self._instances())

    def _fields(self) -> list[tuple[str, str]]:
        true_form = self.entry._statement
        conditions = "".join(f", if {text(part)}" for part in true_form.requires)
        formula = true_form.condition if true_form.explicit is None else true_form.explicit
        return [
            ("Source", f"{_author(self.source)}, {self.source.title}"),
            ("As printed" if self.printed else "As it may be read", self.statement),
            *(("Counterexample", f"{found}.") for found in self.run()),
            ("Remedy", self.remedy),
            ("True form", f"sb.{self.entry.name}: {text(formula)}{conditions}"),
        ]

    def __repr__(self) -> str:
        lines = (
            textwrap.fill(f"{label}: {words}", 96, initial_indent="  ", subsequent_indent="    ")
            for label, words in self._fields()
        )
        return "\n".join([self.title, *lines])

    def _repr_html_(self) -> str:
        return Table(("", self.title), self._fields()).html()


class Errata(ShownAsTable, tuple[Erratum, ...]):
    """A tuple that shows as a table."""

    __slots__ = ()

    def _table(self) -> Table:
        rows = [
            (str(at), it.title, _author(it.source), "yes" if it.printed else "no", it.entry.name)
            for at, it in enumerate(self)
        ]
        return Table(("i", "reading", "text", "printed so", "true form"), rows, "r")


def _author(source: Source) -> str:
    return source.families[0]
