"""One table, for the terminal, for Jupyter and for a paper."""

import html
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from symbounds.escaping import escape


@dataclass(frozen=True)
class Math:
    """A cell that is a formula or a number, in both of its forms."""

    text: str
    latex: str

    def __str__(self) -> str:
        return self.text


Cell = str | Math


@dataclass(frozen=True, repr=False)
class Table:
    """Rows of cells. In a table of several columns, a row of one cell heads a group.

    >>> Table(("bound", "N"), [("occam", "199"), ("vc", "41886")], align="lr")
    bound      N
    -----  -----
    occam    199
    vc     41886
    """

    headers: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    #: "l" or "r" for each column; left where it is not given.
    align: str = ""
    #: Sentences that stand under the table.
    notes: Sequence[str] = ()

    @property
    def _sides(self) -> str:
        return self.align.ljust(len(self.headers), "l")

    def _is_heading(self, row: Sequence[Cell]) -> bool:
        return len(row) == 1 < len(self.headers)

    def text(self) -> str:
        body = [row for row in self.rows if not self._is_heading(row)]
        columns = zip(self.headers, *body, strict=True)
        widths = [max(len(_plain(cell)) for cell in column) for column in columns]

        def line(row: Sequence[Cell]) -> str:
            if self._is_heading(row):
                return "\n" + _plain(row[0])
            return "  ".join(
                _plain(cell).rjust(width) if side == "r" else _plain(cell).ljust(width)
                for cell, width, side in zip(row, widths, self._sides, strict=True)
            ).rstrip()

        rule = ["-" * width for width in widths]
        return "\n".join([*map(line, (self.headers, rule, *self.rows)), *self.notes])

    def html(self) -> str:
        def line(row: Sequence[Cell], tag: str = "td") -> str:
            if self._is_heading(row):
                span = f'colspan="{len(self.headers)}" style="text-align: left"'
                return f"<tr><th {span}>{_html(row[0])}</th></tr>"
            styles = ("right" if side == "r" else "left" for side in self._sides)
            cells = (
                f'<{tag} style="text-align: {style}">{_html(cell)}</{tag}>'
                for cell, style in zip(row, styles, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        head = f"<table>\n<thead>{line(self.headers, 'th')}</thead>\n<tbody>"
        notes = (f"<p>{_html(note)}</p>" for note in self.notes)
        return "\n".join([head, *map(line, self.rows), "</tbody>\n</table>", *notes])

    def latex(self) -> str:
        """A ``tabular`` for the booktabs package, with the notes as paragraphs under it."""
        lines = [rf"\begin{{tabular}}{{{self._sides}}}", r"\toprule", _latex_row(self.headers)]
        for place, row in enumerate(self.rows):
            if place == 0 or self._is_heading(row):
                lines.append(r"\midrule")
            if self._is_heading(row):
                span = rf"\multicolumn{{{len(self.headers)}}}{{l}}"
                lines.append(rf"{span}{{\emph{{{_latex(row[0])}}}}} \\")
            else:
                lines.append(_latex_row(row))
        notes = (rf"\par\smallskip{{\footnotesize {escape(note)}\par}}" for note in self.notes)
        return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", *notes])

    __repr__ = text
    _repr_html_ = html


def _plain(cell: Cell) -> str:
    return " ".join(str(cell).splitlines())


def _html(cell: Cell) -> str:
    if isinstance(cell, Math):
        return f"${html.escape(cell.latex)}$"
    # MathJax does not look for its delimiters across elements.
    return html.escape(cell).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def _latex(cell: Cell) -> str:
    return f"${cell.latex}$" if isinstance(cell, Math) else escape(cell)


def _latex_row(row: Sequence[Cell]) -> str:
    line = " & ".join(map(_latex, row)) + r" \\"
    # A leading star would belong to the line break before it.
    return "{}" + line if line.startswith("*") else line


class ShownAsTable(ABC):
    """Something that shows as its table, at the prompt and in Jupyter."""

    @abstractmethod
    def _table(self) -> Table: ...

    def __repr__(self) -> str:
        return self._table().text()

    def _repr_html_(self) -> str:
        return self._table().html()
