"""The rules of inference, in the order in which they are tried."""

from symbounds.prover.rules import algebraic, boxes, cases, definitions, estimates, slopes
from symbounds.prover.search import Rule

#: The rules that cost little, for the solver's many small questions.
QUICK: tuple[Rule, ...] = (
    (algebraic.constants, 0),
    (algebraic.pinned, 0),
    (algebraic.factors, 0),
    (cases.branches, 0),
    (algebraic.exponentiate, 0),
    (algebraic.subtract_facts, 0),
    (algebraic.expansions, 0),
    (slopes.anchors, 0.2),
    (algebraic.both_sides, 0.2),
    (definitions.written_out, 0.2),
    (definitions.inversions, 0.2),
    (definitions.abstractions, 0.2),
    (estimates.substitutions, 0.4),
)

ALL: tuple[Rule, ...] = (
    *QUICK,
    (cases.rival_ends, 0.4),
    (algebraic.integers, 0.4),
    (algebraic.discriminants, 0.4),
    (definitions.divergences, 0.4),
    (algebraic.contrapositive, 0.8),
    (cases.edges, 1.2),
    (cases.orderings, 1.2),
    (boxes.one_name, 1.6),
    (boxes.several_names, 4),
)
