"""The setting of a typed formula: one of its own, or the one that it is said to be like."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from symbounds.errors import BoundError
from symbounds.expr.function import calls_in, gives_probability
from symbounds.expr.inequality import Inequality
from symbounds.expr.trees import names_in
from symbounds.model.reading import Reading
from symbounds.model.setting import Sense, Setting, Side
from symbounds.model.statement import Statement
from symbounds.notation.write.text import text
from symbounds.prover.facts import Facts
from symbounds.prover.monotone import direction


def own_setting(scope: Setting, reading: Reading, written: Mapping[str, str]) -> Setting:
    """The default setting, about what the formula says that it bounds."""
    quantity, condition = reading.quantity or scope.quantity, reading.condition
    # A letter that was written as a symbol prints as the books print it.
    dressed = (scope.known[n] for n, glyphs in written.items() if n in scope.known and glyphs != n)
    scope = scope.having(replace(own, latex="") for own in dressed if own.latex == own.name)
    if quantity.is_named:
        own = scope.parameter(quantity.parameter)
        is_whole = own.whole and (own.custom.is_stated or not own.is_default)
        domain = replace(own.domain, whole=is_whole)
        scope = scope.having([replace(own, domain=domain, role=None)])
    if reading.side is Side.LOWER and quantity.is_two_sided:
        # A large absolute gap does not say on which side the total lies.
        quantity = replace(quantity, total=None)
    claims = {quantity.parameter, quantity.total.name if quantity.total else None}
    if (
        reading.side is Side.LOWER
        and quantity.total
        and not (quantity.offset and quantity.total.rises)
    ):
        quantity = replace(quantity, trivial=0, is_vague=False)
    elif reading.side is Side.LOWER:
        quantity = replace(quantity, is_vague=False)
    elif quantity.trivial is None and _is_probability(condition, claims):
        quantity = replace(quantity, trivial=1)
    return replace(scope, quantity=quantity, side=reading.side)


def _is_probability(condition: Inequality, claims: Collection[str | None]) -> bool:
    """Whether a function takes the claim as a probability, or gives one for it."""
    if (
        condition.large.is_Symbol
        and condition.large.name in claims
        and gives_probability(condition.small)
    ):
        return True
    return any(
        record.is_probability(len(record.arguments) - 1)
        and getattr(call.args[-1], "name", 0) in claims
        for side in (condition.small, condition.large)
        for call, record in calls_in(side)
        if record.arb
    )


def refuse_unlike(statement: Statement, like: Statement) -> None:
    names, scope = statement.condition.names, statement.scope
    for own in map(scope.parameter, set(like.names) - names):
        if len(letters := sorted(names.difference(like.names) & {*own.custom.spellings})) > 1:
            raise BoundError(
                f"Either {' or '.join(letters)} may be {own.phrase} of {like.name}; write "
                f"{own.name} for the one that is."
            )
    is_certain = like.setting.sense in (Sense.EXPECTATION, Sense.ALWAYS)
    if is_certain and scope.chance in names.difference(like.names):
        raise BoundError(
            f"{like.name} holds {like.setting.sense}, so a formula like it has no {scope.chance}; "
            f"name a bound that holds with probability 1 - {scope.chance}, or leave out like=."
        )
    quantity = like.setting.quantity
    carriers = [quantity.parameter, *([quantity.total.name] if quantity.total else [])]
    if quantity.parameter and not any(names_in(like.current(name)) <= names for name in carriers):
        raise BoundError(
            f"{like.name} bounds {like.bounded}, which the formula does not have; "
            "write it in, or leave out like=."
        )
    claim = statement.claim
    is_implicit = statement.explicit is None and len(names.intersection(carriers)) < 2
    if claim.is_Symbol and is_implicit and not quantity.is_vague:
        weaker = 1 if statement.is_upper_in(statement.bounded) else -1
        if direction(statement.condition.margin, claim.name, Facts.of(statement)) == -weaker:
            raise BoundError(
                f"A {'larger' if weaker > 0 else 'smaller'} {claim.name} is the safe side for "
                f"{like.name}, but breaks {text(statement.condition)}; reverse it, or leave out "
                'like= and give reading="condition".'
            )
