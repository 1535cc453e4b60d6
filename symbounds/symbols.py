"""The parameters of the bounds, as SymPy symbols.

A symbol carries only its sign, because SymPy collapses ``N >= 1`` for an integer N.
Wholeness and limits stand in the table below.

>>> from symbounds.symbols import N, delta
>>> (N * delta).is_positive
True
"""

from dataclasses import dataclass
from fractions import Fraction

import sympy

__all__ = [
    "KL", "N0", "A", "B", "D", "H", "L", "N", "R", "beta", "c", "d", "delta", "epsilon",
    "errors", "gamma", "growth", "k", "mu", "rad", "rad_abs", "risk", "sample_variance",
    "train_loss", "variance",
]  # fmt: skip


@dataclass(frozen=True)
class Parameter:
    """A name with its domain: by default, a positive real."""

    name: str
    meaning: str = "a positive real"
    whole: bool = False
    may_be_zero: bool = False
    below_one: bool = False
    #: A measure of a class's size. Where a formula holds at both ends, the small end is meant.
    capacity: bool = False
    #: A sample size: where it is not whole, it rounds down, and other counts round up.
    size: bool = False

    @property
    def symbol(self) -> sympy.Symbol:
        if self.may_be_zero:
            return sympy.Symbol(self.name, nonnegative=True)
        return sympy.Symbol(self.name, positive=True)

    @property
    def typical_value(self) -> Fraction:
        t = {"N": 10**6, "growth": 10**6, "delta": Fraction(1, 20), "epsilon": Fraction(1, 10)}
        if self.whole:
            return Fraction(t.get(self.name, 10))
        if self.may_be_zero:
            return Fraction(1, 100)
        return Fraction(t.get(self.name, 2 if self.capacity else Fraction(1, 3)))

    @property
    def least(self) -> int:
        """The lower end of the domain, which a positive real never reaches."""
        return int(self.whole and not self.may_be_zero)

    @property
    def domain(self) -> str:
        if self.whole:
            return f"a whole number, at least {self.least}"
        if self.below_one:
            return "strictly between 0 and 1"
        return "at least 0" if self.may_be_zero else "positive"


PARAMETERS: dict[str, Parameter] = {}

#: Other spellings, and the parameter that each stands for.
SPELLINGS = {
    "n": "N", "m": "N", "eps": "epsilon", "ε": "epsilon", "ϵ": "epsilon", "δ": "delta",
    "γ": "gamma", "μ": "mu", "β": "beta",
}  # fmt: skip


def _declare(name: str, meaning: str, **domain: bool) -> sympy.Symbol:
    PARAMETERS[name] = Parameter(name, meaning, **domain)
    return PARAMETERS[name].symbol


N = _declare("N", "sample size", whole=True, size=True)
H = _declare("H", "number of hypotheses", whole=True, capacity=True)
A = _declare("A", "number of vectors", whole=True, capacity=True)
d = _declare("d", "VC dimension", whole=True, capacity=True)
D = _declare("D", "input dimension", whole=True, capacity=True)
k = _declare("k", "number of examples or variables", whole=True, may_be_zero=True, capacity=True)
growth = _declare("growth", "number of labellings", whole=True)
KL = _declare("KL", "KL(posterior || prior)", may_be_zero=True, capacity=True)
rad = _declare("rad", "Rademacher complexity", may_be_zero=True, capacity=True)
rad_abs = _declare("rad_abs", "absolute Rademacher complexity", may_be_zero=True, capacity=True)
R = _declare("R", "radius", capacity=True)
B = _declare("B", "weight norm", capacity=True)
L = _declare("L", "Lipschitz constant", capacity=True)
gamma = _declare("gamma", "margin")
mu = _declare("mu", "strong convexity")
beta = _declare("beta", "smoothness")
c = _declare("c", "constant")
N0 = _declare("N0", "tuning sample size")
variance = _declare("variance", "variance of the loss", may_be_zero=True)
sample_variance = _declare("sample_variance", "unbiased sample variance", may_be_zero=True)
errors = _declare("errors", "number of errors", whole=True, may_be_zero=True, capacity=True)
train_loss = _declare("train_loss", "mean loss on the sample", may_be_zero=True, capacity=True)
risk = _declare("risk", "expected loss")
epsilon = _declare("epsilon", "accuracy")
delta = _declare("delta", "failure probability", below_one=True)


def parameter(name: str) -> Parameter:
    """The library's parameter of this name; any other name is a positive real."""
    return PARAMETERS.get(name) or Parameter(name)


def in_reading_order(names: "set[str] | frozenset[str]") -> list[str]:
    """Sample size, capacity, other names, then the losses, accuracy and confidence."""
    rank = {name: place for place, name in enumerate(PARAMETERS)}
    return sorted(names, key=lambda name: (rank.get(name, rank["errors"] - 0.5), name))
