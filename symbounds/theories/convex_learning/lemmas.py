"""Lemmas about a step of SGD."""

from symbounds.defaults.parameters import mu
from symbounds.derivation.lemma import Lemma, i
from symbounds.theories import publications
from symbounds.theories.common.assumptions import eta
from symbounds.theories.common.forms import form
from symbounds.theories.common.lemmas import A_STEP
from symbounds.theories.common.terms import distance, gradient, slope, suboptimality

_PROGRESS = distance(i) - distance(i + 1)

# fmt: off
LEMMAS = (
    Lemma("convexity", "convexity", publications.UNDERSTANDING_ML, (
        form(suboptimality(i), "<=", slope(i),
             "iid convex_loss projected_sgd", *A_STEP, whole=(i,)),
    )),
    Lemma("strong_convexity", "strong convexity", publications.LACOSTE_JULIEN, (
        form(suboptimality(i), "<=", slope(i) - mu * distance(i) / 2,
             "iid strongly_convex projected_sgd", *A_STEP, whole=(i,)),
    )),
    Lemma("projection", "projection shortens distances", publications.UNDERSTANDING_ML, tuple(
        form(slope(i), "<=", _PROGRESS / (2 * step) + step * gradient(i) / 2,
             keys, *A_STEP, whole=(i,))
        for step, keys in [(eta, "projected_sgd fixed_step"), (2 / mu / (i + 1), "weighted_sgd")]
    )),
)
# fmt: on
