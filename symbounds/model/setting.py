"""What a bound is about. Engines read this, and never a bound's name."""

from dataclasses import dataclass
from enum import StrEnum

import sympy


class Sense(StrEnum):
    PROBABILITY = "with probability 1 - delta"
    EXPECTATION = "in expectation"
    ALWAYS = "always"
    UNSPECIFIED = "unspecified"


class Side(StrEnum):
    UPPER = "upper"
    LOWER = "lower"


class Risk(StrEnum):
    """How the risk relates to epsilon."""

    UNRELATED = "unrelated"
    EQUAL = "risk = epsilon"
    OFFSET = "risk = train_loss + epsilon"


@dataclass(frozen=True)
class Quantity:
    """The thing that is bounded."""

    key: str
    #: A noun phrase in plain words.
    description: str
    risk: Risk = Risk.UNRELATED
    #: A claim at or past this value is empty. With a training loss, it also limits that loss.
    trivial: int | None = None
    #: The parameter that carries the bound's value.
    parameter: str = "epsilon"
    #: The kinds of value that a bound on this quantity may stand for in another bound.
    kinds: tuple[str, ...] = ()


@dataclass(frozen=True)
class Assumption:
    """A keyed sentence in plain words. Each ``{}`` in it takes the next of ``formulas``."""

    key: str
    sentence: str
    formulas: tuple[sympy.Expr, ...] = ()

    def __repr__(self) -> str:
        return self.sentence.format(*self.formulas)


@dataclass(frozen=True)
class Setting:
    quantity: Quantity
    sense: Sense
    assumptions: tuple[Assumption, ...] = ()
    side: Side = Side.UPPER
    #: Pairs of a parameter and the kind of value that a bound given for it must be.
    accepts: tuple[tuple[str, str], ...] = ()

    @property
    def keys(self) -> frozenset[str]:
        return frozenset(assumption.key for assumption in self.assumptions)

    def __repr__(self) -> str:
        side = "An upper" if self.side is Side.UPPER else "A lower"
        lines = [f"{side} bound on {self.quantity.description} ({self.sense})."]
        return "\n  ".join([*lines, *map(repr, self.assumptions)])
