"""The special functions in SymPy, Arb and NumPy, against mpmath."""

import itertools
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from symbounds.functions import binomial_cdf, binomial_sum, kl, kl_inverse
from symbounds.functions.lambert import lambert_lower
from symbounds.numeric.floats import as_function
from symbounds.numeric.precision import to_mpf
from symbounds.numeric.probes import enclose
from tests import oracle

a, b, c = sympy.symbols("a b c", positive=True)
CASES = [
    *((kl, oracle.kl, point) for point in [(0.1, 0.3), (0, 1e-9), (1, 0.5), (0.5, 0.5000001)]),
    *(
        (kl_inverse, oracle.kl_inverse, point)
        for point in [(0.1, 0.2), (0, 1e-12), (1, 3), (0.3, 1e-15), (1e-12, 7e-10), (0.9, 2.5)]
    ),
    *(
        (binomial_cdf, oracle.binomial_cdf, point)
        for point in [
            (3, 10, 0.5), (0, 10**12, 1e-10), (999, 10**9, 1.1e-6), (700, 1000, 0.6),
            (100_000, 10**6, 0.1005), (100_000, 10**6, 0.111), (500_100, 10**6, 0.5),
        ]
    ),
    *(
        (binomial_sum, lambda n, d: sum(math.comb(int(n), i) for i in range(int(d) + 1)), point)
        for point in [(100, 3), (3, 10), (900, 400), (10**12, 5)]
    ),
]  # fmt: skip


@pytest.mark.parametrize(("function", "reference", "point"), CASES)
def test_every_form_has_the_right_value(function, reference, point):
    symbols = (a, b, c)[: len(point)]
    call = function(*symbols)
    with mpmath.workdps(70):
        expected = mpmath.mpf(reference(*map(oracle.number, point)))
        ball = enclose(call, dict(zip("abc", point, strict=False)), 128)
        assert abs(to_mpf(ball) - expected) <= to_mpf(ball.rad()) + expected * 1e-50
        assert to_mpf(ball.rad()) <= expected * 1e-20
        digits = function(*(sympy.Rational(Fraction(str(x))) for x in point)).evalf(30)
        assert abs(digits - expected) <= expected * 1e-28
    assert sympy.lambdify(symbols, call)(*map(np.array, point)) == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize(
    ("call", "name"),
    [*itertools.product((kl(a, b), kl_inverse(a, b)), (a, b)), (binomial_cdf(3, 20, b), b)],
)
def test_derivatives_match_differences(call, name):
    point, step = {a: sympy.Rational(1, 5), b: sympy.Rational(1, 3)}, sympy.Rational(1, 10**10)
    above, below = (call.subs(point | {name: point[name] + h}).evalf(40) for h in (step, -step))
    slope = call.diff(name).subs(point).evalf(30)
    assert abs(slope - (above - below) / (2 * step)) < 1e-15


def test_sympy_prints_them():
    assert sympy.latex(kl_inverse(a, b)) == r"\operatorname{kl}^{-1}\left(a, b\right)"
    assert sympy.latex(binomial_sum(a, b)) == r"\sum_{i=0}^{b} \binom{a}{i}"


@pytest.mark.parametrize("least", [1.2, 4.001, 50])
def test_the_lower_lambert_branch_is_accurate_from_either_start(least):
    levels = np.geomspace(least, least * 1e4, 60)
    with mpmath.workdps(40):
        for level, value in zip(levels, as_function(lambert_lower(a), "a")(-levels), strict=True):
            assert abs(value / mpmath.lambertw(-mpmath.exp(-mpmath.mpf(level)), -1) - 1) < 2**-50
