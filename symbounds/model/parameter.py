"""A name in a bound, with its meaning, its domain and its role."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import Any

import sympy

from symbounds.errors import BoundError
from symbounds.escaping import checked_symbol, spell_greek
from symbounds.model.domain import Domain


class Role(StrEnum):
    """What the engines know of a parameter. They never go by its name."""

    #: The number of examples or rounds.
    SIZE = "size"
    #: A measure of how hard the problem is. Of two edges, the smaller is meant.
    CAPACITY = "capacity"
    #: The probability with which the bound may fail.
    CHANCE = "failure chance"
    #: Read off the sample, and so random.
    OBSERVED = "observed"
    #: A target that tends to 0 in a rate.
    ACCURACY = "accuracy"


_TYPICAL = {Role.SIZE: Fraction(10**6), Role.CHANCE: Fraction(1, 20)}


@dataclass(frozen=True, init=False, repr=False)
class Parameter:
    """A name for ``Setting.declare``.

    >>> Parameter("K", "the number of experts", whole=True, domain="K >= 2", role="capacity")
    K: the number of experts (a whole number, at least 2; capacity)

    Args:
        name: Letters, digits and underscores. A Greek letter is spelled out.
        meaning: A noun phrase in plain words.
        domain: "positive", "nonnegative", "real", an interval such as "[0, 1]", or limits by
            numbers such as "K >= 2".
        whole: Whether it is a whole number.
        role: "size", "capacity", "failure chance", "observed" or "accuracy".
        latex: Its symbol, where that is not the name.

    Raises:
        BoundError: If the name, the domain, the role or the symbol cannot be read.
    """

    __module__ = "symbounds"

    name: str
    meaning: str
    domain: Domain
    role: Role | None
    latex: str
    custom: "Custom"

    def __init__(
        self,
        name: str,
        meaning: str = "",
        *,
        domain: str | Domain | None = None,
        whole: bool = False,
        role: str | None = None,
        latex: str | None = None,
        custom: "Custom | None" = None,
    ) -> None:
        if not isinstance(domain, Domain):
            typed, name, role = name, _checked_name(name), _checked_role(role)
            if not (isinstance(meaning, str) and isinstance(domain, str | None)):
                raise BoundError(f'The meaning and the domain of {name} are text, as in "real".')
            usual = "(0, 1)" if role == Role.CHANCE else "positive"
            domain = Domain.read(name, (domain or usual).replace(typed, name))
            domain = replace(domain, whole=bool(whole))
            if domain.is_empty:
                raise BoundError(f"No value of {name} is {domain}; correct its domain.")
            latex = latex and checked_symbol(f"The symbol for {name}", latex)
        fields = (name, meaning, domain, role, latex or "", custom or Custom())
        vars(self).update(zip(self.__annotations__, fields, strict=True))

    @cached_property
    def symbol(self) -> sympy.Symbol:
        return self.domain.symbol(self.name)

    @property
    def whole(self) -> bool:
        return self.domain.whole

    @property
    def is_default(self) -> bool:
        """Its domain only says where to search, and gives way to the values that are given."""
        return self.custom.tolerated is not None

    @property
    def phrase(self) -> str:
        """Its meaning, with an article."""
        return self.meaning if re.match("(?i)(the|an?) ", self.meaning) else f"the {self.meaning}"

    @property
    def prefers_small(self) -> bool:
        """Where a condition holds at both ends, the small end is meant."""
        return self.role in (Role.CAPACITY, Role.OBSERVED)

    @property
    def typical_value(self) -> Fraction:
        """An ordinary value, by which the algebra chooses between forms that are both valid."""
        domain = self.domain
        usual = 10 if domain.whole else Fraction(1, 100) if domain.has_zero else Fraction(1, 3)
        usual = 2 if self.prefers_small and usual == Fraction(1, 3) else usual
        value = Fraction(self.custom.typical or (self.role and _TYPICAL.get(self.role)) or usual)
        if domain.contains(value):
            return value
        if domain.low is None or domain.high is None:
            return (domain.high or 0) - value if domain.low is None else domain.low + value
        return (domain.low + domain.high) / 2

    def customised(self, **changes: Any) -> "Parameter":
        return replace(self, custom=replace(self.custom, **changes))

    def renamed(self, name: str) -> "Parameter":
        return replace(self, name=name, latex="").customised(spellings=())

    def __repr__(self) -> str:
        traits = "; ".join(filter(None, [str(self.domain), self.role]))
        return f"{': '.join(filter(None, [self.name, self.meaning]))} ({traits})"


@dataclass(frozen=True)
class Custom:
    """How a field customarily treats one of its letters. A user's own parameter needs none."""

    #: Other letters that stand for it, where nothing else may.
    spellings: tuple[str, ...] = ()
    #: For a default: the wider domain in which a given value may lie.
    tolerated: Domain | None = None
    typical: Fraction | int | None = None
    #: It describes the class or the loss, so an experiment that ignored it would be unfair.
    describes_instance: bool = False
    #: Its author stated the domain, so a theorem states it too.
    is_stated: bool = False
    #: A domain to plot it over.
    plot_range: tuple[float, float] | None = None


def _checked_name(name: object) -> str:
    spelled = spell_greek(name) if isinstance(name, str) else ""
    if not re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", spelled):
        raise BoundError(f"{name!r} is no name; use letters, digits and single underscores.")
    return spelled


def _checked_role(role: object) -> Role | None:
    known = {"chance": Role.CHANCE, "observed on the sample": Role.OBSERVED}
    words = str(role).replace("_", " ")
    if role is None or words in known:
        return known.get(words)
    if words not in list(Role):
        raise BoundError(
            f"There is no role {role!r}; use one of {', '.join(map(repr, map(str, Role)))}."
        )
    return Role(words)
