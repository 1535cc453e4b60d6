"""Rademacher complexity, and the bounds that follow from it.

``rad`` is E sup mean(sigma*f). ``rad_abs`` has the absolute value inside the sup.
"""

from dataclasses import replace

from sympy import E, log

from symbounds.defaults.parameters import A, B, D, L, N, R, d, delta, rad, rad_abs
from symbounds.defaults.quantities import (
    ABS_GAP,
    EMPIRICAL_RAD,
    EVERY_HYPOTHESIS,
    EXCESS_RISK,
    GAP,
    LOSS_CLASS_RAD,
    RAD,
    RAD_ABS,
    gap,
    of_vectors,
)
from symbounds.expr.inequality import at_least
from symbounds.model.quantity import Quantity
from symbounds.model.setting import Sense
from symbounds.theories.common.assumptions import (
    HINGE_LOSS,
    IID,
    L1_LINEAR,
    L2_LINEAR,
    LEAST_SQUARES,
    LIPSCHITZ_LOSS,
    LOGISTIC_LOSS,
    LOSS_RAD,
    PREDICTOR_RAD,
    SIGN_VALUED,
    UNIT_LOSS,
    UNIT_REGRESSION,
    VC_CLASS,
    VECTORS,
    assume,
)
from symbounds.theories.common.settings import (
    ABSOLUTE_OF_LOSS_CLASS,
    OF_LOSS_CLASS,
    OF_PREDICTORS,
    VC_DIMENSION,
    VECTOR_COUNT,
    declare,
    entry,
    sqrt,
)
from symbounds.theories.publications import BUBECK, FOUNDATIONS_OF_ML, MASSART

_RAD = replace(RAD, kinds=(OF_LOSS_CLASS, OF_PREDICTORS))
_RAD_ABS = replace(
    RAD_ABS,
    kinds=(ABSOLUTE_OF_LOSS_CLASS, OF_LOSS_CLASS, OF_PREDICTORS),
)
_LINEAR_RAD_ABS = replace(_RAD_ABS, kinds=(OF_PREDICTORS,))

_LOSS_RAD_ABS = assume(
    "loss_rad_abs",
    "The loss class has Rademacher complexity at most {}, with absolute values.",
    rad_abs,
)
_TAKES_RAD, _TAKES_RAD_ABS = (("rad", OF_LOSS_CLASS),), (("rad_abs", ABSOLUTE_OF_LOSS_CLASS),)
_TAKES_COUNT, _TAKES_DIMENSION = (("A", VECTOR_COUNT),), (("d", VC_DIMENSION),)
_CONFIDENCE = sqrt(log(1 / delta) / (2 * N))
_VIA_CONTRACTION = "It bounds predictors; for their loss class, pass it to contraction first."


def _surrogate_gap(loss: str) -> Quantity:
    description = f"the {loss} risk, hence the 0-1 risk, minus the {loss} training loss"
    return gap(f"{loss}_gap", description, trivial=None, ranges_over=EVERY_HYPOTHESIS)


