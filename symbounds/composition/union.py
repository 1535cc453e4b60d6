"""The union bound over several copies of a statement."""

from dataclasses import replace

import numpy as np

from symbounds.composition.substitution import rewritten, take_into, with_domains
from symbounds.errors import BoundError
from symbounds.model.setting import Sense
from symbounds.model.statement import Statement
from symbounds.solving.values import as_sympy, check_domain, is_formula, read_value, shown
from symbounds.symbols import Parameter, delta

_COUNT = Parameter("k", "number of cases in the union", whole=True, capacity=True)


def has_free_delta(statement: Statement) -> bool:
    """The failure probability is delta, or a multiple of it, and so can be shared out."""
    return "delta" in statement.names and not (statement.current("delta") / delta).has(delta)


def union(statement: Statement, k: object) -> Statement:
    if statement.setting.sense in (Sense.EXPECTATION, Sense.ALWAYS):
        raise BoundError(
            f"{statement.name} holds {statement.setting.sense}, so it has no delta to share; "
            "take the union of a bound that holds with probability 1 - delta."
        )
    if not has_free_delta(statement):
        raise BoundError(f"{statement.name} has no free delta; take the union before you fix it.")
    value = read_value("k", k)
    if isinstance(value, np.ndarray):
        raise BoundError('union takes one count; for several, use union("K") and give K an array.')
    if not is_formula(value):
        check_domain(_COUNT, value)
    statement, count = take_into(statement, _COUNT, as_sympy(value))
    shared = rewritten(statement, {"delta": delta / count})
    shared = replace(
        shared, name=f"{statement.name}.union({shown(value)})", copies=statement.copies * count
    )
    return with_domains(shared, [(_COUNT, count)] * is_formula(value))
