"""Values typed as text, and SymPy objects in place of text."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Float, Rational, Symbol, log, sqrt

from symbounds.errors import BoundError
from symbounds.functions import kl
from symbounds.notation.read import parse, parse_value
from symbounds.symbols import D, N, delta, epsilon


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *((text, Rational(1, 20)) for text in ("5%", " 5 % ", "1/20", "0.05", "5e-2", "5E−2")),
        ("1e-300", Rational(1, 10**300)),
        ("-3", -3),
        ("2^10", 1024),
        ("3**D", 3**D),
        ("delta/2", delta / 2),
    ],
)
def test_value(text, value):
    assert parse_value(text) == value


@pytest.mark.parametrize(
    ("text", "logarithm"),
    [("3**1000000", 10**6 * log(3)), ("2^-5000", -5000 * log(2)), ("1e-5000", -5000 * log(10))],
)
def test_a_huge_power_keeps_its_value(text, logarithm):
    assert float(log(parse_value(text).evalf(30))) == pytest.approx(float(logarithm), rel=1e-14)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "comma") for text in ("1,000", "0,05", "1,000,000", "2,5%", "1,000/3")),
        ("50k", r"50e3 or 50\*k"),
        ("2 x 10^5", "times sign"),
        ("N <= 3", "relation"),
        ("1 if N > 2", "each on its own"),
        (" ", "empty"),
    ],
)
def test_value_that_is_refused(text, cause):
    with pytest.raises(BoundError, match=cause):
        parse_value(text)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.floats(min_value=1e-300, max_value=1e300))
def test_a_float_means_its_shortest_decimal(number):
    expected = Rational(Fraction(repr(number)))
    assert parse_value(repr(number)) == expected
    assert parse(Float(number)).formula == expected


def test_a_long_float_keeps_its_digits():
    digits = "0.12345678901234567890123"
    assert parse(Float(digits, 40)).formula == Rational(digits)


def test_symbols_are_matched_by_name():
    n, eps, own = Symbol("n", integer=True), Symbol("ε"), Symbol(r"\delta", real=True)
    (link,) = parse(0.1 * sqrt(log(1 / own) / n) < eps).links
    assert (link.small, link.large, link.strict) == (sqrt(log(1 / delta) / N) / 10, epsilon, True)
    assert parse(Symbol("N") + N).formula == 2 * N
    assert parse(Symbol("e") * kl(0.1, Symbol("delta"))).formula == sympy.E * kl(
        Rational(1, 10), delta
    )


def test_an_equation_in_sympy():
    assert parse(sympy.Eq(N, 2 * D)).relations == ("=",)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (sympy.sin(N), "sin is no function"),
        (sympy.Function("log")(N), "log is no function"),
        (sympy.gamma(N), "gamma is no function"),
        (sympy.Integral(N, N), "Integral is no function"),
        (sympy.I * N, "no finite real"),
        (N + sympy.oo, "no finite real"),
        (N >= 0, "became True"),
        (Symbol(r"\hat R") + 1, "by name"),
        ((N > 2) & (D > 2), "no formula"),
        ([N], "no formula"),
        (None, "no formula"),
        (float("nan"), "no finite real"),
    ],
    ids=str,
)
def test_object_that_is_refused(source, cause):
    with pytest.raises(BoundError, match=cause):
        parse(source)
