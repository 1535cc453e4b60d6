"""Readings of two sets of lecture notes that fail, each with a counterexample that runs.

Both texts are informal and aim at the ideas. These rows matter only to a reader who takes a
formula from them with its constants.
"""

from symbounds.theories.convex_learning.errata import ERRATA as CONVEX
from symbounds.theories.erratum import Errata
from symbounds.theories.finite_classes.errata import ERRATA as FINITE
from symbounds.theories.rademacher_complexity.errata import ERRATA as RADEMACHER
from symbounds.theories.vc_theory.errata import ERRATA as VC

errata = Errata((*RADEMACHER, *VC, *FINITE, *CONVEX))
