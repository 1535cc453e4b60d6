"""The theorems that a derivation may cite."""

from symbounds.derivation.lemma import Library
from symbounds.theories.common.lemmas import LEMMAS as COMMON
from symbounds.theories.convex_learning.lemmas import LEMMAS as CONVEX
from symbounds.theories.finite_classes.lemmas import LEMMAS as FINITE
from symbounds.theories.rademacher_complexity.lemmas import LEMMAS as RADEMACHER
from symbounds.theories.vc_theory.lemmas import LEMMAS as VC

lemmas = Library(*COMMON, *FINITE, *VC, *RADEMACHER, *CONVEX)
