"""How a formula becomes a bound: as a bare expression, a condition or a guarantee."""

from collections.abc import Iterator
from dataclasses import replace

import sympy

from symbounds.errors import BoundError
from symbounds.expr.function import definedness
from symbounds.expr.inequality import Inequality, at_least
from symbounds.expr.products import is_plainly_positive, product
from symbounds.expr.trees import names_in
from symbounds.model.setting import Risk, Sense, Setting, Side
from symbounds.model.statement import Statement
from symbounds.notation.read.formulas import read, refuse_quantities
from symbounds.notation.read.limits import limited_work
from symbounds.notation.read.naming import library_symbol
from symbounds.notation.read.parsed import Parsed
from symbounds.readings.guarantees import Reading, guarantee, quantity_of
from symbounds.symbols import epsilon, risk


def read_statement(
    source: object, like: Statement | None = None, name: str | None = None
) -> Statement:
    """The bound that a formula states, with the setting and the requirements of ``like``."""
    if name is not None and not (isinstance(name, str) and name.strip()):
        raise BoundError('A bound\'s name is some text; give one such as name="my bound".')
    if like is None:
        parsed = read(source, library_symbol, ())
    else:
        parsed = read(source, lambda own: like.parameter(own).symbol, like.names)
    with limited_work():
        condition, quantity, side = _reading(parsed.clauses[0], like)
        requires = (*_provisos(parsed), *_lost_guards(parsed))
    for part in (condition, *requires):
        refuse_quantities(part.small, part.large)
    if not condition.names or condition.small == condition.large:
        raise BoundError(
            "The formula leaves nothing to solve for; write it in its parameters, "
            "as in sqrt(log(1/delta)/(2*N)) <= epsilon."
        )
    if like is None:
        setting = Setting(quantity or quantity_of(condition), Sense.UNSPECIFIED, side=side)
        return Statement(name or "formula", name or "Typed formula", setting, condition, requires)
    _refuse_misfit(condition, like)
    return replace(
        like,
        name=name or "formula",
        title=name or f"Typed formula, like {like.name}",
        condition=condition,
        requires=tuple(dict.fromkeys((*like.requires, *requires))),
        source=None,
        elsewhere="",
    )


def _reading(parsed: Parsed, like: Statement | None) -> Reading:
    if parsed.formula is not None:
        if like is None:
            return Reading(Inequality(parsed.formula, epsilon))
        sides = (parsed.formula, _bounded_by(parsed.formula, like))
        return Reading(Inequality(*(sides[::-1] if like.setting.side is Side.LOWER else sides)))
    if len(parsed.relations) > 1:
        raise BoundError("A bound is one inequality, and this is a chain; keep its two ends.")
    if parsed.relations[0] in ("=", "!="):
        raise BoundError(
            "An equation does not say which side is safe; write <= or >=, "
            "or give only the expression that bounds epsilon."
        )
    return guarantee(parsed.links[0], like) or Reading(parsed.links[0])


def _bounded_by(formula: sympy.Expr, like: Statement) -> sympy.Expr:
    """What a bare expression bounds. One that ignores the training loss can only bound the gap."""
    quantity, losses = like.setting.quantity, ("train_loss", "errors")
    has_loss = not {*names_in(formula), *dict(like.substitutions)}.isdisjoint(losses)
    is_gap = quantity.risk is Risk.OFFSET and not has_loss and like.current("risk") == risk
    return like.current(quantity.parameter if is_gap else like.bounded)


def _provisos(parsed: Parsed) -> Iterator[Inequality]:
    bound, *clauses = parsed.clauses
    if clauses and parsed.relations[len(bound.relations)] == "and":
        raise BoundError('A bound is one inequality; put "if" before its requirements.')
    for clause in clauses:
        if not clause.relations or "=" in clause.relations:
            raise BoundError(
                "A requirement is an inequality, such as N >= d; take out other prose, "
                "and give values to solve."
            )
        yield from clause.links


def _refuse_misfit(condition: Inequality, like: Statement) -> None:
    names = condition.names
    if {"m", "n"} & names.difference(like.names) and "N" in set(like.names) - names:
        raise BoundError(
            f"Either m or n may be the sample size of {like.name}; write N for the one that is."
        )
    always = like.setting.sense in (Sense.EXPECTATION, Sense.ALWAYS)
    if always and "delta" in names.difference(like.names):
        raise BoundError(
            f"{like.name} holds {like.setting.sense}, so a formula like it has no delta; "
            "name a bound that holds with probability 1 - delta, or leave out like=."
        )
    quantity = like.setting.quantity
    carriers = [quantity.parameter, *["risk"] * (quantity.risk is not Risk.UNRELATED)]
    if not any(names_in(like.current(name)) <= names for name in carriers):
        raise BoundError(
            f"{like.name} bounds {like.bounded}, which the formula does not have; "
            "write it in, or leave out like=."
        )


def _lost_guards(parsed: Parsed) -> tuple[Inequality, ...]:
    """What the text needs to be defined, and its tree no longer shows: x/x has lost x != 0."""
    shown = {guard for side in parsed.sides for guard in definedness(side)}
    lost = [part for guard in parsed.guards if guard not in shown for part in _essentials(guard)]
    lost = [guard for guard in lost if guard not in shown]
    if not lost:
        return ()
    kept = {part for guard in shown for part in _essentials(guard)}
    for guard in [guard for guard in kept if guard.strict and guard.small == 0]:
        kept |= {at_least(guard.large, 0), _nonzero(guard.large)}
    return tuple(guard for guard in dict.fromkeys(lost) if guard not in kept and not _holds(guard))


def _holds(guard: Inequality) -> bool:
    return bool(guard.margin.is_positive if guard.strict else guard.margin.is_nonnegative)


def _nonzero(expr: sympy.Expr) -> Inequality:
    return at_least(sympy.Abs(expr, evaluate=False), 0, strict=True)


def _essentials(guard: Inequality) -> Iterator[Inequality]:
    """A guard on a product, without its positive factors."""
    if guard.small != 0:
        yield guard
    elif isinstance(guard.large, sympy.Abs) and guard.strict:
        bases = (factor.as_base_exp()[0] for factor in sympy.Mul.make_args(guard.large.args[0]))
        yield from (_nonzero(base) for base in bases if not is_plainly_positive(base))
    else:
        factors = sympy.Mul.make_args(guard.large)
        signed = [part for part in factors if not is_plainly_positive(part, not guard.strict)]
        if signed:
            yield at_least(product(*signed), 0, guard.strict)
