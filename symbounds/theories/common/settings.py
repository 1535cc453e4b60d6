"""What several families of bounds share, and the form of an entry."""

import sympy

from symbounds.bound import Bound
from symbounds.expr.inequality import Inequality
from symbounds.expr.products import fast_power
from symbounds.model.setting import Assumption, Quantity, Risk, Setting, Side
from symbounds.model.source import Source
from symbounds.model.statement import Statement
from symbounds.symbols import N, d, parameter


def sqrt(radicand: sympy.Expr) -> sympy.Expr:
    """The tree of ``sympy.sqrt``, which alone would take half the time to load the catalogue."""
    return fast_power(radicand, sympy.S.Half)


def assume(key: str, sentence: str, *formulas: sympy.Expr) -> Assumption:
    return Assumption(key, sentence, formulas)


def entry(
    name: str,
    title: str,
    setting: Setting,
    formula: sympy.Expr | Inequality,
    source: Source,
    *requires: Inequality,
    elsewhere: str = "",
) -> Bound:
    """A catalogue entry. A bare formula bounds the setting's quantity."""
    if not isinstance(formula, Inequality):
        bounded = parameter(setting.quantity.parameter).symbol
        lower = setting.side is Side.LOWER
        formula = Inequality(bounded, formula) if lower else Inequality(formula, bounded)
    return Bound(Statement(name, title, setting, formula, requires, source, elsewhere=elsewhere))


# The kinds of value that one bound may supply to another.
VC_DIMENSION = "a VC dimension"
VECTOR_COUNT = "a number of labellings"
LOSS_RAD = "rad of a loss class"
LOSS_RAD_ABS = "rad_abs of a loss class"
PREDICTOR_RAD = "rad of a predictor class"
SAMPLED_RISK = "the risk of one fixed model"

RISK = Quantity("risk", "the risk of the learned hypothesis", Risk.EQUAL, trivial=1)
GAP = Quantity("gap", "the largest gap, risk minus training loss", Risk.OFFSET, trivial=1)
ABS_GAP = Quantity(
    "abs_gap", "the largest absolute gap between risk and training loss", Risk.OFFSET, trivial=1
)
EXCESS_RISK = Quantity("excess_risk", "the risk of the output minus the least risk in the domain")

IID = assume("iid", "The {} examples are independent and identically distributed.", N)
UNIT_LOSS = assume("unit_loss", "The loss lies between 0 and 1.")
ZERO_ONE_LOSS = assume("zero_one_loss", "The loss is the 0-1 loss.")
CONSISTENT = assume("consistent", "The hypothesis makes no error on the sample.")
VC_CLASS = assume("vc_class", "The class has VC dimension at most {}.", d)
