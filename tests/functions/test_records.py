"""A function is one record: the functions that have nothing but theirs, in every engine."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from mpmath import mpf

import symbounds as sb
from symbounds.expr.function import RECORDS, Function
from tests import oracle
from tests.tex import compile_document, needs_tex

P = sb.Bound.parse


def bisected(is_past, low, high):
    for _ in range(1200):
        middle = (low + high) / 2
        low, high = (low, middle) if is_past(middle) else (middle, high)
    return high


def quantile(p):
    return bisected(lambda x: mpmath.ncdf(x) >= p, mpf(-50), mpf(50))


def lower_inverse(q, c):
    return bisected(lambda p: oracle.kl(q, p) <= c, mpf(0), q)


def hypergeometric(k, n, total, marked):
    k, n, total, marked = map(int, (k, n, total, marked))
    ways = sum(math.comb(marked, i) * math.comb(total - marked, n - i) for i in range(k + 1))
    return mpf(ways) / math.comb(total, n)


#: A call, its value by other means, and points from the middle of its domain to the far tails.
FUNCTIONS = {
    "normal_cdf(x)": (mpmath.ncdf, [(-37,), (-8.5,), (-0.3,), (0.001,), (4,)]),
    "normal_quantile(x)": (quantile, [(1e-200,), (1e-9,), (0.3,), (0.975,), (0.999999,)]),
    "erf(x)": (mpmath.erf, [(-2,), (1e-30,), (0.5,), (3,)]),
    "erfc(x)": (mpmath.erfc, [(-2,), (0.5,), (6,), (25,)]),
    "factorial(x)": (mpmath.factorial, [(0,), (5,), (23,), (150,)]),
    "kl_inverse_lower(x, y)": (lower_inverse, [(0.3, 0.03), (0.01, 0.5), (1, 2), (0.5, 1e-12)]),
    "hypergeometric_cdf(x, y, z, w)": (
        hypergeometric,
        [(0, 57, 1000, 50), (3, 10, 20, 7), (40, 500, 10**6, 10**5), (2, 3000, 10**4, 300)],
    ),
}


@pytest.fixture(autouse=True)
def precision():
    with mpmath.workdps(60):
        yield


def guarantees(call):
    """The function's value from above and from below."""
    return (P(f"v {sign} {call} if v real", reading="guarantee") for sign in ("<=", ">="))


@pytest.mark.parametrize("call", FUNCTIONS)
def test_the_value_is_certified_from_both_sides(call):
    reference, points = FUNCTIONS[call]
    above, below = guarantees(call)
    for point in points:
        given, exact = dict(zip("xyzw", point, strict=False)), reference(*map(mpf, map(str, point)))
        high, low = above.solve("v", given), below.solve("v", given)
        assert low.value <= exact <= high.value and high.value - low.value <= 1e-15 * abs(exact)
        assert 0 <= high.digits(40) - exact <= 1e-39 * abs(exact)


@pytest.mark.parametrize("call", FUNCTIONS)
def test_a_grid_errs_to_the_safe_side(call):
    reference, points = FUNCTIONS[call]
    given = dict(zip("xyzw", np.array(points, dtype=float).T, strict=False))
    highs, lows = (bound.solve("v", given).value for bound in guarantees(call))
    for point, low, high in zip(points, lows, highs, strict=True):
        exact = reference(*map(mpf, map(str, point)))
        assert low <= exact <= high and high - low <= 1e-9 * abs(exact)


@pytest.mark.parametrize("call", FUNCTIONS)
def test_it_prints_and_reads_back(call):
    bound = P(f"2*{call}")
    for printed in (bound.latex(), str(bound.expr), bound.expr):
        assert P(printed).expr == bound.expr


@needs_tex
def test_the_theorems_compile(tmp_path):
    theorems = (P(f"2*{call}").theorem() for call in FUNCTIONS)
    assert compile_document("\n".join(theorems), tmp_path).exists()


@pytest.mark.parametrize(
    ("formula", "unknown", "given", "answer"),
    [
        (r"N \ge \Phi^{-1}(1 - \delta)^2/(4\epsilon^2)", "N", {"epsilon": 0.01}, "N >= 9604"),
        (r"\Phi(-\epsilon\sqrt N) \le \delta", "N", {"epsilon": 0.1}, "N >= 385"),
        ("erfc(x) <= delta", "x", {}, "x >= 1.58492"),
        ("erf(x) >= 1 - delta", "x", {}, "x >= 1.58492"),
        ("1/N! <= delta", "N", {}, "N >= 5"),
        ("hypergeometric_cdf(0, n, 1000, 50) <= delta", "n", {}, "N >= 70"),
    ],
)
def test_solving_through_it(formula, unknown, given, answer):
    assert repr(P(formula).solve(unknown, given, delta=0.025)).splitlines()[0] == answer


def test_the_answers_above_by_other_means():
    assert hypergeometric(0, 70, 1000, 50) <= 0.025 < hypergeometric(0, 69, 1000, 50)
    assert mpmath.erfc(1.58492) <= 0.025 < mpmath.erfc(1.58491)
    assert math.ceil(quantile(mpf("0.975")) ** 2 * 100) == 385


def test_a_tie_is_decided_exactly():
    assert P("hypergeometric_cdf(0, 1, 4, k) <= p").holds(k=1, p=Fraction(3, 4))
    assert P("N! >= H").solve("N", H=math.factorial(30)).value == 30


@pytest.mark.parametrize(
    ("call", "given"),
    [
        ("normal_quantile(x)", {"x": 1}),
        ("factorial(x)", {"x": -1}),
        ("kl_inverse_lower(x, y)", {"x": 1.5, "y": 1}),
        ("hypergeometric_cdf(1, x, 10, 3)", {"x": 11}),
    ],
)
def test_outside_its_domain_it_is_refused(call, given):
    with pytest.raises(sb.BoundError):
        P(call).solve("epsilon", given)


@pytest.mark.parametrize(
    ("claim", "assuming", "status"),
    [
        ("normal_cdf(-x) <= exp(-x^2/2)/2", "x >= 0", "proved"),
        ("normal_cdf(x) <= normal_cdf(x + 1)", [], "proved"),
        ("erfc(x) < 2", [], "proved"),
        ("kl_inverse_lower(q, c) <= q", ["0 <= q <= 1", "c >= 0"], "proved"),
        ("normal_quantile(p) >= 0", "0 < p < 1", "refuted"),
        ("erf(x) >= 0", [], "refuted"),
    ],
)
def test_the_prover_uses_the_record(claim, assuming, status):
    assert sb.prove(claim, assuming).status == status


def test_a_record_without_a_domain_cannot_be_made():
    count, parts = len(RECORDS), {"name": "sine", "head": sympy.sin, "arguments": ("x",)}
    with pytest.raises(TypeError, match="domain"):
        Function(**parts)
    with pytest.raises(TypeError, match="domain"):
        Function(**parts, domain=None)
    assert len(RECORDS) == count
