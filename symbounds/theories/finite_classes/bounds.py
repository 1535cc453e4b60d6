"""Finite classes: Occam's razor, and conjunctions."""

from sympy import log

from symbounds.expr.inequality import at_most
from symbounds.model.setting import Sense, Setting
from symbounds.symbols import D, H, N, delta, epsilon
from symbounds.theories.common.settings import (
    CONSISTENT,
    GAP,
    IID,
    RISK,
    UNIT_LOSS,
    ZERO_ONE_LOSS,
    assume,
    entry,
    sqrt,
)
from symbounds.theories.publications import DAUME

_FINITE = assume("finite_class", "The class has at most {} hypotheses, fixed in advance.", H)
_REALIZABLE = Setting(RISK, Sense.PROBABILITY, (IID, _FINITE, ZERO_ONE_LOSS, CONSISTENT))
_CONJUNCTIONS = Setting(
    RISK,
    Sense.PROBABILITY,
    (
        IID,
        assume(
            "conjunction_target", "The labels come from a conjunction of literals on {} bits.", D
        ),
        ZERO_ONE_LOSS,
        assume("elimination", "The learner keeps each literal that no positive example refutes."),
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
    Setting(GAP, Sense.PROBABILITY, (IID, _FINITE, UNIT_LOSS)),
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
