"""Ties, limits of precision, huge numbers, and callers' settings."""

import math
import multiprocessing
import os
import pickle
import subprocess
import sys
import threading

import mpmath
import pytest
import sympy

import symbounds as sb
from symbounds.numeric.precision import Precision

P = sb.Bound.parse


def test_a_tie_at_an_end_hides_no_edge():
    bound = P("epsilon*sqrt(2*k*log(1/delta)) + k*epsilon*(exp(epsilon) - 1) <= k*epsilon")
    least = math.ceil(2 * math.log(1e5) / (2 - math.exp(0.1)) ** 2)
    assert repr(bound.solve("k", epsilon=0.1, delta=1e-5)) == f"k >= {least}"
    assert bound.solve("k", epsilon=[0.1], delta=1e-5).value == [least]


def test_a_limit_of_precision_is_no_edge():
    edge = P("1 - x - exp(-2*x) > 0").solve("x")
    assert not edge.at_least
    assert edge.value == pytest.approx(float(1 + mpmath.lambertw(-2 / mpmath.e**2).real / 2))
    with pytest.raises(sb.BoundError, match="no edge"):
        P("erf(x) <= p").solve("x", p=1)


def test_what_cannot_be_decided_is_not_called_out_of_reach():
    with pytest.raises(sb.BoundError, match="did not settle"):
        P("binomial_sum(binomial_sum(N, d), k)").solve("epsilon", N=10**4, d=5000, k=1000)


def test_a_long_binomial_sum():
    growth = sb.sauer_shelah_sum.solve("growth", N=100_000, d=50_000)
    assert growth.value == (2**100_000 + math.comb(100_000, 50_000)) // 2
    assert len(f"{growth}") == len(f"{growth:d}") == 30_103 and f"{growth:.2e}" == "5.01e+30102"


@pytest.mark.parametrize(("digits", "size"), [(1500, 34569), (300_000, 6907786)])
def test_a_huge_whole_value(digits, size):
    assert repr(sb.occam.solve("N", H=10**digits, epsilon=0.1, delta=0.05)) == f"N >= {size}"


def test_too_many_digits_of_a_costly_function_are_refused():
    with pytest.raises(sb.BoundError, match="fewer"):
        sb.binomial_tail.solve("risk", N=10**12, errors=10**11, delta=0.05).digits(2000)


def test_a_maximum_of_lambert_forms_relaxes_and_pickles():
    bound = P("max(d*log(1+N/d)/N, sqrt(d*log(1+N/d)/N))")
    relaxed = bound.solve("N", d=7, epsilon=0.01).relax().value
    assert math.sqrt(7 * math.log(1 + relaxed / 7) / relaxed) <= 0.01
    simplified = bound.solve("N").simplify()
    assert pickle.loads(pickle.dumps(simplified)).expr == simplified.expr


def test_sympys_evaluation_may_be_off():
    with sympy.evaluate(False):
        bound = P("sqrt(log(3/delta)/(2*N))").union(5).subs(delta="beta/2")
        assert bound.solve("N", epsilon=0.1, beta=0.1).value == math.ceil(50 * math.log(300))
        assert r"\frac{30}{\beta}" in bound.latex() and "N >=" in repr(bound.solve("N"))
        assert sb.prove("x + x <= 2*x + 1").status == "proved"
        assert sb.Derivation("x + x").step("=", "2*x").steps[0].status == "proved"
        assert not (sympy.S.One + 1).is_Integer


def solve_in_child():
    sys.exit(sb.hoeffding.solve("N", epsilon=0.1, delta=0.05).value)


@pytest.mark.skipif(sys.platform != "linux", reason="It forks.")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_child_that_is_forked_during_a_solve_can_solve():
    is_held, child = threading.Event(), multiprocessing.get_context("fork").Process
    solving = child(target=solve_in_child, daemon=True)

    def hold():
        with Precision(100):
            is_held.set()
            threading.Event().wait(0.3)

    threading.Thread(target=hold).start()
    is_held.wait()
    solving.start()
    solving.join(60)
    assert solving.exitcode == 150


def test_output_that_the_terminal_cannot_encode():
    command = [sys.executable, "-m", "symbounds", "show", "vc"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1251"}
    assert b"2*N >= d" in subprocess.check_output(command, env=environment)


def test_the_version_needs_no_installation(monkeypatch):
    monkeypatch.setitem(sys.modules, "importlib.metadata", None)
    assert sb.__version__.count(".") == 2


def test_a_regret_that_dips_at_first_still_limits_the_rounds():
    rounds = P("regret <= sqrt(N) + 3/N").solve("N", regret=10).value
    assert rounds == max(n for n in range(1, 200) if n**0.5 + 3 / n <= 10)


@pytest.mark.parametrize(
    ("text", "unknown", "answer"),
    [
        ("k*log(k) >= 20*log(k) if k whole", "k", "k >= 20"),
        ("10*sqrt(k - 1) <= k - 1", "k", "k >= 101"),
        ("log(1/x) >= 2*(1 - x) if x in (0, 1]", "x", "x <= 0.203187"),
        ("p*(1 - p) <= (1 - p)/4 if p in [0, 1]", "p", "p <= 0.25"),
        ("(1 - p)^4 <= 1 - 2*p if p in (0, 1)", "p", "p <= 0.45631"),
        ("(1 - p)^10 <= 1 - 5*p", "p", "p <= 0.168342"),
    ],
)
def test_an_edge_beside_a_tie(text, unknown, answer):
    assert repr(P(text).solve(unknown)).splitlines()[0] == answer


def test_a_high_power_of_a_sum_goes_into_a_maximum():
    bound = P("max(K, log(1 + K))*exp(-N*log(1 + log(1 + U)*U)*(c + tanh(c))) <= delta")
    exact = 0.01 * math.exp(18 * math.log(1 + math.log(1.81) * 0.81) * (2.1 + math.tanh(2.1)))
    form = bound.solve("K", N=18, U=0.81, c=2.1, delta=0.01).simplify().expr
    assert float(form) == pytest.approx(exact)
