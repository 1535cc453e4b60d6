"""What lemmas assume about the learning problem. The keys are those of the catalogue's settings."""

from collections.abc import Collection, Mapping

import sympy

from symbounds.model.setting import Assumption
from symbounds.symbols import KL, A, B, D, H, L, N, R, d, mu, rad
from symbounds.theories.common.terms import eta, growth

#: The assumptions that fix SGD's constant step, each to its one formula.
STEP_RULES = ("constant_step", "tuned_step")

PREMISES = {
    key: Assumption(key, sentence, tuple(formulas))
    for key, sentence, *formulas in [
        ("iid", "The {} examples are independent and identically distributed.", N),
        ("fixed_model", "The hypothesis h is fixed before the sample is drawn."),
        ("finite_class", "The class has at most {} hypotheses.", H),
        ("vc_class", "The class has VC dimension at most {}.", d),
        ("vectors", "The class is at most {} vectors, each of norm at most {}.", A, R),
        ("l2_linear", "Predictors are linear; weights have norm at most {}, inputs {}.", B, R),
        (
            "l1_linear",
            "Linear predictors have weights of 1-norm at most {}, and {} features at most {} "
            "in size.",
            B, D, R,
        ),
        ("unit_regression", "Inputs and weights lie in the unit ball, labels between -1 and 1."),
        ("loss_rad", "The loss class has Rademacher complexity at most {}.", rad),
        ("predictor_rad", "The predictors have Rademacher complexity at most {}.", rad),
        ("conjunction_target", "The labels come from a conjunction on {} bits.", D),
        ("fixed_prior", "The prior is fixed in advance, and the divergence from it is {}.", KL),
        ("unit_loss", "The loss lies between 0 and 1."),
        ("zero_one_loss", "The loss is the 0-1 loss."),
        ("hinge_loss", "The loss is the hinge loss."),
        ("logistic_loss", "The loss is the logistic loss in base 2."),
        ("lipschitz_loss", "The loss has Lipschitz constant {} in the prediction.", L),
        ("convex_loss", "The loss is convex in the weights."),
        ("strongly_convex", "The risk is strongly convex with modulus {}.", mu),
        ("bounded_subgradients", "Subgradients have norm at most {}.", L),
        ("consistent", "The learned hypothesis is in the class and fits the sample."),
        ("elimination", "The learner keeps each literal that no positive example refutes."),
        ("erm", "The learner minimises the training loss over the class."),
        ("least_squares", "The learner minimises the squared loss on the sample."),
        ("projected_sgd", "SGD makes one pass and projects on a closed convex domain."),
        ("averaged_sgd", "One-pass SGD projects on the ball of radius {} and averages.", R),
        (
            "weighted_sgd",
            "One-pass projected SGD has step {} at time t, and weights iterate t by t.",
            2 / mu / (sympy.Symbol("t", positive=True) + 1),
        ),
        ("zero_start", "SGD starts at 0."),
        ("fixed_step", "The step of SGD is the constant {}.", eta),
    ]
}  # fmt: skip

#: An assumption, one that follows from it, and what the latter's parameters then are.
_CONSEQUENCES: list[tuple[str, str, Mapping[sympy.Symbol, sympy.Expr]]] = [
    ("zero_one_loss", "unit_loss", {}),
    ("least_squares", "erm", {}),
    ("averaged_sgd", "projected_sgd", {}),
    ("weighted_sgd", "projected_sgd", {}),
    *((rule, "fixed_step", {}) for rule in STEP_RULES),
    ("unit_regression", "l2_linear", {B: sympy.S.One, R: sympy.S.One}),
    ("sign_valued", "vectors", {A: growth(N), R: sympy.sqrt(N)}),
]


def ground(
    key: str, known: Collection[str]
) -> tuple[str, Mapping[sympy.Symbol, sympy.Expr]] | None:
    """The known assumption that gives this one, and the values that it gives its parameters."""
    if key in known:
        return key, {}
    reasons = ((given, values) for given, to, values in _CONSEQUENCES if to == key)
    return next((reason for reason in reasons if reason[0] in known), None)
