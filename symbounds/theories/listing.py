"""The catalogue as a read-only mapping that shows as a table."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

from symbounds.bound import Bound
from symbounds.errors import BoundError
from symbounds.notation.write.tables import ShownAsTable, Table


class _NoSuchBound(BoundError, KeyError):
    __str__ = BoundError.__str__


class Catalogue(ShownAsTable, Mapping[str, Bound]):
    """The bounds by name. Each is also an attribute of ``symbounds``."""

    def __init__(self, families: Mapping[str, Sequence[Bound]]) -> None:
        self._families = families
        self._bounds = {bound.name: bound for family in families.values() for bound in family}

    def __getitem__(self, name: str) -> Bound:
        if name not in self._bounds:
            close = get_close_matches(str(name)[:40].lower().replace("-", "_"), self._bounds)
            hint = f"did you mean {' or '.join(close)}?" if close else "see the list of bounds."
            raise _NoSuchBound(f"There is no bound named {str(name)[:40]!r}; {hint}")
        return self._bounds[name]

    def __contains__(self, name: object) -> bool:
        return name in self._bounds

    def __iter__(self) -> Iterator[str]:
        return iter(self._bounds)

    def __len__(self) -> int:
        return len(self._bounds)

    def _table(self) -> Table:
        rows: list[tuple[str, ...]] = []
        for title, family in self._families.items():
            rows.append((title,))
            rows += [(b.name, b.title, ", ".join(map(str, b.parameters))) for b in family]
        return Table(("name", "title", "parameters"), tuple(rows))

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)
