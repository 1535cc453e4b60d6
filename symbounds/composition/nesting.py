"""``subs``: values for parameters, where a value may itself be a bound."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import sympy

from symbounds.algebra.build import is_whole
from symbounds.composition.substitution import (
    in_risk_form,
    recorded,
    rewritten,
    take_into,
    with_domains,
)
from symbounds.errors import BoundError
from symbounds.expr.function import definedness
from symbounds.expr.trees import names_in, substitute
from symbounds.model.setting import Risk, Sense, Side
from symbounds.model.statement import Statement
from symbounds.prover.monotone import direction
from symbounds.solving.aliases import changes_for, frame_question, parameter_of, training_loss
from symbounds.solving.names import resolve
from symbounds.solving.plan import plan_for
from symbounds.solving.values import Value, as_sympy, check_domain, is_formula, shown
from symbounds.symbols import PARAMETERS, Parameter, delta


def subs(statement: Statement, given: Mapping[str, Value | Statement]) -> Statement:
    values = dict(zip(resolve(statement, given), given.values(), strict=True))
    label = ", ".join(
        f"{name}={value.name if isinstance(value, Statement) else _checked(statement, name, value)}"
        for name, value in values.items()
    )
    _refuse_half_replaced(statement, values)
    if {"risk", "train_loss", "errors"} & set(values) and "epsilon" not in values:
        statement = in_risk_form(statement)
    inner = {name: value for name, value in values.items() if isinstance(value, Statement)}
    for name, bound in inner.items():
        _refuse_misfit(statement, name, bound)
    outer, inner = _sharing_delta(statement, inner)

    formulas: dict[str, sympy.Expr] = {}
    for name, value in values.items():
        if not isinstance(value, Statement):
            outer, formulas[name] = take_into(outer, parameter_of(outer, name), as_sympy(value))
            formulas[name] = _as_count(outer, parameter_of(outer, name), formulas[name])
    domains = [(parameter_of(outer, n), f) for n, f in formulas.items() if is_formula(f)]
    # Another name for a parameter becomes a value for the parameter itself.
    changes = {n: substitute(f, formulas) for n, f in changes_for(outer, formulas).items()}
    formulas = {
        n: f for n, f in formulas.items() if n in (*outer.names, "train_loss") or not changes
    } | changes
    formulas |= {name: _claim(outer, name, bound) for name, bound in inner.items()}

    result = replace(rewritten(outer, formulas), substitutions=recorded(outer, formulas))
    accepts = [
        (formulas[name].name if name in formulas else name, kind)
        for name, kind in outer.setting.accepts
        if name not in formulas or (name not in inner and formulas[name].is_Symbol)
    ]
    result = replace(result, setting=replace(result.setting, accepts=tuple(accepts)))
    for bound in inner.values():
        result = _joined(result, bound)
    result = with_domains(result, domains)
    _refuse_impossible_loss(result)
    return statement if result == statement else replace(result, name=f"{statement.name}({label})")


def _refuse_half_replaced(outer: Statement, values: Mapping[str, Value | Statement]) -> None:
    """A value given beside a bound would not reach that bound's parameter of the same name."""
    others = {name for name, value in values.items() if not isinstance(value, Statement)}
    others |= set(changes_for(outer, others))
    for inner in (value for value in values.values() if isinstance(value, Statement)):
        if shared := sorted(others & {*inner.names, *names_in(outer.copies)}):
            raise BoundError(
                f"{shared[0]} would change in {outer.name} but not in {inner.name}; give it in a "
                f"second call, or rename it first, as in {inner.name}.subs({shared[0]}=...)."
            )


def _as_count(statement: Statement, parameter: Parameter, formula: sympy.Expr) -> sympy.Expr:
    """A fraction of an exact count rounds to the safe side. A capacity is only an upper limit."""
    wholes = {n for n in names_in(formula) if statement.parameter(n).whole or n not in PARAMETERS}
    if not parameter.whole or formula.is_number or is_whole(formula, frozenset(wholes)):
        return formula
    if parameter.size:
        return sympy.floor(formula)
    return sympy.ceiling(formula) if parameter.may_be_zero else formula


def _refuse_impossible_loss(statement: Statement) -> None:
    quantity, loss = statement.setting.quantity, training_loss(statement)
    is_limited = quantity.risk is Risk.OFFSET and quantity.trivial is not None
    if is_limited and loss.is_Rational and loss > quantity.trivial:
        raise BoundError(
            f"The training loss of {statement.name} is at most {quantity.trivial}, not "
            f"{shown(loss)}; rescale the loss."
        )


