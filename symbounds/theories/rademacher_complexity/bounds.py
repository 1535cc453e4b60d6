"""Rademacher complexity, and the bounds that follow from it.

``rad`` is E sup mean(sigma*f). ``rad_abs`` has the absolute value inside the sup.
"""

from dataclasses import replace

from sympy import E, log

from symbounds.expr.inequality import at_least
from symbounds.model.setting import Quantity, Risk, Sense, Setting
from symbounds.symbols import A, B, D, L, N, R, d, delta, rad, rad_abs
from symbounds.theories.common.settings import (
    ABS_GAP,
    EXCESS_RISK,
    GAP,
    IID,
    LOSS_RAD,
    LOSS_RAD_ABS,
    PREDICTOR_RAD,
    UNIT_LOSS,
    VC_CLASS,
    VC_DIMENSION,
    VECTOR_COUNT,
    assume,
    entry,
    sqrt,
)
from symbounds.theories.publications import BUBECK, FOUNDATIONS_OF_ML, MASSART

_RAD = Quantity("rad", "the Rademacher complexity", kinds=(LOSS_RAD, PREDICTOR_RAD))
_RAD_ABS = Quantity(
    "rad_abs",
    "the Rademacher complexity with absolute values",
    kinds=(LOSS_RAD_ABS, LOSS_RAD, PREDICTOR_RAD),
)
_LINEAR_RAD_ABS = replace(_RAD_ABS, kinds=(PREDICTOR_RAD,))

_VECTORS = assume(
    "vectors", "There are at most {} vectors, of length {} and norm at most {}.", A, N, R
)
_SIGNS = assume("sign_valued", "The functions take the values -1 and +1.")
_LOSS_RAD = assume("loss_rad", "The loss class has Rademacher complexity at most {}.", rad)
_LOSS_RAD_ABS = assume(
    "loss_rad_abs",
    "The loss class has Rademacher complexity at most {}, with absolute values.",
    rad_abs,
)
_L2_LINEAR = assume(
    "l2_linear",
    "The predictors are linear, with weights of Euclidean norm at most {} and inputs of "
    "Euclidean norm at most {}.",
    B,
    R,
)
_TAKES_RAD, _TAKES_RAD_ABS = (("rad", LOSS_RAD),), (("rad_abs", LOSS_RAD_ABS),)
_TAKES_COUNT, _TAKES_DIMENSION = (("A", VECTOR_COUNT),), (("d", VC_DIMENSION),)
_CONFIDENCE = sqrt(log(1 / delta) / (2 * N))
_VIA_CONTRACTION = "It bounds predictors; for their loss class, pass it to contraction first."

