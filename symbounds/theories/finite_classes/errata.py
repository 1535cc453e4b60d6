"""A counterexample on conjunctions."""

from collections.abc import Iterator
from itertools import product

from symbounds.learning.capacity import (
    Conjunctions,
)
from symbounds.theories.erratum import Counterexample, Erratum
from symbounds.theories.finite_classes import bounds
from symbounds.theories.publications import DAUME


def conjunction_count() -> Iterator[Counterexample]:
    D = 3
    count = Conjunctions(D).growth(list(product((0, 1), repeat=D)))
    yield Counterexample(f"D = {D} bits", "the number of distinct conjunctions is", count, 3**D)


ERRATA = (
    Erratum(
        "The number of conjunctions",
        DAUME,
        True,
        "There are 3**D conjunctions on D bits.",
        "The one that is always false, from which the learner starts, makes 3**D + 1. The "
        "slide's bound stands, because the union bound may leave out the target.",
        bounds.conjunction_occam,
        conjunction_count,
    ),
)
