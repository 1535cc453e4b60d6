"""The names that people give values by."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeAlias

import sympy

from symbounds.errors import BoundError
from symbounds.model.setting import Risk, Sense
from symbounds.model.statement import Statement
from symbounds.symbols import SPELLINGS

Name: TypeAlias = str | sympy.Symbol

#: Counts that may be too large to write, and so also go by their logarithm.
LOGGED = {f"log_{name}": name for name in ("H", "A", "growth")}

#: Each pair says one thing in two ways.
_RIVALS = (
    ("delta", "confidence"),
    ("epsilon", "risk"),
    ("train_loss", "errors"),
    *((name, logged) for logged, name in LOGGED.items()),
)


def spelled(name: Name) -> str:
    if isinstance(name, sympy.Symbol):
        return str(name.name)
    if not isinstance(name, str):
        raise BoundError(
            f'A parameter is named by text or a symbol, as in "N"; got {type(name).__name__}.'
        )
    return name.strip()


def canonical(name: Name) -> str:
    """The library's spelling: N for n and m, epsilon for eps."""
    return SPELLINGS.get(spelled(name), spelled(name))


def merged(*mappings: Mapping[Any, Any] | None) -> dict[str, Any]:
    """Several mappings of values as one."""
    result = {}
    for values in mappings:
        if values is not None and not isinstance(values, Mapping):
            raise BoundError("Give values by name, as in delta=0.05, or in a mapping.")
        for name, value in (values or {}).items():
            if spelled(name) in result:
                raise BoundError(f"{spelled(name)} is given twice; give it once.")
            result[spelled(name)] = value
    return result


def alternatives(statement: Statement) -> list[str]:
    """The names that a bound takes besides its parameters."""
    own, relation = statement.names, statement.setting.quantity.risk
    names = [logged for logged, name in LOGGED.items() if name in own]
    # After a substitution a name may mean something else, and no longer converts.
    replaced = dict(statement.substitutions).keys()
    claims, losses = {"epsilon", "risk"}, {"train_loss", "errors"}
    has_offset = not statement.nested or bool(losses & set(own))
    if (
        relation is not Risk.UNRELATED
        and claims & set(own)
        and not claims & replaced
        and has_offset
    ):
        names += ["epsilon", "risk"]
    has_loss = bool(losses & set(own))
    if (has_loss or relation is Risk.OFFSET) and not losses & replaced:
        has_size = "N" in own or "N" in replaced
        names += ["train_loss", "errors"] if has_size else [] if has_loss else ["train_loss"]
    if "delta" in own:
        names.append("confidence")
    return [name for name in names if name not in own]


def accepts(statement: Statement, name: Name) -> bool:
    valid = statement.names + alternatives(statement)
    return spelled(name) in valid or canonical(name) in valid


def resolve(statement: Statement, names: Iterable[Name]) -> list[str]:
    """Each name in the library's spelling. One that is unknown, or there twice, is refused."""
    own, others = statement.names, alternatives(statement)
    resolved: list[str] = []
    for typed in names:
        name = spelled(typed) if spelled(typed) in own else canonical(typed)
        if name not in own and name not in others:
            raise BoundError(_unknown_name(statement, name, own, others))
        if name in resolved:
            raise BoundError(
                f"{name} is named twice; give it once, and do not give the unknown. "
                f"{statement.name} has {', '.join(own)}."
            )
        resolved.append(name)
    for pair in _RIVALS:
        if set(pair) <= set(resolved) and not set(pair) <= set(own):
            raise BoundError(
                f"{pair[0]} and {pair[1]} name one thing twice; keep one of them. "
                f"{statement.name} has {', '.join(own)}."
            )
    return resolved


def _unknown_name(statement: Statement, name: str, own: list[str], others: list[str]) -> str:
    valid = (", ".join(own) or "none") + (f" (also {', '.join(others)})" if others else "")
    sense = statement.setting.sense
    if name in dict(statement.substitutions):
        return f"{name} has been substituted in {statement.name}, which now has {valid}."
    if name in ("delta", "confidence") and sense in (Sense.EXPECTATION, Sense.ALWAYS):
        cause = f"{statement.name} holds {sense}, so it has no {name}"
        return f"{cause}; its names are {valid}. {statement.elsewhere}".strip()
    shown = repr(name if len(name) <= 40 else name[:40] + "…")
    folded = {valid_name.casefold(): valid_name for valid_name in others + own}
    close = get_close_matches(name[:40].casefold(), folded, n=1, cutoff=0.7)
    hint = f"Did you mean {folded[close[0]]}?" if close else statement.elsewhere
    return f"{statement.name} has no parameter {shown}; its names are {valid}. {hint}".strip()
