"""Guarantees, such as ``R(h) <= train_loss + f``, turned into the conditions that are solved.

A guarantee says that a quantity is at most f. So it is within epsilon wherever ``f <= epsilon``.
"""

from dataclasses import replace
from typing import NamedTuple

import sympy

from symbounds.errors import BoundError
from symbounds.expr.inequality import Inequality, at_least
from symbounds.expr.trees import build, names_in, substitute
from symbounds.functions import binomial_cdf, kl, kl_inverse
from symbounds.model.setting import Quantity, Risk, Side
from symbounds.model.statement import Statement
from symbounds.notation.read import phrases
from symbounds.notation.read.naming import library_symbol
from symbounds.notation.read.parsed import EXPECTED, SUPREMUM
from symbounds.symbols import N, delta, epsilon, growth, rad, rad_abs, risk, train_loss


class Reading(NamedTuple):
    condition: Inequality
    #: What the formula itself says that it bounds.
    quantity: Quantity | None = None
    side: Side = Side.UPPER


_LEAST = library_symbol(phrases.LEAST_RISK)
_UNSPECIFIED = Quantity("unspecified", "the quantity that the formula bounds")
_RISK = Quantity("unspecified", "the risk", Risk.EQUAL)
_GAP = Quantity("unspecified", "the gap, risk minus training loss", Risk.OFFSET)
_ABS_GAP = Quantity("abs_gap", "the absolute gap between risk and training loss", Risk.OFFSET)
_EXCESS = Quantity("excess_risk", "the risk minus the least risk")
_RAD = Quantity("rad", "the Rademacher complexity")

#: What may stand alone on the smaller side of a guarantee. The keys are those of LEFT_SIDES.
_QUANTITIES = {
    epsilon: _UNSPECIFIED,
    risk: _RISK,
    risk - train_loss: _GAP,
    library_symbol("gap"): _GAP,
    sympy.Abs(risk - train_loss, evaluate=False): _ABS_GAP,
    sympy.Abs(train_loss - risk, evaluate=False): _ABS_GAP,
    risk - _LEAST: _EXCESS,
    risk - 2 * _LEAST: Quantity("neighbor_excess", "the risk minus twice the least risk"),
    rad: _RAD,
    rad_abs: Quantity("rad_abs", "the Rademacher complexity with absolute values"),
    library_symbol(phrases.LOSS_RAD): replace(_RAD, key="loss rad"),
    library_symbol(phrases.DEVIATION): Quantity("deviation", "a function minus its mean"),
    library_symbol(phrases.CDF_ERROR): Quantity(
        "cdf_error", "the error of a distribution function"
    ),
    growth: Quantity("growth", "the number of labellings", parameter="growth"),
}


def quantity_of(condition: Inequality) -> Quantity:
    """What a condition without a setting is about, as far as its names show."""
    names = condition.names
    if "risk" not in names or "epsilon" in names:
        return _UNSPECIFIED
    quantity = _GAP if names & {"train_loss", "errors"} else _RISK
    # These functions take and give probabilities, so a risk of 1 says nothing.
    is_chance = any(side.has(kl, kl_inverse, binomial_cdf) for side in condition.relation.args)
    return replace(quantity, trivial=1) if is_chance else quantity


def guarantee(typed: Inequality, like: Statement | None) -> Reading | None:
    """The reading of an inequality that states a guarantee; None for a plain condition."""
    lower = like.setting.side is Side.LOWER if like else typed.large == EXPECTED(risk)
    subject, formula = (typed.large, typed.small) if lower else (typed.small, typed.large)
    formula = _with_loss_rad(formula)
    if subject == library_symbol(phrases.TAIL):
        return Reading(Inequality(formula, delta))
    if subject == library_symbol(phrases.SAMPLE_COMPLEXITY):
        return Reading(at_least(N, formula))
    if isinstance(subject, kl) and subject.args[1] in (risk, epsilon) and not lower:
        loss, bounded = subject.args
        return Reading(Inequality(build(kl_inverse, loss, formula), bounded))
    if not lower:
        subject, formula = _with_risk_alone(subject, formula)
    reading = _bounding(subject, formula, like)
    if reading is None or not lower:
        return reading
    condition = Inequality(reading.condition.large, reading.condition.small)
    return Reading(condition, reading.quantity, Side.LOWER)