def _checked(statement: Statement, name: str, value: Value) -> str:
    if isinstance(value, np.ndarray):
        raise BoundError(f"subs takes one value for {name}; give arrays to solve() or holds().")
    if not is_formula(value):
        check_domain(parameter_of(statement, name), value)
    return shown(value)


def _refuse_misfit(outer: Statement, name: str, inner: Statement) -> None:
    wanted, quantity = dict(outer.setting.accepts).get(name), inner.setting.quantity
    if inner.setting.sense is Sense.UNSPECIFIED:
        raise BoundError(
            f"{inner.name} does not say what it bounds; parse it with like=, or give its .expr."
        )
    if wanted is None and outer.setting.sense is not Sense.UNSPECIFIED:
        takers = ", ".join(taker for taker, _ in outer.setting.accepts)
        raise BoundError(
            f"{name} of {outer.name} takes a number or a formula, not a bound"
            + (f"; a bound can stand for {takers}." if takers else ".")
        )
    if inner.setting.side is Side.LOWER or (wanted is not None and wanted not in quantity.kinds):
        offered = " or ".join(quantity.kinds) or quantity.description
        side = "a lower" if inner.setting.side is Side.LOWER else "an upper"
        raise BoundError(
            f"{name} of {outer.name} must be {wanted or 'bounded from above'}, but {inner.name} "
            f"is {side} bound on {offered}. {inner.elsewhere or outer.elsewhere}".strip()
        )
    facts = plan_for(frame_question(outer, None, ())).facts
    if name not in outer.names or direction(outer.condition.margin, name, facts) not in (-1, 0):
        raise BoundError(
            f"{outer.name} is not shown to grow with {name}, so an upper bound cannot stand for "
            f"it; give {name} itself."
        )


def _chance_parts(statement: Statement) -> int:
    """How many bounds in it may fail."""
    may_fail = statement.is_probabilistic or "delta" in statement.names
    return statement.nested + 1 if may_fail else 0


def _sharing_delta(
    outer: Statement, inner: dict[str, Statement]
) -> tuple[Statement, dict[str, Statement]]:
    """The same bounds, with delta split equally among all their probabilistic parts."""
    own, total = _chance_parts(outer), sum(map(_chance_parts, (outer, *inner.values())))
    if total == own:
        return outer, inner
    for part in (outer, *inner.values()):
        if part.setting.sense is Sense.EXPECTATION:
            raise BoundError(
                f"{part.name} holds in expectation, and does not combine with a bound that may "
                "fail; use bounds that both hold with probability 1 - delta."
            )
        if "delta" in dict(part.substitutions):
            raise BoundError(
                f"delta of {part.name} is already fixed, so it cannot be shared; put the bounds "
                "together first, and then give the total delta."
            )
    shares = {
        name: rewritten(bound, {"delta": delta * _chance_parts(bound) / total / outer.copies})
        for name, bound in inner.items()
    }
    sense = Sense.PROBABILITY if outer.setting.sense is Sense.ALWAYS else outer.setting.sense
    outer = rewritten(outer, {"delta": delta * own / total})
    return replace(outer, setting=replace(outer.setting, sense=sense), nested=total - 1), shares


def _claim(outer: Statement, name: str, inner: Statement) -> sympy.Expr:
    """The inner bound as a formula. One on a gap gives the risk."""
    inner = in_risk_form(inner)
    formula = inner.explicit
    if formula is None and inner.bounded not in dict(inner.substitutions):
        form = plan_for(frame_question(inner, inner.bounded, ())).closed_form
        usable = form and form.sufficient and form.at_least and not form.provided
        formula = form.threshold if form and usable else None
    is_gap = inner.setting.quantity.risk is Risk.OFFSET and inner.bounded != "risk"
    if formula is None or is_gap:
        raise BoundError(
            f"{inner.name} has no closed form to stand for {name}; solve it with its share of "
            "delta and give the number, or use an explicit bound."
        )
    trivial = inner.setting.quantity.trivial
    limits = (guard for guard in definedness(outer.condition.small) if guard.small.is_Symbol)
    if trivial and formula.is_Add and any(guard.names == {name} for guard in limits):
        return sympy.Min(formula, trivial, evaluate=False)
    return formula


def _joined(outer: Statement, inner: Statement) -> Statement:
    """The outer bound with the inner one's fine print."""
    setting = replace(
        outer.setting,
        assumptions=tuple(dict.fromkeys(outer.setting.assumptions + inner.setting.assumptions)),
        accepts=tuple(dict.fromkeys(outer.setting.accepts + inner.setting.accepts)),
    )
    return replace(
        outer,
        setting=setting,
        requires=tuple(dict.fromkeys(outer.requires + inner.requires)),
        renamed=tuple(dict.fromkeys(outer.renamed + inner.renamed)),
    )
