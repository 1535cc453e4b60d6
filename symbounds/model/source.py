"""Where a bound was published."""

import copy
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from symbounds.errors import BoundError
from symbounds.escaping import escape

#: The BibTeX field that holds the venue, by entry type.
_VENUE_FIELDS = {
    "article": "journal",
    "inproceedings": "booktitle",
    "incollection": "booktitle",
    "book": "publisher",
    "techreport": "institution",
}
_SMALL_WORDS = frozenset({"a", "an", "of", "on", "some", "the"})


@dataclass(frozen=True, init=False)
class Source:
    """A publication, to give to ``Bound.parse``. All fields are plain text.

    >>> Source(["Novikoff, Albert"], "On convergence proofs on perceptrons", 1962)
    Albert Novikoff. On convergence proofs on perceptrons. 1962.

    Args:
        authors: Each as "Family, Given", "Family, Suffix, Given" or "Given Family". One text may
            join several by "and".
        title: Its title.
        year: Its year.
        venue: The journal, proceedings, publisher or form of publication.
        kind: The BibTeX type: article, inproceedings, incollection, book, techreport or misc.
        details: Further BibTeX fields, such as volume, number and pages, as a mapping or as pairs.

    Raises:
        BoundError: If a field is not of that kind.
    """

    __module__ = "symbounds"

    authors: tuple[str, ...]
    title: str
    year: int | None
    venue: str
    kind: str
    details: tuple[tuple[str, str], ...]
    #: The result is not quite the one that it states. The publication is the same either way.
    is_adapted: bool = field(default=False, init=False, compare=False)

    def __init__(
        self,
        authors: str | Iterable[str],
        title: str,
        year: int | None = None,
        venue: str = "",
        kind: str = "article",
        details: Mapping[str, object] | Iterable[tuple[str, object]] = (),
    ) -> None:
        try:
            people = tuple(authors.split(" and ") if isinstance(authors, str) else authors)
            more = tuple((name, str(value)) for name, value in dict(details).items())
        except (TypeError, ValueError):
            raise BoundError("A source's authors are a list, and its details a mapping.") from None
        if not all(isinstance(text, str) for text in (*people, title, venue)):
            raise BoundError("A source's authors, title and venue are text.")
        if not (year is None or str(year).isdigit()):
            raise BoundError(f"A source's year is a whole number, not {year!r}.")
        if kind not in (*_VENUE_FIELDS, "misc") or not all(str(name).isalpha() for name, _ in more):
            raise BoundError(
                f"A source's kind is one of {', '.join(_VENUE_FIELDS)} and misc, and its details "
                "are BibTeX fields, such as pages."
            )
        values = (people, title, None if year is None else int(year), venue, kind, more, False)
        vars(self).update(zip(self.__annotations__, values, strict=True))

    def adapted(self) -> "Source":
        """The same publication, for a result that it states with another constant or range."""
        source = copy.copy(self)
        vars(source)["is_adapted"] = True
        return source

    @property
    def credit(self) -> str:
        """The reference as it follows a result, with "Adapted from" where that is so."""
        return f"Adapted from {self}" if self.is_adapted else str(self)

    @property
    def key(self) -> str:
        """The key to cite: the first author, the year and the title's first word."""
        family = self.families[0] if self.authors else ""
        word = next((w for w in self.title.lower().split() if w not in _SMALL_WORDS), "")
        letters = unicodedata.normalize("NFKD", f"{family}{self.year or ''}{word}".lower())
        return re.sub("[^a-z0-9]", "", letters)

    @property
    def families(self) -> list[str]:
        """The authors' family names."""
        return [a.partition(",")[0] if "," in a else a.rpartition(" ")[2] for a in self.authors]

    def __repr__(self) -> str:
        return str(self)

    def bibtex(self) -> str:
        """A BibTeX entry, in ASCII, under ``key``."""
        fields = {
            "author": " and ".join(map(escape, self.authors)),
            "title": self._protected_title(),
            _VENUE_FIELDS.get(self.kind, "howpublished"): escape(self.venue),
            **{name: escape(value) for name, value in self.details},
            "year": str(self.year or ""),
        }
        lines = (f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@{self.kind}{{{self.key},\n{''.join(lines)}}}"

    def _protected_title(self) -> str:
        """BibTeX lowers a paper's title, so its names and acronyms go in braces."""
        return " ".join(
            f"{{{escape(word)}}}"
            if self.kind != "book" and word[not place :] != word[not place :].lower()
            else escape(word)
            for place, word in enumerate(self.title.split())
        )

    def __str__(self) -> str:
        names = [_spoken(author) for author in self.authors]
        authors = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
        details = dict(self.details)
        edition = f"{details['edition'].lower()} edition" if "edition" in details else ""
        venue = f"{self.venue} {details.get('volume', '')}".strip()
        published = filter(None, [edition, venue, details.get("pages"), str(self.year or "")])
        return " ".join(f"{part}." for part in (authors, self.title, ", ".join(published)) if part)


def _spoken(author: str) -> str:
    """A name in the order in which it is said."""
    *family, given = author.split(", ")
    return " ".join([given, *family])
