"""The quantities of batch learning that a formula can name, and how each prints."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from symbounds.defaults.parameters import (
    PARAMETERS,
    RISK_ABOVE_LOSS,
    RISK_BELOW_LOSS,
    RISK_IS_EPSILON,
)
from symbounds.model.parameter import Role
from symbounds.model.quantity import Quantity, Wording

#: A quantity whose limit is called epsilon.
quantity = partial(Quantity, parameter="epsilon")

LOSSES = ("$#R$ is the risk of $#h$", "$#T$ is its mean loss on the sample")
_OUTPUT = ("$#R$ is the risk of the output $#h$", "$#*$ is the least risk in the domain")
_SIGNS = r"independent uniform signs $\sigma_i = \pm 1$"
_EXAMPLES = r"the examples $z_1, \dots, z_#N$"
_MEAN = r"\frac{1}{#N} \sum_{i=1}^#N \sigma_i "


def _supremum(members: str = r"\mathcal F", value: str = "g(z_i)", absolute: bool = False) -> str:
    mean = rf"\bigl|{_MEAN}{value}\bigr|" if absolute else _MEAN + value
    return rf"$\mathbb E \sup_{{g \in {members}}} {mean}$"


_OVER_BOTH = f"with the mean over {_EXAMPLES} and {_SIGNS}"
_OF_CLASS = r"Rademacher complexity of a class $\mathcal F$"
EMPIRICAL_RAD = replace(
    PARAMETERS["rad"],
    meaning="empirical Rademacher complexity",
    role=Role.OBSERVED,
    latex=r"\hat{\mathfrak R}_S(\mathcal F)",
)
#: By a parameter's meaning. Books differ by a factor of 2 and an absolute value, so a theorem
#: says which complexity it means.
DEFINITIONS = {
    PARAMETERS["rad"].meaning: (f"the {_OF_CLASS}", f"{_supremum()}, {_OVER_BOTH}"),
    PARAMETERS["rad_abs"].meaning: (
        f"the {_OF_CLASS} with absolute values",
        f"{_supremum(absolute=True)}, {_OVER_BOTH}",
    ),
    EMPIRICAL_RAD.meaning: (
        rf"the empirical {_OF_CLASS} on the sample $S = (z_1, \dots, z_#N)$",
        f"{_supremum()}, with the mean over {_SIGNS} alone",
    ),
    PARAMETERS["KL"].meaning: (
        "the divergence of a posterior $Q$ from the prior $P$",
        r"$\mathbb E_Q LOG\frac{dQ}{dP}$",
    ),
}
_FOR_CLASS = rf"for the class $\mathcal F$, {_OVER_BOTH}"
_NONNEGATIVE = (0, math.inf)

RISK = quantity(
    "risk",
    "the risk of the learned hypothesis",
    total=RISK_IS_EPSILON,
    trivial=1,
    takes_as_zero=(
        ("train_loss", "errors"),
        "It is for the realizable case, with no training error; use an agnostic bound.",
    ),
    wording=Wording(
        glosses=("$#R$ is the risk of the learned hypothesis $#h$",), regime="realizable"
    ),
)


def gap(key: str, description: str, trivial: int | None = 1, **wording: Any) -> Quantity:
    """The risk less the training loss. With a left side of its own, it is the absolute gap."""
    is_two_sided = "latex" in wording
    regime = f"agnostic, {'two' if is_two_sided else 'one'}-sided"
    return quantity(
        key,
        description,
        total=RISK_ABOVE_LOSS,
        trivial=trivial,
        family="gap",
        is_two_sided=is_two_sided,
        wording=Wording(**{"glosses": LOSSES, "regime": regime, **wording}),
    )


ABSOLUTE, EVERY_HYPOTHESIS = "|#R - #T|", "for every $#h$ in the class"
GAP = gap("gap", "the largest gap, risk minus training loss", ranges_over=EVERY_HYPOTHESIS)
ABS_GAP = replace(
    gap(
        "abs_gap",
        "the largest absolute gap between risk and training loss",
        latex=ABSOLUTE,
        mean_latex=r"\mathbb E\bigl[\sup_#h |#R - #T|\bigr]",
        ranges_over=EVERY_HYPOTHESIS,
    ),
    span=_NONNEGATIVE,
)
EXCESS_RISK = quantity(
    "excess_risk",
    "the risk of the output minus the least risk in the domain",
    span=_NONNEGATIVE,
    wording=Wording("#R - #*", r"\mathbb E[#R] - #*", glosses=_OUTPUT),
)
NEIGHBOR_EXCESS = quantity(
    "neighbor_excess",
    "the risk of 1-NN minus twice the Bayes risk",
    trivial=1,
    span=(-1, 1),
    wording=Wording(
        "#R - 2#*",
        r"\mathbb E[#R] - 2#*",
        glosses=("$#R$ is the risk of the nearest-neighbour rule $#h$", "$#*$ is the Bayes risk"),
    ),
)
RAD = quantity(
    "rad",
    "the Rademacher complexity",
    is_mean=True,
    wording=Wording("#r", definition=f"{_supremum()} {_FOR_CLASS}"),
)
LOSS_CLASS_RAD = replace(
    RAD,
    wording=Wording(
        r"\mathfrak R_#N(\ell \circ \mathcal F)",
        definition=_supremum(r"\ell \circ \mathcal F")
        + rf" for the loss $\ell$ and the class $\mathcal F$ of predictors, {_OVER_BOTH}, and "
        r"likewise for $\mathcal F$ itself",
    ),
)
RAD_ABS = quantity(
    "rad_abs",
    "the Rademacher complexity with absolute values",
    is_mean=True,
    span=_NONNEGATIVE,
    wording=Wording("#a", definition=f"{_supremum(absolute=True)} {_FOR_CLASS}"),
)


def of_vectors(complexity: Quantity) -> Quantity:
    """The same complexity, of a set of vectors and not of a class of functions."""
    formula = _supremum(value="g_i", absolute=complexity.key == RAD_ABS.key)
    definition = rf"{formula} for the set $\mathcal F$ of vectors and {_SIGNS}"
    return replace(complexity, wording=replace(complexity.wording, definition=definition))


DEVIATION = quantity(
    "deviation",
    "a function of the sample minus its mean",
    wording=Wording(r"f - \mathbb E[f]", glosses=("$f$ is the function's value on the sample",)),
)
CDF_ERROR = quantity(
    "cdf_error",
    "the largest error of the empirical distribution function",
    trivial=1,
    is_two_sided=True,
    wording=Wording(
        r"\sup_x |F_#N(x) - F(x)|",
        glosses=(
            "$F$ is the distribution function of the examples, which are real numbers",
            "$F_#N$ is the empirical one",
        ),
    ),
)
GROWTH = Quantity(
    "growth", "the number of ways that the class labels the sample", parameter="growth"
)

# What a formula without a setting bounds. With no failure chance, a check judges it by its mean.
_typed = partial(quantity, "unspecified", is_mean=True)
UNSPECIFIED = _typed("the quantity that the formula bounds", is_vague=True)
ANY_RISK = _typed("the risk", total=RISK_IS_EPSILON, family="risk", is_vague=True)
ANY_GAP = _typed(
    "the gap, risk minus training loss",
    total=RISK_ABOVE_LOSS,
    family="gap",
    is_vague=True,
    wording=Wording(glosses=LOSSES),
)
#: For a lower bound on the risk that goes by the training loss.
SHORTFALL = replace(
    ANY_GAP, description="the training loss minus the risk", total=RISK_BELOW_LOSS, is_vague=False
)
#: For a bound on the risk whose formula has an epsilon of its own.
PLAIN_RISK = _typed("the risk", parameter="risk", family="risk", wording=Wording("#R"))
