"""Convex learning and nearest neighbours. These hold in expectation, so they have no delta."""

from symbounds.defaults.parameters import D, L, N, R, beta, epsilon, mu
from symbounds.defaults.quantities import EXCESS_RISK, NEIGHBOR_EXCESS
from symbounds.model.assumption import Assumption
from symbounds.model.setting import Sense, Setting
from symbounds.theories.common.assumptions import (
    AVERAGED_SGD,
    BOUNDED_SUBGRADIENTS,
    CONSTANT_STEP,
    CONVEX_LOSS,
    IID,
    STRONGLY_CONVEX,
    TUNED_STEP,
    WEIGHTED_SGD,
    ZERO_ONE_LOSS,
    ZERO_START,
    assume,
    step,
)
from symbounds.theories.common.settings import declare, entry, sqrt
from symbounds.theories.publications import BUBECK, LACOSTE_JULIEN, UNDERSTANDING_ML


def _sgd(*assumptions: Assumption) -> Setting:
    return declare(EXCESS_RISK, Sense.EXPECTATION, (IID, CONVEX_LOSS, *assumptions))


_OTHER_STEPS = "For a decaying step or another start, use sgd_decaying."

sgd = entry(
    "sgd",
    "Stochastic gradient descent",
    _sgd(
        BOUNDED_SUBGRADIENTS,
        AVERAGED_SGD,
        ZERO_START,
        CONSTANT_STEP,
    ),
    R * L * sqrt(2 / N),
    BUBECK,
    elsewhere=_OTHER_STEPS,
)
sgd_tuned = entry(
    "sgd_tuned",
    "Stochastic gradient descent, best constant step",
    _sgd(
        BOUNDED_SUBGRADIENTS,
        AVERAGED_SGD,
        ZERO_START,
        TUNED_STEP,
    ),
    R * L / sqrt(N),
    UNDERSTANDING_ML,
    elsewhere=_OTHER_STEPS,
)
sgd_decaying = entry(
    "sgd_decaying",
    "Stochastic gradient descent, decaying step",
    _sgd(
        BOUNDED_SUBGRADIENTS,
        AVERAGED_SGD,
        assume(
            "decaying_step",
            "SGD starts anywhere in the domain, and step {} has size {}.",
            step,
            R / L * sqrt(2 / step),
        ),
    ),
    2 * R * L * sqrt(2 / N),
    BUBECK.adapted(),  # It has half this constant.
)
sgd_strongly_convex = entry(
    "sgd_strongly_convex",
    "Stochastic gradient descent, strongly convex risk",
    _sgd(
        BOUNDED_SUBGRADIENTS,
        STRONGLY_CONVEX,
        WEIGHTED_SGD,
    ),
    2 * L**2 / (mu * (N + 1)),
    LACOSTE_JULIEN,
)
sgd_smooth = entry(
    "sgd_smooth",
    "Stochastic gradient descent, smooth loss",
    _sgd(
        assume(
            "smooth_loss",
            "The loss is nonnegative and at most 1 at the origin, and its gradient has Lipschitz "
            "constant {}.",
            beta,
        ),
        AVERAGED_SGD,
        ZERO_START,
        assume("smooth_step", "The step is the constant {}.", 1 / (beta * (1 + 3 / epsilon))),
    ),
    R * sqrt(12 * beta / N),
    UNDERSTANDING_ML,
)
nearest_neighbor = entry(
    "nearest_neighbor",
    "Nearest neighbour",
    declare(
        NEIGHBOR_EXCESS,
        Sense.EXPECTATION,
        (
            IID,
            ZERO_ONE_LOSS,
            assume("cube_inputs", "The inputs lie in the unit cube in {} dimensions.", D),
            assume(
                "lipschitz_labels",
                "The labels are 0 and 1, and the chance of label 1 has Lipschitz constant {} in "
                "the input. Distances are Euclidean.",
                L,
            ),
        ),
    ),
    4 * L * sqrt(D) * N ** (-1 / (D + 1)),
    UNDERSTANDING_ML,
)
