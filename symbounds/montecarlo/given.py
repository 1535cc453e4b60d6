"""Share out the user's values between a bound and its runner, and solve for the one left open."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import sympy

from symbounds.bound import Bound
from symbounds.errors import BoundError
from symbounds.expr.trees import build, names_in, substitute
from symbounds.model.setting import Risk
from symbounds.model.statement import Statement
from symbounds.solving.names import LOGGED, accepts, canonical, resolve
from symbounds.solving.values import (
    Scalar,
    check_domain,
    in_sympy,
    is_formula,
    read_value,
)
from symbounds.symbols import PARAMETERS, N, epsilon, errors, parameter, risk, train_loss

#: The names that each other name stands in for.
STANDS_FOR = {
    "confidence": "delta", "errors": "train_loss", "train_loss": "errors",
    "risk": "epsilon", "epsilon": "risk", **LOGGED,
}  # fmt: skip


def _scalar(name: str, value: object) -> Scalar:
    number = read_value(name, value)
    if isinstance(number, np.ndarray) or is_formula(number):
        raise BoundError(f"check takes one number for {name}; for a sweep, call it in a loop.")
    return number


def share_out(
    statement: Statement, typed: Mapping[str, Any], reads: Collection[str] | None
) -> tuple[dict[str, Scalar], dict[str, Scalar], dict[str, Any]]:
    """The bound's numbers, the runner's other numbers, and whatever else a user's runner takes.

    ``reads`` is None for a runner that takes any name.
    """

    def is_runners(name: str) -> bool:
        meant = LOGGED.get(name, "delta" if name == "confidence" else canonical(name))
        taken = reads is None or meant in reads or canonical(name) in reads
        return taken and not accepts(statement, name) and meant not in dict(statement.substitutions)

    own = [name for name in typed if not is_runners(name)]
    values = (typed[name] for name in own)
    numbers = dict(zip(resolve(statement, own), values, strict=True))
    known: dict[str, Scalar] = {}
    others = {}
    for spelling in filter(is_runners, typed):
        name = canonical(spelling)
        if name in known or STANDS_FOR.get(name) in known or name in map(STANDS_FOR.get, known):
            raise BoundError(f"{name} is given twice; give it once.")
        if name in PARAMETERS or name in STANDS_FOR:
            known[name] = _scalar(name, typed[spelling])
            check_domain(parameter("delta" if name == "confidence" else name), known[name])
        else:
            others[name] = typed[spelling]
    return {name: _scalar(name, value) for name, value in numbers.items()}, known, others


def free_names(statement: Statement) -> list[str]:
    """The bound's parameters. Of a risk and an epsilon that the setting ties, only one is free."""
    names, relation = statement.names, statement.setting.quantity.risk
    if relation is Risk.UNRELATED or not {"risk", "epsilon"} <= set(names):
        return names
    tie = ["train_loss"] if relation is Risk.OFFSET and "errors" not in names else []
    return [name for name in dict.fromkeys(names + tie) if name != "epsilon"]


def solve_open(
    bound: Bound, given: dict[str, Scalar], observed: Collection[str]
) -> dict[str, Scalar]:
    """The one value that was left out. Names that each sample supplies need none."""
    statement = bound._statement
    covered = {*given, *(STANDS_FOR[name] for name in given if name in STANDS_FOR)}
    missing = [name for name in free_names(statement) if name not in covered]
    if len(missing) == 1:
        return {missing[0]: _scalar(missing[0], bound.solve(missing[0], given).value)}
    if not missing and not bound.holds(given):
        raise BoundError(
            f"{statement.name} does not hold at these values, so it claims nothing; leave one of "
            "them out, to be solved for."
        )
    target = names_in(statement.current(statement.bounded))
    if missing and not (target & set(missing) and set(missing) <= target | set(observed)):
        raise BoundError(f"{statement.name} lacks {', '.join(missing)}; give all but one of them.")
    return {}


def completed(statement: Statement, given: Mapping[str, Scalar]) -> dict[str, sympy.Expr]:
    """The values, under every name that they determine."""
    values = in_sympy(given)
    for logged, name in LOGGED.items():
        if logged in values:
            values[name] = build(sympy.exp, values[logged])
    size, relation = substitute(N, dict(statement.substitutions)), statement.setting.quantity.risk
    rules = [("delta", 1 - parameter("confidence").symbol)]
    rules += [("train_loss", errors / size), ("errors", train_loss * size)]
    if relation is not Risk.UNRELATED:
        counted = "errors" in dict(statement.substitutions)
        loss = statement.current("errors") / size if counted else statement.current("train_loss")
        offset = loss if relation is Risk.OFFSET else 0
        rules += [("epsilon", risk - offset), ("risk", epsilon + offset)]
    for name, formula in rules:
        if name not in values and names_in(formula) <= values.keys():
            values[name] = substitute(formula, values)
    return values
