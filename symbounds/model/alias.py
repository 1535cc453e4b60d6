"""Another name for a parameter, such as the confidence for the failure probability."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import sympy

from symbounds.expr.trees import names_in, substitute
from symbounds.model.parameter import Parameter


@dataclass(frozen=True)
class Alias:
    """``name = formula``, and so ``parameter = inverse``. Both may have other parameters."""

    name: str
    parameter: str
    formula: sympy.Expr
    inverse: sympy.Expr
    #: It rises with the parameter.
    rises: bool = True
    #: A bound that is written in the alias takes the parameter too.
    is_two_way: bool = False
    #: In a formula, the name is short for its formula.
    is_shorthand: bool = False
    #: The key of an assumption under which the formula never has to round.
    exact_under: str = ""
    #: The domain and the meaning of the name, unless it is a parameter itself.
    own: Parameter | None = None

    @property
    def others(self) -> frozenset[str]:
        return names_in(self.formula) - {self.parameter}

    def partner(self, name: str) -> str | None:
        """The other of its two names."""
        return {self.name: self.parameter, self.parameter: self.name}.get(name)

    def value_of(self, name: str) -> sympy.Expr:
        """One of its two names, in terms of the other."""
        return self.formula if name == self.name else self.inverse

    def substitute(self, values: Mapping[str, sympy.Expr]) -> "Alias":
        formula, inverse = (substitute(side, values) for side in (self.formula, self.inverse))
        return replace(self, formula=formula, inverse=inverse)
