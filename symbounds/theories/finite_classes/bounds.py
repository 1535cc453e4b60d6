"""Finite classes: Occam's razor, and conjunctions."""

from sympy import log

from symbounds.defaults.parameters import D, H, N, delta, epsilon
from symbounds.defaults.quantities import GAP, RISK
from symbounds.expr.inequality import at_most
from symbounds.model.setting import Sense
from symbounds.theories.common.assumptions import (
    CONJUNCTION_TARGET,
    CONSISTENT,
    ELIMINATION,
    FINITE_CLASS,
    IID,
    UNIT_LOSS,
    ZERO_ONE_LOSS,
)
from symbounds.theories.common.settings import declare, entry, sqrt
from symbounds.theories.publications import DAUME

_REALIZABLE = declare(RISK, Sense.PROBABILITY, (IID, FINITE_CLASS, ZERO_ONE_LOSS, CONSISTENT))
_CONJUNCTIONS = declare(
    RISK,
    Sense.PROBABILITY,
    (
        IID,
        CONJUNCTION_TARGET,
        ZERO_ONE_LOSS,
        ELIMINATION,
    ),
)
_WITH_ERRORS = "For a hypothesis with training errors, use occam_agnostic."

occam = entry(
    "occam",
    "Occam's razor",
    _REALIZABLE,
    (log(H) + log(1 / delta)) / N,
    DAUME,
    elsewhere=_WITH_ERRORS,
)
occam_exact = entry(
    "occam_exact",
    "Occam's razor, exact form",
    _REALIZABLE,
    at_most(H * (1 - epsilon) ** N, delta),
    DAUME,
    at_most(epsilon, 1),
    elsewhere=_WITH_ERRORS,
)
occam_agnostic = entry(
    "occam_agnostic",
    "Agnostic Occam bound",
    declare(GAP, Sense.PROBABILITY, (IID, FINITE_CLASS, UNIT_LOSS)),
    sqrt((log(H) + log(1 / delta)) / (2 * N)),
    DAUME,
    elsewhere="For an infinite class, use vc.",
)
conjunction = entry(
    "conjunction",
    "Learning conjunctions",
    _CONJUNCTIONS,
    2 * D * (log(2 * D) + log(1 / delta)) / N,
    DAUME,
    elsewhere=_WITH_ERRORS,
)
conjunction_exact = entry(
    "conjunction_exact",
    "Learning conjunctions, exact form",
    _CONJUNCTIONS,
    at_most(2 * D * (1 - epsilon / (2 * D)) ** N, delta),
    DAUME,
    at_most(epsilon, 2 * D),
    elsewhere=_WITH_ERRORS,
)
conjunction_occam = entry(
    "conjunction_occam",
    "Learning conjunctions, by Occam's razor",
    _CONJUNCTIONS,
    (D * log(3) + log(1 / delta)) / N,
    DAUME,
    elsewhere=_WITH_ERRORS,
)
