"""Lemmas about growth functions."""

from symbounds.defaults.parameters import d
from symbounds.derivation.lemma import Lemma, j, lam, n, s
from symbounds.expr.inequality import at_least, at_most
from symbounds.functions import binomial_sum
from symbounds.theories import publications
from symbounds.theories.common import terms
from symbounds.theories.common.forms import form

# fmt: off
LEMMAS = (
    Lemma("sauer", "Sauer's lemma", publications.SAUER, (
        form(terms.growth(n), "<=", binomial_sum(n, d), "vc_class", at_least(n, 0), whole=(n,)),
    )),
    Lemma("tilting", "weight each term by at least 1", publications.FOUNDATIONS_OF_ML, (
        form(binomial_sum(n, j), "<=", terms.binomial_series(n, lam) / lam**j, "",
             at_least(n, 0), at_least(lam, 0, strict=True), at_most(lam, 1), whole=(n,)),
    )),
    Lemma("binomial_theorem", "binomial theorem", publications.FOUNDATIONS_OF_ML, (
        form(terms.binomial_series(n, s), "=", (1 + s) ** n, "", at_least(n, 0), whole=(n,)),
    )),
)
# fmt: on
