"""Share out the user's values between a bound and its runner, and solve for the one left open."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

import numpy as np
import sympy

from symbounds.bound import Bound
from symbounds.errors import BoundError
from symbounds.expr.trees import names_in, substitute
from symbounds.model.statement import Statement
from symbounds.solving.domains import check_domain
from symbounds.solving.names import accepts, canonical, resolve
from symbounds.solving.values import Scalar, in_sympy, is_formula, read_value


def stands_for(statement: Statement, name: str) -> str | None:
    """The name that this one is another name for."""
    aliases = (a for a in statement.scope.all_aliases if a.name == name or a.is_two_way)
    return next(filter(None, (alias.partner(name) for alias in aliases)), None)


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

    scope, twin = statement.scope, partial(stands_for, statement)

    def is_runners(name: str) -> bool:
        name = canonical(statement, name)
        one_way = (a.parameter for a in scope.aliases if a.name == name and not a.is_two_way)
        meant = next(one_way, name)
        taken = reads is None or meant in reads or name in reads
        return taken and not accepts(statement, name) and meant not in statement.replaced

    own = [name for name in typed if not is_runners(name)]
    values = (typed[name] for name in own)
    numbers = dict(zip(resolve(statement, own), values, strict=True))
    known: dict[str, Scalar] = {}
    others = {}
    for spelling in filter(is_runners, typed):
        name = canonical(statement, spelling)
        if name in known or twin(name) in known or name in map(twin, known):
            raise BoundError(f"{name} is given twice; give it once.")
        if name in scope.known or (twin(name) and twin(name) in (reads or statement.names)):
            known[name] = _scalar(name, typed[spelling])
            if not statement.parameter(name).is_default:
                check_domain(statement.parameter(name), known[name])
        else:
            others[name] = typed[spelling]
    return {name: _scalar(name, value) for name, value in numbers.items()}, known, others


def free_names(statement: Statement) -> list[str]:
    """The bound's parameters. Of a part and its total, only the total is free."""
    names, total = statement.names, statement.scope.total
    if total is None or not {total.name, total.parameter} <= set(names):
        return names
    offset = [] if statement.offset_names & set(names) else sorted(total.others)
    return [name for name in names + offset if name != total.parameter]


def solve_open(
    bound: Bound, given: dict[str, Scalar], observed: Collection[str]
) -> dict[str, Scalar]:
    """The one value that was left out. Names that each sample supplies need none."""
    statement = bound._statement
    covered = {*given, *(stands_for(statement, name) for name in given)}
    missing = [name for name in free_names(statement) if name not in covered]
    if len(missing) == 1:
        return {missing[0]: _scalar(missing[0], bound.solve(missing[0], given).value)}
    if not missing and not bound.holds(given):
        raise BoundError(
            f"{statement.name} does not hold at these values, so it claims nothing; leave one of "
            "them out, to be solved for."
        )
    target = names_in(statement.claim)
    if missing and not (target & set(missing) and set(missing) <= target | set(observed)):
        raise BoundError(f"{statement.name} lacks {', '.join(missing)}; give all but one of them.")
    return {}


def completed(statement: Statement, given: Mapping[str, Scalar]) -> dict[str, sympy.Expr]:
    """The values, under every name that they determine."""
    values, scope = in_sympy(given), statement.scope
    for alias in scope.all_aliases:
        others = {name: statement.current(name) for name in alias.others}
        others = dict.fromkeys(others, statement.offset) if alias is scope.total else others
        for name in (alias.parameter, alias.name) if alias.is_two_way else (alias.parameter,):
            formula = substitute(alias.value_of(name), others)
            if name not in values and names_in(formula) <= values.keys():
                values[name] = substitute(formula, values)
    return values
