import decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbounds.notation.write.numbers import rounded

MODES = {True: decimal.ROUND_CEILING, False: decimal.ROUND_FLOOR, None: decimal.ROUND_HALF_UP}


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.fractions(), st.integers(-400, 400), st.sampled_from(list(MODES)), st.integers(1, 30))
def test_agrees_with_the_decimal_module(fraction, scale, up, digits):
    value = fraction * Fraction(10) ** scale
    context = decimal.Context(prec=digits, rounding=MODES[up])
    expected = context.divide(value.numerator, value.denominator)
    assert decimal.Decimal(rounded(value, up, digits)) == expected


@pytest.mark.parametrize(
    ("value", "down", "up"),
    [
        (0.05, "0.05", "0.05"),
        (np.float64(0.1), "0.1", "0.1"),
        (0.1 + 0.2, "0.3", "0.300001"),
        (0.9999999, "0.999999", "1"),
        (-1 / 3, "-0.333334", "-0.333333"),
        (1234567.8, "1.23456e6", "1.23457e6"),
        (5e-324, "5e-324", "5e-324"),
        (123456789012, "123456789012", "123456789012"),
        pytest.param(10**5000, "1e5000", "1e5000", id="power of ten"),
        pytest.param(10**5000 + 1, "1e5000", "1.00001e5000", id="just past it"),
        (mpmath.mpf("0.25"), "0.25", "0.25"),
        (float("inf"), "inf", "inf"),
    ],
)
def test_both_directions(value, down, up):
    assert (rounded(value, False), rounded(value, True)) == (down, up)


@pytest.mark.parametrize("exponent", [-5000, 10**9, -(10**15)])
def test_numbers_past_the_range_of_floats(exponent):
    value = mpmath.ldexp(3, exponent)
    with mpmath.workdps(60):
        low, high = (mpmath.mpf(rounded(value, up)) for up in (False, True))
        assert low < value < high < low * (1 + 1.0001e-5)


def test_latex():
    assert rounded(2.5e-9, True, latex=True) == r"2.5 \times 10^{-9}"
    assert rounded(1e-9, True, latex=True) == "10^{-9}"
    assert rounded(float("inf"), True, latex=True) == r"\infty"
