"""Restate a bound in the names that a question uses."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache

import sympy

from symbounds.expr.inequality import Inequality, at_least, at_most
from symbounds.expr.trees import names_in, substitute
from symbounds.functions import binomial_cdf, kl, kl_inverse
from symbounds.model.setting import Risk, Sense, Side
from symbounds.model.statement import Statement
from symbounds.prover.facts import Facts
from symbounds.prover.monotone import direction
from symbounds.solving.names import LOGGED, resolve
from symbounds.symbols import N, Parameter, epsilon, errors, in_reading_order, risk, train_loss

_ALIASES = {
    "confidence": Parameter("confidence", "1 - delta", below_one=True),
    **{
        logged: Parameter(logged, f"log({name})", may_be_zero=True, capacity=name != "growth")
        for logged, name in LOGGED.items()
    },
}


@dataclass(frozen=True)
class Frame:
    """A question without its values."""

    statement: Statement
    #: None asks only whether the bound holds.
    unknown: str | None
    given: tuple[str, ...]
    condition: Inequality
    requires: tuple[Inequality, ...]
    #: Where any of these holds, the bound says nothing.
    vacuity: tuple[Inequality, ...]

    @cached_property
    def missing(self) -> list[str]:
        """The names of the condition that are neither given nor asked for."""
        return in_reading_order(self.condition.names - {*self.given, self.unknown})

    def parameter(self, name: str) -> Parameter:
        return parameter_of(self.statement, name)

    @cached_property
    def rounds_errors(self) -> bool:
        """The bound counts errors, and is given a training loss."""
        own = self.statement.names
        return "train_loss" in self.given and "errors" in own and "train_loss" not in own

    @property
    def asks_for_claim(self) -> bool:
        """The unknown is the bounded quantity itself, under any of its names."""
        claim = self.statement.current(self.statement.bounded)
        same = {"epsilon", "risk"} if claim in (epsilon, risk) else {str(claim), f"log_{claim}"}
        return self.unknown in same


def parameter_of(statement: Statement, name: str) -> Parameter:
    if name in _ALIASES and name not in statement.names:
        return _ALIASES[name]
    return statement.parameter(name)


@lru_cache(maxsize=512)
def frame_question(statement: Statement, unknown: str | None, given: tuple[str, ...]) -> Frame:
    """The names may be in any spelling; the frame has the library's, in the same order."""
    names = resolve(statement, given if unknown is None else (*given, unknown))
    changes = _one_claim(statement, names, changes_for(statement, names))
    condition, requires = restated(statement, changes)
    loss = substitute(training_loss(statement), changes)
    claim = substitute(statement.current(statement.bounded), changes)
    in_use = {*names, *condition.names}
    trivial = _trivial(statement)
    offset = statement.setting.quantity.risk is Risk.OFFSET
    chance = substitute(statement.current("delta"), changes)
    # A delta that is given is below 1 already.
    vacuity = (
        [] if chance.is_Symbol and chance.name in names[: len(given)] else [at_least(chance, 1)]
    )
    if trivial is not None:
        lower = statement.setting.side is Side.LOWER
        vacuity.append(at_most(claim, trivial) if lower else at_least(claim, trivial))
        if offset and "train_loss" in in_use:
            requires += (at_most(train_loss, trivial),)
        elif offset and loss.free_symbols and names_in(loss) <= in_use:
            counted = loss == errors / N
            requires += (at_most(errors, trivial * N) if counted else at_most(loss, trivial),)
        if offset and statement.bounded == "epsilon":
            vacuity.append(at_least(loss + claim, trivial))
    if offset and _needs_its_side(statement):
        requires = (*requires, at_least(claim, loss))
    if offset and names[-1:] == ["N"] and unknown and {"risk", "train_loss"} <= set(names):
        requires = (*requires, at_least(risk, train_loss, strict=True))  # As epsilon is positive.
    return Frame(
        statement,
        None if unknown is None else names[-1],
        tuple(names[: len(given)]),
        condition,
        requires,
        tuple(part for part in vacuity if part.names <= in_use),
    )


def _needs_its_side(statement: Statement) -> bool:
    """A tail such as exp(-N*kl(train_loss, risk)) is small below the training loss too."""
    names = statement.condition.names
    if (
        statement.explicit is not None
        or "risk" not in names
        or not {"train_loss", "errors"} & names
    ):
        return False
    return direction(statement.condition.margin, "risk", Facts.of(statement)) != 1


def training_loss(statement: Statement) -> sympy.Expr:
    """The training loss in the bound's present parameters."""
    if statement.nested and "train_loss" in statement.names:
        return train_loss  # What was observed, not the inner bound that stands in for it.
    counted = "errors" in statement.names or "errors" in dict(statement.substitutions)
    if counted and "train_loss" not in statement.names + list(dict(statement.substitutions)):
        return statement.current("errors") / statement.current("N")
    return statement.current("train_loss")


def changes_for(statement: Statement, names: Collection[str]) -> dict[str, sympy.Expr]:
    """What each of the bound's parameters is in terms of these names, where it is not itself."""
    new = set(names).difference(statement.names)
    changes: dict[str, sympy.Expr] = {}
    for name in new & set(LOGGED):
        changes[LOGGED[name]] = sympy.exp(_ALIASES[name].symbol)
    if "confidence" in new:
        changes["delta"] = 1 - _ALIASES["confidence"].symbol
    size = statement.current("N")
    loss = training_loss(statement)
    if "errors" in new:
        loss = changes["train_loss"] = errors / size
    elif "train_loss" in new and "errors" in statement.names:
        # The loss that was given stays the offset, though the count of errors rounds up.
        changes["errors"], loss = sympy.ceiling(size * train_loss), train_loss
    offset = loss if statement.setting.quantity.risk is Risk.OFFSET else 0
    if "risk" in new:
        changes["epsilon"] = risk - offset
    elif "epsilon" in new:
        changes["risk"] = offset + epsilon
    return changes


def _one_claim(
    statement: Statement, names: Collection[str], changes: dict[str, sympy.Expr]
) -> dict[str, sympy.Expr]:
    """A formula in both epsilon and the risk needs only one of them, if the setting links them."""
    relation, claims = statement.setting.quantity.risk, {"epsilon", "risk"}
    named = claims.intersection(names)
    if relation is Risk.UNRELATED or not claims <= set(statement.names) or len(named) != 1:
        return changes
    loss = substitute(training_loss(statement), changes) if relation is Risk.OFFSET else 0
    return changes | ({"epsilon": risk - loss} if "risk" in named else {"risk": loss + epsilon})


def restated(
    statement: Statement, changes: dict[str, sympy.Expr]
) -> tuple[Inequality, tuple[Inequality, ...]]:
    """The condition and the requirements after a change of names."""
    condition = statement.condition.substitute(changes)
    requires = tuple(part.substitute(changes) for part in statement.requires)
    if "epsilon" in changes and (offset := risk - changes["epsilon"]) != 0:
        if statement.condition.large == epsilon and "risk" not in names_in(condition.small):
            return Inequality(offset + condition.small, risk, condition.strict), requires
        requires += (at_least(risk, offset),)
    return condition, requires


def _trivial(statement: Statement) -> int | None:
    setting = statement.setting
    if setting.quantity.trivial is None and setting.sense is Sense.UNSPECIFIED:
        # These functions take or give a probability, which shows what the claim is about.
        bounded = statement.current(statement.bounded)
        calls = statement.condition.margin.atoms(kl, binomial_cdf)
        if isinstance(statement.explicit, kl_inverse) or any(c.args[-1] == bounded for c in calls):
            return 1
    return setting.quantity.trivial