massart = entry(
    "massart",
    "Massart's lemma",
    Setting(_RAD, Sense.ALWAYS, (_VECTORS,), accepts=_TAKES_COUNT),
    R * sqrt(2 * log(A)) / N,
    MASSART,
    elsewhere="With absolute values, use massart_abs.",
)
massart_abs = entry(
    "massart_abs",
    "Massart's lemma with absolute values",
    Setting(_RAD_ABS, Sense.ALWAYS, (_VECTORS,), accepts=_TAKES_COUNT),
    R * sqrt(2 * log(2 * A)) / N,
    MASSART,
)
symmetrization = entry(
    "symmetrization",
    "Symmetrization",
    Setting(
        replace(ABS_GAP, risk=Risk.UNRELATED, trivial=None),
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
    Setting(ABS_GAP, Sense.PROBABILITY, (IID, UNIT_LOSS, _LOSS_RAD_ABS), accepts=_TAKES_RAD_ABS),
    2 * rad_abs + _CONFIDENCE,
    BUBECK,
    elsewhere="From rad without absolute values, use rademacher.",
)
rademacher = entry(
    "rademacher",
    "Rademacher bound",
    Setting(GAP, Sense.PROBABILITY, (IID, UNIT_LOSS, _LOSS_RAD), accepts=_TAKES_RAD),
    2 * rad + _CONFIDENCE,
    FOUNDATIONS_OF_ML,
    elsewhere="For the absolute gap, use glivenko_cantelli.",
)
rademacher_empirical = entry(
    "rademacher_empirical",
    "Empirical Rademacher bound",
    Setting(
        GAP,
        Sense.PROBABILITY,
        (
            IID,
            UNIT_LOSS,
            assume(
                "sample_rad", "On the sample, the loss class has Rademacher complexity {}.", rad
            ),
        ),
        accepts=_TAKES_RAD,
    ),
    2 * rad + 3 * sqrt(log(2 / delta) / (2 * N)),
    FOUNDATIONS_OF_ML,
)
contraction = entry(
    "contraction",
    "Contraction lemma",
    Setting(
        replace(_RAD, description="the Rademacher complexity of the loss class", kinds=(LOSS_RAD,)),
        Sense.ALWAYS,
        (
            assume("lipschitz_loss", "The loss has Lipschitz constant {} in the prediction.", L),
            assume("predictor_rad", "The predictors have Rademacher complexity at most {}.", rad),
        ),
        accepts=(("rad", PREDICTOR_RAD),),
    ),
    L * rad,
    FOUNDATIONS_OF_ML,
    elsewhere="It is false with absolute values; use it with rademacher.",
)
linear_l2 = entry(
    "linear_l2",
    "Linear predictors in a Euclidean ball",
    Setting(_LINEAR_RAD_ABS, Sense.ALWAYS, (_L2_LINEAR,)),
    B * R / sqrt(N),
    BUBECK,
    elsewhere=_VIA_CONTRACTION,
)
linear_l1 = entry(
    "linear_l1",
    "Sparse linear predictors (LASSO)",
    Setting(
        _LINEAR_RAD_ABS,
        Sense.ALWAYS,
        (
            assume(
                "l1_linear",
                "The predictors are linear in {} features, each at most {} in size, and the "
                "sizes of the weights sum to at most {}.",
                D,
                R,
                B,
            ),
        ),
    ),
    B * R * sqrt(2 * log(2 * D) / N),
    BUBECK,
    elsewhere=_VIA_CONTRACTION,
)
# A 0-1 loss class is no more complex than its classifiers, so these two stand for either.
vc_rademacher = entry(
    "vc_rademacher",
    "Rademacher complexity of a VC class",
    Setting(replace(_RAD, trivial=1), Sense.ALWAYS, (VC_CLASS, _SIGNS), accepts=_TAKES_DIMENSION),
    sqrt(2 * d * log(E * N / d) / N),
    FOUNDATIONS_OF_ML,
    at_least(N, d),
    elsewhere="With absolute values, use vc_rademacher_abs; for N < d, use massart with "
    "sauer_shelah_sum.",
)
vc_rademacher_abs = entry(
    "vc_rademacher_abs",
    "Rademacher complexity of a VC class, with absolute values",
    Setting(
        replace(_RAD_ABS, trivial=1), Sense.ALWAYS, (VC_CLASS, _SIGNS), accepts=_TAKES_DIMENSION
    ),
    sqrt(2 * (d * log(E * N / d) + log(2)) / N),
    BUBECK,
    at_least(N, d),
    elsewhere="For N < d, use massart_abs with sauer_shelah_sum.",
)
least_squares = entry(
    "least_squares",
    "Norm-constrained least squares (ridge)",
    Setting(
        replace(EXCESS_RISK, trivial=4),
        Sense.PROBABILITY,
        (
            IID,
            assume(
                "unit_regression",
                "Inputs and weights lie in the unit ball, and labels between -1 and 1.",
            ),
            assume("least_squares", "The learner minimises the squared loss on the sample."),
        ),
    ),
    8 / sqrt(N) + 8 * _CONFIDENCE,
    BUBECK,
)
hinge = entry(
    "hinge",
    "Hinge loss (soft SVM)",
    Setting(
        Quantity(
            "hinge_gap",
            "the hinge risk, hence the 0-1 risk, minus the hinge training loss",
            Risk.OFFSET,
        ),
        Sense.PROBABILITY,
        (IID, _L2_LINEAR, assume("hinge_loss", "The loss is the hinge loss.")),
    ),
    2 * B * R / sqrt(N) + (1 + B * R) * _CONFIDENCE,
    BUBECK,
)
logistic = entry(
    "logistic",
    "Logistic loss",
    Setting(
        Quantity(
            "logistic_gap",
            "the logistic risk, hence the 0-1 risk, minus the logistic training loss",
            Risk.OFFSET,
        ),
        Sense.PROBABILITY,
        (IID, _L2_LINEAR, assume("logistic_loss", "The loss is the logistic loss in base 2.")),
    ),
    B * R * (2 / sqrt(N) + _CONFIDENCE) / log(2),
    BUBECK,
)
