"""Convex learning and nearest neighbours. These hold in expectation, so they have no delta."""

from sympy import Symbol

from symbounds.model.setting import Assumption, Quantity, Sense, Setting
from symbounds.symbols import D, L, N, R, beta, epsilon, mu
from symbounds.theories.common.settings import EXCESS_RISK, IID, ZERO_ONE_LOSS, assume, entry, sqrt
from symbounds.theories.publications import BUBECK, LACOSTE_JULIEN, UNDERSTANDING_ML

_t = Symbol("t", positive=True)
_CONVEX = assume("convex_loss", "The loss is convex in the weights.")
_LIPSCHITZ = assume("bounded_subgradients", "Subgradients have norm at most {}.", L)
_PROJECTED = assume(
    "averaged_sgd",
    "SGD makes one pass, projects on the ball of radius {}, and returns the mean of its iterates.",
    R,
)
_FROM_ZERO = assume("zero_start", "SGD starts at 0.")


def _sgd(*assumptions: Assumption) -> Setting:
    return Setting(EXCESS_RISK, Sense.EXPECTATION, (IID, _CONVEX, *assumptions))


_OTHER_STEPS = "For a decaying step or another start, use sgd_decaying."

sgd = entry(
    "sgd",
    "Stochastic gradient descent",
    _sgd(
        _LIPSCHITZ,
        _PROJECTED,
        _FROM_ZERO,
        assume("constant_step", "The step is the constant {}.", R / L * sqrt(2 / N)),
    ),
    R * L * sqrt(2 / N),
    BUBECK,
    elsewhere=_OTHER_STEPS,
)
sgd_tuned = entry(
    "sgd_tuned",
    "Stochastic gradient descent, best constant step",
    _sgd(
        _LIPSCHITZ,
        _PROJECTED,
        _FROM_ZERO,
        assume("tuned_step", "The step is the constant {}.", R / (L * sqrt(N))),
    ),
    R * L / sqrt(N),
    UNDERSTANDING_ML,
    elsewhere=_OTHER_STEPS,
)
sgd_decaying = entry(
    "sgd_decaying",
    "Stochastic gradient descent, decaying step",
    _sgd(
        _LIPSCHITZ,
        _PROJECTED,
        assume(
            "decaying_step",
            "SGD starts anywhere, and step {} has size {}.",
            _t,
            R / L * sqrt(2 / _t),
        ),
    ),
    2 * R * L * sqrt(2 / N),
    BUBECK,
)
sgd_strongly_convex = entry(
    "sgd_strongly_convex",
    "Stochastic gradient descent, strongly convex risk",
    _sgd(
        _LIPSCHITZ,
        assume("strongly_convex", "The risk is strongly convex with modulus {}.", mu),
        assume(
            "weighted_sgd",
            "SGD makes one pass and projects on a closed convex domain. Step {} has size {}, and "
            "the output weights iterate {} in proportion to {}.",
            _t,
            2 / mu / (_t + 1),
            _t,
            _t,
        ),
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
            "The loss is nonnegative, smooth with constant {}, and at most 1 at the origin.",
            beta,
        ),
        _PROJECTED,
        _FROM_ZERO,
        assume("smooth_step", "The step is the constant {}.", 1 / (beta * (1 + 3 / epsilon))),
    ),
    R * sqrt(12 * beta / N),
    UNDERSTANDING_ML,
)
nearest_neighbor = entry(
    "nearest_neighbor",
    "Nearest neighbour",
    Setting(
        Quantity("neighbor_excess", "the risk of 1-NN minus twice the Bayes risk", trivial=1),
        Sense.EXPECTATION,
        (
            IID,
            ZERO_ONE_LOSS,
            assume("cube_inputs", "The inputs lie in the unit cube in {} dimensions.", D),
            assume(
                "lipschitz_labels",
                "The chance of label 1 has Lipschitz constant {} in the input.",
                L,
            ),
        ),
    ),
    4 * L * sqrt(D) * N ** (-1 / (D + 1)),
    UNDERSTANDING_ML,
)
