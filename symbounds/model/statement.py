"""A bound's data."""

from dataclasses import dataclass

import sympy

from symbounds.expr.inequality import Inequality
from symbounds.expr.trees import names_in
from symbounds.model.setting import Risk, Sense, Setting, Side
from symbounds.model.source import Source
from symbounds.symbols import Parameter, in_reading_order, parameter


@dataclass(frozen=True)
class Statement:
    """Wherever ``condition`` and ``requires`` hold, the setting's quantity is within its claim."""

    name: str
    title: str
    setting: Setting
    condition: Inequality
    requires: tuple[Inequality, ...] = ()
    source: Source | None = None
    #: Each parameter of the setting that has been replaced, in terms of the present parameters.
    substitutions: tuple[tuple[str, sympy.Expr], ...] = ()
    #: Parameters that kept their domain through a change of name.
    renamed: tuple[Parameter, ...] = ()
    #: The quantity is the worst of this many, by a union bound.
    copies: sympy.Expr = sympy.S.One
    #: How many probabilistic bounds, besides the first, were composed and share delta.
    nested: int = 0
    #: Where to turn when a question is outside this bound's range.
    elsewhere: str = ""

    @property
    def names(self) -> list[str]:
        """The parameters of the condition and the requirements."""
        parts = (part.names for part in self.requires)
        return in_reading_order(self.condition.names.union(*parts))

    def parameter(self, name: str) -> Parameter:
        return next((own for own in self.renamed if own.name == name), None) or parameter(name)

    def current(self, name: str) -> sympy.Expr:
        """What a parameter of the setting has become."""
        return dict(self.substitutions).get(name, parameter(name).symbol)

    @property
    def bounded(self) -> str:
        """The setting's parameter that carries the bound's value: epsilon, risk, growth or d."""
        quantity = self.setting.quantity
        has_risk = "risk" in self.condition.names or "risk" in dict(self.substitutions)
        return "risk" if has_risk and quantity.risk is not Risk.UNRELATED else quantity.parameter

    @property
    def explicit(self) -> sympy.Expr | None:
        """The formula for the bounded parameter, if that stands alone on its side."""
        formula, alone = self.condition.small, self.condition.large
        if self.setting.side is Side.LOWER:
            formula, alone = alone, formula
        stands_alone = alone.is_Symbol and alone == self.current(self.bounded)
        return formula if stands_alone and alone.name not in names_in(formula) else None

    @property
    def is_probabilistic(self) -> bool:
        return self.setting.sense is Sense.PROBABILITY
