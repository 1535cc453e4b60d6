"""The arrangement of a formula: customary in form, and equal in value."""

from fractions import Fraction

import mpmath
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy import E, LambertW, Rational, exp, log, sqrt

from symbounds.expr.inequality import at_least, at_most
from symbounds.expr.powers import held_power
from symbounds.notation.read import parse
from symbounds.notation.write.latex import latex
from symbounds.notation.write.text import text
from symbounds.symbols import B, D, H, L, N, R, d, delta, epsilon, risk, train_loss

x = sympy.Symbol("x", positive=True)

CUSTOMARY = [
    (-log(delta), "log(1/delta)", r"\log\frac{1}{\delta}"),
    (log(delta) ** 2, "log(1/delta)**2", r"\left(\log\frac{1}{\delta}\right)^2"),
    (
        log(delta / H) / log(1 - epsilon),
        "log(H/delta)/log(1/(1 - epsilon))",
        r"\frac{\log\frac{|\mathcal H|}{\delta}}{\log\frac{1}{1 - \epsilon}}",
    ),
    (
        sqrt(-log(delta) / N) + 2 * B / N + train_loss,
        "train_loss + 2*B/N + sqrt(log(1/delta)/N)",
        r"\hat R(h) + \frac{2B}{N} + \sqrt{\frac{\log\frac{1}{\delta}}{N}}",
    ),
    (3 * sqrt(x / (2 * N)), "3*sqrt(x/(2*N))", r"3\sqrt{\frac{x}{2N}}"),
    (sqrt(8 * x / N), "sqrt(8*x/N)", r"\sqrt{\frac{8x}{N}}"),
    (sqrt((x + d) / 200), "sqrt((d + x)/200)", r"\sqrt{\frac{d + x}{200}}"),
    (R / L * sqrt(2 / N), "R*sqrt(2/N)/L", r"\frac{R}{L}\sqrt{\frac{2}{N}}"),
    (1 / sqrt(2 * N), "1/sqrt(2*N)", r"\frac{1}{\sqrt{2N}}"),
    ((1 + sqrt(5)) / 2, "(1 + sqrt(5))/2", r"\frac{1 + \sqrt{5}}{2}"),
    (R / (2 * N) + x / 2, "R/(2*N) + x/2", r"\frac{R}{2N} + \frac{x}{2}"),
    (x / (3 * (N - 1)), "x/(3*(N - 1))", r"\frac{x}{3(N - 1)}"),
    (-1 / (epsilon - 1), "1/(1 - epsilon)", r"\frac{1}{1 - \epsilon}"),
    ((train_loss - risk) ** 2, "(risk - train_loss)**2", r"(R(h) - \hat R(h))^2"),
    (log(H) / log(2), "log2(H)", r"\log_2|\mathcal H|"),
    (log(N) * log(1 / delta), "log(N)*log(1/delta)", r"\log(N) \log\frac{1}{\delta}"),
    (exp(d) * (N / d) ** d, "(e*N/d)**d", r"\left(\frac{e N}{d}\right)^d"),
    (2 * exp(-2 * N * epsilon**2), "2*exp(-2*N*epsilon**2)", r"2e^{-2N \epsilon^2}"),
    (exp(-x / N), "exp(-x/N)", r"\exp\left(-\frac{x}{N}\right)"),
    (N ** (-1 / (D + 1)), "N**(-1/(D + 1))", "N^{-1/(D + 1)}"),
    (
        -d * LambertW(-x / E, -1) / epsilon**2,
        "-d*LambertW(-x/e, -1)/epsilon**2",
        r"-\frac{d}{\epsilon^2} W_{-1}\left(-\frac{x}{e}\right)",
    ),
    (2 * 3**D, "2*3**D", r"2 \cdot 3^D"),
    (Rational(19, 20) ** N, "0.95**N", "0.95^N"),
    (sqrt(x) + Rational(1, 10), "0.1 + sqrt(x)", r"0.1 + \sqrt{x}"),
    (Rational(25, 10**10), "2.5e-9", r"2.5 \times 10^{-9}"),
    (sympy.Integer(5 * 10**9), "5*10**9", r"5 \cdot 10^9"),
    (Rational(1, 2**5000), "2**(-5000)", "2^{-5000}"),
    (held_power(3, 10**9), "3**(10**9)", "3^{10^9}"),
]


@pytest.mark.parametrize(("expr", "plain", "typeset"), CUSTOMARY, ids=[c[1] for c in CUSTOMARY])
def test_customary_form(expr, plain, typeset):
    assert text(expr) == plain
    assert latex(expr) == typeset


def test_relations_keep_the_way_round_that_they_were_written():
    assert text(at_least(2 * N, d)) == "2*N >= d"
    assert latex(at_most(x, 1, strict=True)) == "x < 1"
    assert latex(sympy.Eq(x, N)) == "x = N"
    assert latex(x >= N) == r"x \ge N"


def test_plain_numbers():
    assert [text(n) for n in (0, -3, Fraction(-1, 3), 0.05)] == ["0", "-3", "-1/3", "0.05"]


def test_an_integer_too_long_for_str_prints_in_full():
    assert text(10**5000 + 1) == "1" + "0" * 4999 + "1"


def test_what_only_sympy_can_print_still_takes_the_notation():
    assert latex(sympy.Sum(x**2, (x, 1, N)), "mohri") == r"\sum_{x=1}^{m} x^{2}"


POINT = {"N": 37, "d": 5, "x": "1.7", "delta": "0.03", "epsilon": "0.21", "risk": "0.4"}
FUNCTIONS = {
    "log": mpmath.log,
    "sqrt": mpmath.sqrt,
    "exp": mpmath.exp,
    "e": mpmath.e,
    "abs": abs,
    "log2": lambda value: mpmath.log(value, 2),
    "log10": mpmath.log10,
}
NUMBERS = [1, 2, 3, 8, 1000, 10**7, "1/2", "1/20", "7/3", "329/200"]
LEAVES = st.sampled_from([N, d, x, delta, epsilon, risk, E, *map(Rational, NUMBERS)])


def value_of(expr):
    return expr.evalf(30, subs={s: sympy.Float(POINT[s.name], 30) for s in expr.free_symbols})


def positive(expr):
    return expr if value_of(expr) > 0 else 1 - expr


def grown(smaller):
    pairs = st.tuples(smaller, smaller)
    return st.one_of(
        pairs.map(lambda p: p[0] + p[1]),
        pairs.map(lambda p: p[0] - p[1]),
        pairs.map(lambda p: p[0] * p[1]),
        pairs.map(lambda p: p[0] / p[1] if p[1] != 0 else p[0]),
        pairs.map(lambda p: sqrt(positive(p[0]) / positive(p[1]))),
        pairs.map(lambda p: p[0] * log(positive(p[1])) / log(2)),
        smaller.map(lambda e: -log(positive(e))),
        smaller.map(lambda e: (e - 1) ** 2),
        smaller.map(lambda e: (2 * positive(e)) ** -epsilon),
    )


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.recursive(LEAVES, grown, max_leaves=7))
def test_printing_keeps_the_value(expr):
    expected = value_of(expr)
    assume(expected.is_real and abs(expected) > 1e-9)
    names = {name: mpmath.mpf(value) for name, value in POINT.items()}
    # Python reads the text, so this does not rest on the library's own reader.
    assert float(eval(text(expr), FUNCTIONS | names)) == pytest.approx(float(expected), rel=1e-6)
    for printed in (text(expr), latex(expr), latex(expr, inline=True)):
        assert abs(value_of(parse(printed).formula) / expected - 1) < 1e-15, printed
