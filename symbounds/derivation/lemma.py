"""A lemma: a theorem that is cited, as patterns that a derivation can match."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import sympy

from symbounds.derivation.terms import Term, meanings, typesetter
from symbounds.errors import BoundError
from symbounds.escaping import escape_markdown
from symbounds.expr.binders import Probability, Random
from symbounds.expr.inequality import Inequality
from symbounds.model.assumption import Assumption
from symbounds.model.parameter import Parameter
from symbounds.model.setting import FAILURE_CHANCE
from symbounds.model.source import Source
from symbounds.notation.write.tables import ShownAsTable, Table
from symbounds.notation.write.text import show

# The variables of a pattern. X and Y stand for random expressions, the others for constants.
X, Y = Random("X", real=True), Random("Y", real=True)
a, b, i, j, n, r, s, u, strict = sympy.symbols("a b i j n r s u strict", real=True)
#: The free parameter of a lemma, and the chance that a form may fail.
FREE = Parameter("lambda").customised(spellings=("lam", "lamda"))
lam, share = FREE.symbol, FAILURE_CHANCE.symbol
VARIABLES = frozenset({X, Y, a, b, i, j, n, r, s, u, strict, lam})

_OWN_SOURCE = "The setting itself."


def tail(large: sympy.Expr, small: sympy.Expr) -> sympy.Expr:
    """P(large > small), in a lemma that is also true with >= throughout."""
    return Probability(large, small, strict)


@dataclass(frozen=True)
class Form:
    """``left relation right``, wherever the side conditions and the assumptions hold."""

    left: sympy.Expr
    relation: str
    right: sympy.Expr
    assumes: tuple[Assumption, ...] = ()
    conditions: tuple[Inequality, ...] = ()
    #: Variables that must be whole numbers.
    whole: tuple[sympy.Symbol, ...] = ()
    #: It holds with probability 1 - delta, not always.
    may_fail: bool = False

    def __str__(self) -> str:
        left, right = (show(side.xreplace({strict: 1})) for side in (self.left, self.right))
        return f"{left} {self.relation} {right}" + (
            f" with probability 1 - {share}" if self.may_fail else ""
        )

    @property
    def side_conditions(self) -> tuple[str, ...]:
        return (*map(show, self.conditions), *(f"{name} is whole" for name in self.whole))


def in_words(assumption: Assumption) -> str:
    return assumption.written(show)


@dataclass(frozen=True, repr=False)
class Lemma:
    """A named theorem, in one form for each kind of term that it speaks of."""

    name: str
    title: str
    source: Source | None
    forms: tuple[Form, ...]
    terms: Mapping[str, Term] = field(default_factory=dict, compare=False)

    @property
    def statement(self) -> str:
        """Each form, on a line of its own."""
        return "\n".join(map(str, self.forms))

    @property
    def conditions(self) -> tuple[tuple[str, ...], ...]:
        """For each form, the side conditions that are proved whenever it is cited."""
        return tuple(form.side_conditions for form in self.forms)

    def __repr__(self) -> str:
        lines = [f"{self.name}: {self.title}"]
        for form in self.forms:
            lines.append(f"  {form}")
            if form.side_conditions:
                lines.append(f"      if {', '.join(form.side_conditions)}")
            lines += [f"      {in_words(assumption)}" for assumption in form.assumes]
        sides = (side for form in self.forms for side in (form.left, form.right))
        lines += [f"{meaning}." for meaning in meanings(sides, self.terms)]
        return "\n".join([*lines, f"Source: {self.source or _OWN_SOURCE}"])

    def _repr_markdown_(self) -> str:
        typeset = typesetter("default", None, self.terms)
        lines = [f"**{escape_markdown(self.title)}**", ""]
        for form in self.forms:
            left, right = (typeset(side.xreplace({strict: 1})) for side in (form.left, form.right))
            sign = "=" if form.relation == "=" else r"\le"
            notes = [
                *([f"With probability $1 - {typeset(share)}$."] if form.may_fail else []),
                *(f"If ${typeset(condition)}$." for condition in form.conditions),
                *(escape_markdown(in_words(assumption)) for assumption in form.assumes),
            ]
            lines.append(f"- ${left} {sign} {right}$. {' '.join(notes)}")
        return "\n".join([*lines, "", escape_markdown(str(self.source or _OWN_SOURCE))])


class Library(ShownAsTable, Mapping[str, Lemma]):
    """The lemmas by name. Read-only."""

    def __init__(self, terms: Mapping[str, Term], *lemmas: Lemma) -> None:
        self._lemmas = {lemma.name: replace(lemma, terms=terms) for lemma in lemmas}

    def __getitem__(self, name: str) -> Lemma:
        if name not in self._lemmas:
            raise _NoSuchLemma(f"There is no lemma {name!r}; use one of {', '.join(self)}.")
        return self._lemmas[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._lemmas)

    def __len__(self) -> int:
        return len(self._lemmas)

    def _table(self) -> Table:
        rows = tuple(
            (name if place == 0 else "", str(form))
            for name, lemma in self.items()
            for place, form in enumerate(lemma.forms)
        )
        return Table(("lemma", "statement"), rows)

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)


class _NoSuchLemma(BoundError, KeyError):
    """A refusal that ``in`` and ``get`` also understand."""

    __str__ = BoundError.__str__
