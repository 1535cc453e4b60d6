"""How a field writes: its books' symbols, the phrases that they make, and its stock guarantees."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sympy

from symbounds.model.alias import Alias


class Occurrence(NamedTuple):
    """Where a phrase was found."""

    #: The glyphs of the phrase, and those of the rest of the formula.
    inside: tuple[str, ...]
    outside: tuple[str, ...]
    is_latex: bool
    in_use: Collection[str]
    #: What it would be read as.
    symbol: sympy.Symbol


class Phrase(NamedTuple):
    """A symbol of several glyphs, as a pattern on their flat text. With no name, it is skipped."""

    name: str
    pattern: str


def _apart(default: Any = dict) -> Any:
    return field(default_factory=default, compare=False, repr=False)


@dataclass(frozen=True)
class Conventions:
    """The key names them. A declared setting has the plain ones, which are empty."""

    key: str = "plain"
    #: For each book, LaTeX templates by parameter. A key in capitals is a part of the notation.
    books: Mapping[str, Mapping[str, str]] = _apart()
    #: What each slot of a template, such as ``#N``, stands for. They are filled in this order.
    slots: Mapping[str, str] = _apart()
    #: The parameters that show inside other symbols once they are replaced.
    inner_names: tuple[str, ...] = _apart(tuple)
    #: The names in the order in which they are listed. ``...`` stands for all others.
    order: tuple[str, ...] = _apart(tuple)
    #: Runs of letters that are one word, and letters that stand for something alone.
    words: frozenset[str] = _apart(frozenset)
    #: Pairs of letters that are a product even in plain text, as in log(eN/d).
    products: tuple[str, ...] = _apart(tuple)
    #: Every way that the books print a name, the other ways to write it, and when those count.
    printed: Mapping[str, str] = _apart()
    phrases: tuple[Phrase, ...] = _apart(tuple)
    tests: Mapping[str, Callable[[Occurrence], bool]] = _apart()
    #: Words for a quantity, which make a guarantee wherever they stand alone on the left.
    quantity_words: frozenset[str] = _apart(frozenset)
    #: For a glossary: the subject and the formula that define a parameter.
    definitions: Mapping[str, tuple[str, str]] = _apart()
    #: The total that a runner means, where the quantity has none.
    usual_total: Alias | None = field(default=None, compare=False)
    #: What reads the field's stock guarantees: it takes a ``Typed`` and gives a ``Reading``.
    idioms: tuple[Callable[..., Any], ...] = _apart(tuple)

    def fill(self, template: str, table: Mapping[str, str], used: set[str] | None = None) -> str:
        """A template with its slots filled from a table of templates. ``used`` gets their keys."""
        for slot, name in self.slots.items():
            if slot in template:
                value = table[name]
                if used is not None:
                    used.add(name)
                script = value if len(value) == 1 else f"{{{value}}}"
                for mark in "_^":
                    template = template.replace(mark + slot, mark + script)
                template = template.replace(slot, value)
        return template
