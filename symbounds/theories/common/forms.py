"""A short way to write a form of a lemma."""

import sympy

from symbounds.derivation.lemma import Form
from symbounds.expr.inequality import Inequality
from symbounds.theories.common.assumptions import ASSUMPTIONS


def form(
    left: sympy.Expr,
    relation: str,
    right: sympy.Expr | int,
    keys: str = "",
    *conditions: Inequality,
    whole: tuple[sympy.Symbol, ...] = (),
    may_fail: bool = False,
) -> Form:
    """``keys`` are those of its assumptions, with spaces between them."""
    assumes = tuple(ASSUMPTIONS[key] for key in keys.split())
    return Form(left, relation, sympy.S(right), assumes, conditions, whole, may_fail)