massart = entry(
    "massart",
    "Massart's lemma",
    declare(of_vectors(_RAD), Sense.ALWAYS, (VECTORS,), accepts=_TAKES_COUNT),
    R * sqrt(2 * log(A)) / N,
    MASSART,
    elsewhere="With absolute values, use massart_abs.",
)
massart_abs = entry(
    "massart_abs",
    "Massart's lemma with absolute values",
    declare(of_vectors(_RAD_ABS), Sense.ALWAYS, (VECTORS,), accepts=_TAKES_COUNT),
    R * sqrt(2 * log(2 * A)) / N,
    MASSART.adapted(),  # It has no absolute value, and so log(A).
)
symmetrization = entry(
    "symmetrization",
    "Symmetrization",
    declare(
        replace(
            ABS_GAP,
            total=None,
            trivial=None,
            wording=replace(ABS_GAP.wording, ranges_over="", regime=""),
        ),
        Sense.EXPECTATION,
        (IID, _LOSS_RAD_ABS),
        accepts=_TAKES_RAD_ABS,
    ),
    2 * rad_abs,
    BUBECK,
    elsewhere="With probability 1 - delta, use glivenko_cantelli.",
)
glivenko_cantelli = entry(
    "glivenko_cantelli",
    "Glivenko-Cantelli bound",
    declare(ABS_GAP, Sense.PROBABILITY, (IID, UNIT_LOSS, _LOSS_RAD_ABS), accepts=_TAKES_RAD_ABS),
    2 * rad_abs + _CONFIDENCE,
    BUBECK,
    elsewhere="From rad without absolute values, use rademacher.",
)
rademacher = entry(
    "rademacher",
    "Rademacher bound",
    declare(GAP, Sense.PROBABILITY, (IID, UNIT_LOSS, LOSS_RAD), accepts=_TAKES_RAD),
    2 * rad + _CONFIDENCE,
    FOUNDATIONS_OF_ML,
    elsewhere="For the absolute gap, use glivenko_cantelli.",
)
rademacher_empirical = entry(
    "rademacher_empirical",
    "Empirical Rademacher bound",
    declare(
        GAP,
        Sense.PROBABILITY,
        (
            IID,
            UNIT_LOSS,
            assume("sample_rad", "The loss class has empirical Rademacher complexity {}.", rad),
        ),
        parameters=[EMPIRICAL_RAD],
        accepts=_TAKES_RAD,
    ),
    2 * rad + 3 * sqrt(log(2 / delta) / (2 * N)),
    FOUNDATIONS_OF_ML,
)
contraction = entry(
    "contraction",
    "Contraction lemma",
    declare(
        replace(
            LOSS_CLASS_RAD,
            description="the Rademacher complexity of the loss class",
            kinds=(OF_LOSS_CLASS,),
        ),
        Sense.ALWAYS,
        (
            LIPSCHITZ_LOSS,
            PREDICTOR_RAD,
        ),
        accepts=(("rad", OF_PREDICTORS),),
    ),
    L * rad,
    FOUNDATIONS_OF_ML,
    elsewhere="It is false with absolute values; use it with rademacher.",
)
linear_l2 = entry(
    "linear_l2",
    "Linear predictors in a Euclidean ball",
    declare(_LINEAR_RAD_ABS, Sense.ALWAYS, (L2_LINEAR,)),
    B * R / sqrt(N),
    BUBECK,
    elsewhere=_VIA_CONTRACTION,
)
linear_l1 = entry(
    "linear_l1",
    "Sparse linear predictors (LASSO)",
    declare(
        _LINEAR_RAD_ABS,
        Sense.ALWAYS,
        (L1_LINEAR,),
    ),
    B * R * sqrt(2 * log(2 * D) / N),
    BUBECK,
    elsewhere=_VIA_CONTRACTION,
)
# A 0-1 loss class is no more complex than its classifiers, so these two stand for either.
vc_rademacher = entry(
    "vc_rademacher",
    "Rademacher complexity of a VC class",
    declare(
        replace(_RAD, trivial=1), Sense.ALWAYS, (VC_CLASS, SIGN_VALUED), accepts=_TAKES_DIMENSION
    ),
    sqrt(2 * d * log(E * N / d) / N),
    FOUNDATIONS_OF_ML,
    at_least(N, d),
    elsewhere="With absolute values, use vc_rademacher_abs; for N < d, use massart with "
    "sauer_shelah_sum.",
)
vc_rademacher_abs = entry(
    "vc_rademacher_abs",
    "Rademacher complexity of a VC class, with absolute values",
    declare(
        replace(_RAD_ABS, trivial=1),
        Sense.ALWAYS,
        (VC_CLASS, SIGN_VALUED),
        accepts=_TAKES_DIMENSION,
    ),
    sqrt(2 * (d * log(E * N / d) + log(2)) / N),
    BUBECK.adapted(),  # It has no log(2).
    at_least(N, d),
    elsewhere="For N < d, use massart_abs with sauer_shelah_sum.",
)
least_squares = entry(
    "least_squares",
    "Norm-constrained least squares (ridge)",
    declare(
        replace(EXCESS_RISK, trivial=4),
        Sense.PROBABILITY,
        (
            IID,
            UNIT_REGRESSION,
            LEAST_SQUARES,
        ),
    ),
    8 / sqrt(N) + 8 * _CONFIDENCE,
    BUBECK,
)
hinge = entry(
    "hinge",
    "Hinge loss (soft SVM)",
    declare(
        _surrogate_gap("hinge"),
        Sense.PROBABILITY,
        (IID, L2_LINEAR, HINGE_LOSS),
    ),
    2 * B * R / sqrt(N) + (1 + B * R) * _CONFIDENCE,
    BUBECK,
)
logistic = entry(
    "logistic",
    "Logistic loss",
    declare(
        _surrogate_gap("logistic"),
        Sense.PROBABILITY,
        (IID, L2_LINEAR, LOGISTIC_LOSS),
    ),
    B * R * (2 / sqrt(N) + _CONFIDENCE) / log(2),
    BUBECK,
)
