"""Work is counted, and the one clock only raises."""

import pytest
import sympy

import symbounds as sb
from symbounds import budget


def test_work_counts_against_the_enclosing_allowance():
    with budget.allowance(10, raises=False):
        with pytest.raises(budget.Exhausted), budget.allowance(5):
            budget.spend(11)
        assert not budget.has_work()


def test_the_clock_ends_work_that_is_not_counted(monkeypatch):
    monkeypatch.setattr(budget, "MOST_SECONDS", 0)
    with pytest.raises(sb.BoundError, match="limit of 0 seconds"), budget.time_limit():
        while True:
            sympy.Symbol("x") + 1


def test_a_call_that_timed_out_leaves_no_trace(monkeypatch):
    bound = sb.Bound.parse("sqrt(min(d, sqrt(N))/floor(N/2)) + ceil(q*N)/N - q")
    with monkeypatch.context() as patch:
        patch.setattr(budget, "MOST_SECONDS", 0)
        with pytest.raises(sb.BoundError, match="seconds"), budget.time_limit():
            while True:
                bound.solve("N", d=3, q=0.25, epsilon=0.1)
    least = bound.solve("N", d=3, q=0.25, epsilon=0.1).value
    fails = [n for n in range(2, 2000) if (3 / (n // 2)) ** 0.5 + (-n % 4) / (4 * n) > 0.1 + 1e-12]
    assert least == max(fails) + 1


def test_a_proof_that_timed_out_is_found_the_next_time(monkeypatch):
    claim, assuming = "log(1 + 7*x) <= 7*x - 49*x**2/2 + 343*x**3/3", "x >= 0"
    with monkeypatch.context() as patch:
        patch.setattr(budget, "MOST_SECONDS", 0)
        with pytest.raises(sb.BoundError, match="seconds"), budget.time_limit():
            while True:
                sb.prove(claim, assuming)
    assert sb.prove(claim, assuming).status == "proved"


def test_a_deep_nest_of_roots_is_solved_by_search():
    bound = sb.Bound.parse("sqrt(1 + " * 14 + "T" + ")" * 14 + " <= c")
    value = 5.0
    for _ in range(14):
        value = (1 + value) ** 0.5
    assert bound.solve("T", c=value).value == pytest.approx(5, rel=1e-6)
