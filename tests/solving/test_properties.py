"""Answers over many orders of magnitude, against mpmath."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import symbounds as sb
from tests import oracle


def reals(low, high):
    return st.floats(low, high).map(lambda exponent: 10.0**exponent)


def wholes(high):
    return reals(0, high).map(int)


STRATEGIES = {
    "N": wholes(18), "H": wholes(200), "A": wholes(40).map(lambda a: a + 1), "d": wholes(12),
    "D": wholes(9), "R": reals(-3, 3), "L": reals(-3, 3), "KL": reals(-2, 5),
    "variance": reals(-6, -1), "sample_variance": reals(-6, -1), "N0": reals(0, 6),
    "epsilon": reals(-9, -0.4), "delta": reals(-300, -0.1),
}  # fmt: skip
NAMES = [
    "occam", "occam_agnostic", "occam_exact", "conjunction", "conjunction_occam", "vc", "massart",
    "sgd", "sgd_tuned", "vc_realizable", "bernstein", "empirical_bernstein", "anytime",
    "pac_bayes_mcallester",
]  # fmt: skip
QUESTIONS = [
    (name, str(p))
    for name in NAMES
    for p in sb.bounds[name].parameters
    if str(p) in ("N", "epsilon", "delta")
]
seeded = settings(derandomize=True, deadline=None, max_examples=25, database=None)


def meets_requirements(values):
    return values.get("N", 10**99) >= max(values.get("d", 1), 2)


@pytest.mark.parametrize(("name", "unknown"), QUESTIONS)
@seeded
@given(data=st.data())
def test_the_answer_is_the_edge_and_the_closed_form_agrees(name, unknown, data):
    bound = sb.bounds[name]
    values = {str(p): data.draw(STRATEGIES[str(p)]) for p in bound.parameters if str(p) != unknown}
    assume(meets_requirements(values))
    if unknown == "delta":  # Aim at a delta that exists, or most draws would give 0 or 1.
        aim = {**values, "delta": data.draw(STRATEGIES["delta"])}
        values["epsilon"] = bound.solve("epsilon", {k: aim[k] for k in aim if k != "epsilon"}).value
        assume(values["epsilon"] < 1)
    solution = bound.solve(unknown, **values)
    answer = solution.value if unknown == "N" else solution.digits(25)
    if answer == 1:
        assert oracle.holds(name, **values, **{unknown: 1})
    else:
        assert oracle.is_edge(name, unknown, answer, True, 1e-24, **values)
    if unknown != "N" and 1e-300 < solution.value < 1e300:
        assert oracle.is_edge(name, unknown, solution.value, True, 1e-15, **values)
    if (formula := bound.solve(unknown).expr) is not None:
        symbols = sorted(formula.free_symbols, key=str)
        with mpmath.workdps(oracle.DIGITS):
            function = sympy.lambdify(symbols, formula, "mpmath")
            threshold = function(*(oracle.number(values[str(s)]) for s in symbols))
            if unknown == "N":
                assert max(mpmath.ceil(threshold - mpmath.mpf(10) ** -40), 1) == answer
            else:
                assert abs(answer / threshold - 1) < 1e-24


@pytest.mark.parametrize(("name", "unknown"), QUESTIONS)
def test_a_wide_grid_is_safe_and_tight(name, unknown):
    rng, bound = np.random.default_rng(5), sb.bounds[name]
    exponents = {"N": (3, 15), "H": (0, 200), "epsilon": (-6, -0.4), "delta": (-200, -0.1)}
    exponents["sample_variance"] = (-6, -0.61)
    columns = {
        str(p): 10 ** rng.uniform(*exponents.get(str(p), (0.31, 2.5)), 30)
        for p in bound.parameters
        if str(p) != unknown
    }
    columns |= {key: np.floor(columns[key]) for key in columns.keys() & {"N", "H", "A", "d", "D"}}
    if unknown == "delta":
        aim = {key: column for key, column in columns.items() if key != "epsilon"}
        columns["epsilon"] = bound.solve(
            "epsilon", **aim, delta=np.geomspace(1e-200, 0.5, 30)
        ).value
    answers = bound.solve(unknown, **columns).value
    assert not np.isnan(answers).any()
    for place, answer in enumerate(answers):
        point = {key: float(column[place]) for key, column in columns.items()}
        answer = int(answer) if unknown == "N" and answer < 2**53 else float(answer)
        if answer > 1 or unknown != "N":
            assert oracle.is_edge(name, unknown, answer, True, 1e-9, **point)


def test_extreme_values():
    with mpmath.workdps(60):
        expected = mpmath.ceil((10**9 + 5000) * mpmath.log(2) * 10**9)
    for count in ("2**(10**9)", "2^1000000000"):
        assert sb.occam.solve("N", H=count, delta="2^-5000", epsilon=1e-9) == int(expected)
    values = {"d": 10**12, "epsilon": 1e-9, "delta": Fraction(1, 2**5000)}
    assert oracle.is_edge("vc", "N", sb.vc.solve("N", **values).value, True, **values)


@pytest.mark.parametrize("name", ["chernoff", "hoeffding_bentkus", "binomial_tail"])
@pytest.mark.parametrize("size", [7, 10**12])
@pytest.mark.parametrize("delta", [0.05, 1e-300])
def test_certificates_at_no_errors_and_at_all_errors(name, size, delta):
    risk = sb.bounds[name].solve("risk", N=size, train_loss=0, delta=delta)
    with mpmath.workdps(400):
        exact = -mpmath.expm1(mpmath.log(oracle.number(delta)) / size)
        assert 0 <= oracle.number(risk.value) - exact <= exact * 1e-15
    hopeless = sb.bounds[name].solve("risk", N=size, train_loss=1, delta=delta)
    assert hopeless.value == 1 and hopeless.vacuous


def test_the_sawtooth_of_a_ceiling_is_passed_for_good():
    values = {"train_loss": 0.03, "risk": 0.06, "delta": 0.05}
    for name, extra in (("hoeffding_bentkus", {}), ("binomial_tail", {"errors": None})):
        solution = sb.bounds[name].solve("N", **values)

        def holds(size, name=name, extra=extra):
            counted = dict.fromkeys(extra, -(-3 * size // 100))
            return oracle.holds(name, N=size, **values, **counted)

        assert not holds(solution.value - 1) and not solution.notes
        assert all(map(holds, range(solution.value, solution.value + 150)))
        assert any(map(holds, range(solution.value - 80, solution.value - 1)))
