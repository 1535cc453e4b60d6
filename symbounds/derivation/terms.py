"""The terms of a theory, and the parameters that are random."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import sympy
from sympy.core.function import AppliedUndef

from symbounds.expr.binders import Random, RandomOfHypothesis
from symbounds.model.parameter import Role
from symbounds.model.setting import Setting
from symbounds.notation.write.glyphs import Notation
from symbounds.notation.write.latex import Typesetter


@dataclass(frozen=True)
class Term:
    """A named quantity that lemmas speak of. To the prover it is opaque, but for its range."""

    name: str
    meaning: str
    latex: str
    #: What a short symbol stands for, in LaTeX.
    definition: str = ""
    #: The names of its arguments. A random variable has None.
    arguments: tuple[str, ...] | None = None
    low: int | None = None
    high: int | None = None
    is_of_hypothesis: bool = False
    #: What its name alone stands for, if it takes arguments.
    usual_arguments: tuple[sympy.Expr, ...] = ()

    def __call__(self, *arguments: sympy.Expr | int) -> sympy.Expr:
        sign = "real" if self.low is None else "positive" if self.low else "nonnegative"
        if self.arguments is None:
            kind = RandomOfHypothesis if self.is_of_hypothesis else Random
            return kind(self.name, **{sign: True})
        return sympy.Function(self.name, **{sign: True})(*arguments)


def meanings(formulas: Iterable[sympy.Expr], terms: Mapping[str, Term]) -> Iterator[str]:
    """What each term in the formulas is, in words."""
    parts = (part for formula in formulas for part in sympy.preorder_traversal(formula))
    names = dict.fromkeys(part.name for part in parts if isinstance(part, Random | AppliedUndef))
    for term in (terms[name] for name in names if name in terms):
        arguments = f"({', '.join(term.arguments)})" if term.arguments else ""
        yield f"{term.name}{arguments} is {term.meaning}"


def observed_in(setting: Setting) -> dict[str, sympy.Expr]:
    """The parameters that are read off the sample, as random variables."""
    names = setting.with_role(Role.OBSERVED)
    return {name: Random(name, **setting.symbol(name).assumptions0) for name in names}


def typesetter(
    notation: Notation, setting: Setting | None, terms: Mapping[str, Term]
) -> Typesetter:
    return Typesetter(notation, setting, terms={name: term.latex for name, term in terms.items()})