def _with_risk_alone(small: sympy.Expr, large: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
    """``risk - f <= train_loss`` limits the risk from above too, so move the other terms right."""
    has_term = risk in sympy.Add.make_args(small) and not (small - risk).has(risk)
    names = names_in(small) | names_in(large)
    is_gap = "train_loss" in names and "epsilon" not in names
    if has_term and is_gap and small not in _QUANTITIES and not large.has(risk):
        return risk, large - (small - risk)
    return small, large


def _with_loss_rad(formula: sympy.Expr) -> sympy.Expr:
    """The complexity of a loss class is what rad means in a bound on the risk."""
    return formula if formula.has(rad) else substitute(formula, {phrases.LOSS_RAD: rad})


def _bounding(subject: sympy.Expr, formula: sympy.Expr, like: Statement | None) -> Reading | None:
    if like and subject == like.current(like.setting.quantity.parameter):
        return Reading(Inequality(formula, subject))
    expected, bare = subject.has(EXPECTED), _unwrapped(subject)
    if bare == risk and "epsilon" not in names_in(formula):
        bare, formula = _with_reference(formula, like)
    quantity = _QUANTITIES.get(bare)
    if quantity is None or (bare in (rad, rad_abs, growth) and "epsilon" in names_in(formula)):
        return None
    if like:
        _refuse_other_quantity(quantity, like)
    if expected:
        key = "worst_risk" if quantity is _RISK else quantity.key
        quantity = replace(
            quantity, key=f"expected {key}", description=f"the mean of {quantity.description}"
        )
    if bare == risk and (
        names_in(formula) & {"epsilon", "risk", "train_loss", "errors"}
        or formula.has(kl_inverse)
        or (like and like.setting.quantity.risk is not Risk.EQUAL)
    ):
        return Reading(Inequality(formula, risk))
    if quantity.risk is Risk.OFFSET and formula.has(risk):
        formula = substitute(formula, {"risk": train_loss + epsilon})
    bounded = quantity.parameter
    target = like.current(bounded) if like else library_symbol(bounded)
    return Reading(Inequality(formula, target), quantity)


def _unwrapped(subject: sympy.Expr) -> sympy.Expr:
    """A quantity without sup and E, which say in what sense it is bounded."""
    if isinstance(subject, SUPREMUM | EXPECTED):
        return _unwrapped(subject.args[0])
    if subject.is_Add:
        return sympy.Add(*map(_unwrapped, subject.args))
    return subject


def _with_reference(formula: sympy.Expr, like: Statement | None) -> tuple[sympy.Expr, sympy.Expr]:
    """The two sides of ``risk <= formula``, with the training loss or least risk moved left."""
    offset = like is None or like.setting.quantity.risk is Risk.OFFSET
    for reference in (_LEAST, 2 * _LEAST, *[train_loss] * offset):
        if reference in sympy.Add.make_args(formula) and not formula.has(risk):
            return risk - reference, formula - reference
    return risk, formula


def _family(quantity: Quantity) -> str:
    """Quantities of one family differ only in what their assumptions say."""
    if quantity.risk is Risk.OFFSET or quantity.key.endswith("gap"):
        return "gap"
    return "risk" if quantity.risk is Risk.EQUAL else quantity.key.removeprefix("loss ")


def _refuse_other_quantity(typed: Quantity, like: Statement) -> None:
    own = like.setting.quantity
    if typed is _UNSPECIFIED or (typed is _RISK and own.risk is not Risk.UNRELATED):
        return
    if _family(typed) != _family(own):
        raise BoundError(
            f"The formula bounds {typed.description}, but {like.name} bounds {own.description}; "
            "name a bound on the same quantity, or leave out like=."
        )
