"""Where a bound was published."""

import re
import unicodedata
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Source:
    """A publication. All fields are plain text."""

    #: Each as "Family, Given" or "Family, Suffix, Given".
    authors: tuple[str, ...]
    title: str
    year: int | None = None
    #: The journal, proceedings, publisher or form of publication.
    venue: str = ""
    #: The BibTeX entry type: article, inproceedings, incollection, book, techreport or misc.
    kind: str = "article"
    #: Further BibTeX fields, such as volume, number and pages.
    details: tuple[tuple[str, str], ...] = ()

    @property
    def key(self) -> str:
        """The key to cite: the first author, the year and the title's first word."""
        family = self.authors[0].split(",")[0] if self.authors else ""
        word = next((w for w in self.title.lower().split() if w not in _SMALL_WORDS), "")
        letters = unicodedata.normalize("NFKD", f"{family}{self.year or ''}{word}".lower())
        return re.sub("[^a-z0-9]", "", letters)

    def __repr__(self) -> str:
        return str(self)

    def bibtex(self) -> str:
        """A BibTeX entry, in ASCII."""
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
