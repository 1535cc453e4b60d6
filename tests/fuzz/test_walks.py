"""A quick run of the fuzzer, and checks that its oracle catches planted faults."""

import random
from collections import Counter
from fractions import Fraction

import pytest

import symbounds as sb
from tests.fuzz import oracle, script
from tests.fuzz.meaning import COUNT, POSITIVE, Meaning
from tests.fuzz.notation import read
from tests.fuzz.oracle import FAULTS, ORDINARY, REFUSED, RIGHT, UNSAFE, WRONG, Line
from tests.fuzz.walk import walk

SEEDS = range(4)
RATE = Meaning(read("a/sqrt(N)"), "y", "y", True, {"a": POSITIVE, "N": COUNT, "y": POSITIVE})
POINT = {"a": Fraction(3), "N": Fraction(100), "y": Fraction("0.3")}


def test_walks_find_no_fault_and_are_mostly_answered():
    cases = [case for seed in SEEDS for case in walk(seed)]
    faults = [f"# {c.verdict}: {c.detail}\n{c.reproduction}" for c in cases if c.verdict in FAULTS]
    assert not faults, "\n\n".join(faults)
    assert Counter(case.verdict for case in cases)[RIGHT] > 0.7 * len(cases) > 100


def test_a_walk_follows_from_its_seed():
    assert walk(0) == walk(0)


@pytest.mark.parametrize(
    ("name", "value", "at_least", "verdict"),
    [
        ("N", "100", True, RIGHT),
        ("N", "99", True, UNSAFE),
        ("N", "101", True, WRONG),
        ("y", "0.3", True, RIGHT),
        ("y", "0.29999999999999993", True, UNSAFE),
        ("y", "0.30000001", True, WRONG),
        ("y", "0.3", False, WRONG),
    ],
)
def test_the_oracle_judges_planted_answers(name, value, at_least, verdict):
    assert Line(RATE, name, POINT).answer(Fraction(value), at_least)[0] == verdict


def test_a_refusal_is_a_fault_only_at_a_single_edge():
    assert Line(RATE, "N", POINT).refusal()[0] == ORDINARY
    window = RATE.but(formula=read("a/20 + 1/(20*a)"))
    assert Line(window, "a", POINT).refusal()[0] == REFUSED


def test_the_oracle_refutes_a_false_claim():
    claim = Meaning(read("sqrt(a)"), "a", "", True, {"a": POSITIVE})
    assert oracle.counterexample(claim, random.Random(0))["a"] < 1
    assert oracle.counterexample(claim.but(limit=read("1 + a")), random.Random(0)) is None


def test_a_walk_catches_a_planted_fault_and_its_reproduction_runs(monkeypatch):
    holds = sb.Bound.holds
    monkeypatch.setattr(sb.Bound, "holds", lambda self, **values: holds(self, **values) ^ True)
    faults = [case for case in walk(0) if case.verdict in (WRONG, UNSAFE)]
    assert faults
    exec(faults[0].reproduction, {})


@pytest.mark.parametrize(
    ("expression", "verdict"),
    [("1/0", oracle.CRASHED), ("all(True for _ in range(10**12))", oracle.OVER_TIME)],
)
def test_a_crash_and_a_long_step_go_on_record(monkeypatch, expression, verdict):
    monkeypatch.setattr(script, "SECONDS", 0.05)
    lines = script.Script(seed=0)
    with pytest.raises(script.Abandoned):
        lines.ask(expression)
    assert [case.verdict for case in lines.cases] == [verdict]
