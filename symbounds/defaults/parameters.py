"""The parameters of batch learning, and their other names."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from sympy import Symbol, ceiling, exp, log, sqrt

from symbounds.model.alias import Alias
from symbounds.model.parameter import Parameter, Role
from symbounds.model.setting import FAILURE_CHANCE, confidence_for

PARAMETERS: dict[str, Parameter] = {}


def _add(parameter: Parameter, **custom: Any) -> Symbol:
    PARAMETERS[parameter.name] = parameter.customised(**custom)
    return parameter.symbol


def _count(name: str, meaning: str, domain: str = "positive") -> Parameter:
    return Parameter(name, meaning, domain=domain, whole=True, role="capacity")


def _measure(name: str, meaning: str, role: str | None) -> Parameter:
    return Parameter(name, meaning, domain="nonnegative", role=role)


_CLASS: dict[str, Any] = {"describes_instance": True}
_SMALL, _MANY, _SPREAD = (1e-3, 0.5), (1, 1e12), (1e-4, 0.25)

N = _add(Parameter("N", "sample size", whole=True, role="size"), spellings=("n", "m"))
H = _add(_count("H", "number of hypotheses"), plot_range=_MANY, **_CLASS)
A = _add(_count("A", "number of vectors"), plot_range=_MANY)
d = _add(_count("d", "VC dimension"), **_CLASS)
D = _add(_count("D", "input dimension"), **_CLASS)
k = _add(_count("k", "number of examples or variables", "nonnegative"))
growth = _add(Parameter("growth", "number of labellings", whole=True), typical=10**6)
KL = _add(_measure("KL", "KL(posterior || prior)", "observed"), **_CLASS)
rad = _add(_measure("rad", "Rademacher complexity", "capacity"), plot_range=_SMALL, **_CLASS)
rad_abs = _add(
    _measure("rad_abs", "absolute Rademacher complexity", "capacity"), plot_range=_SMALL, **_CLASS
)
R = _add(Parameter("R", "radius", role="capacity"))
B = _add(Parameter("B", "weight norm", role="capacity"))
L = _add(Parameter("L", "Lipschitz constant", role="capacity"))
gamma = _add(Parameter("gamma", "margin"))
mu = _add(Parameter("mu", "strong convexity"))
beta = _add(Parameter("beta", "smoothness"))
c = _add(Parameter("c", "constant"))
N0 = _add(Parameter("N0", "tuning sample size"))
variance = _add(_measure("variance", "variance of the loss", None), plot_range=_SPREAD, **_CLASS)
sample_variance = _add(
    _measure("sample_variance", "unbiased sample variance", "observed"),
    plot_range=_SPREAD,
    **_CLASS,
)
errors = _add(
    replace(_count("errors", "number of errors", "nonnegative"), role=Role.OBSERVED), **_CLASS
)
train_loss = _add(
    _measure("train_loss", "mean loss on the sample", "observed"), plot_range=_SMALL, **_CLASS
)
risk = _add(Parameter("risk", "expected loss", role="accuracy"), plot_range=_SMALL)
epsilon = _add(
    Parameter("epsilon", "accuracy", role="accuracy"), typical=Fraction(1, 10), plot_range=_SMALL
)
delta = _add(FAILURE_CHANCE, plot_range=(1e-12, 0.5))

#: Sample size, capacity, other names, then the losses, accuracy and confidence.
ORDER = (*list(PARAMETERS)[:-5], "...", *list(PARAMETERS)[-5:])


def _logarithm(count: Symbol) -> Alias:
    """A count may be too large to write."""
    own = _measure(f"log_{count}", f"log({count})", PARAMETERS[count.name].role)
    return Alias(
        own.name, count.name, log(count), exp(own.symbol), is_shorthand=count == H, own=own
    )


_SIGMA = _measure("sigma", "standard deviation of the loss", None)

ALIASES = (
    *map(_logarithm, (H, A, growth)),
    # A training loss that is no whole number of errors counts as the next.
    Alias(
        "errors",
        "train_loss",
        ceiling(N * train_loss),
        errors / N,
        is_two_way=True,
        exact_under="zero_one_loss",
    ),
    confidence_for(FAILURE_CHANCE),
    Alias("sigma", "variance", sqrt(variance), _SIGMA.symbol**2, own=_SIGMA),
)


def _risk_as(offset: Symbol | int, sign: int) -> Alias:
    formula, inverse = offset + sign * epsilon, sign * (risk - offset)
    return Alias("risk", "epsilon", formula, inverse, rises=sign > 0, is_two_way=True)


#: The three ways in which a bound on epsilon is one on the risk.
RISK_IS_EPSILON = _risk_as(0, 1)
RISK_ABOVE_LOSS, RISK_BELOW_LOSS = _risk_as(train_loss, 1), _risk_as(train_loss, -1)
