import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import LambertW, exp, floor, log, sqrt

import symbounds as sb
from symbounds.algebra.relaxation import relax
from symbounds.expr.function import record_of
from symbounds.expr.inequality import at_least, at_most
from symbounds.functions import binomial_cdf, kl, kl_inverse
from symbounds.prover.facts import Facts
from symbounds.prover.prover import decide
from tests.algebra.reference import DIGITS, value

t, c = sympy.symbols("t c", positive=True)
p, q = sympy.symbols("p q", positive=True)
UNIT = Facts((at_most(q, 1, strict=True), at_most(p, 1, strict=True)))
examples = settings(derandomize=True, max_examples=15, deadline=None, database=None)


def powers_of_ten(least, most):
    return st.floats(least, most).map(lambda exponent: 10**exponent)


def brackets(call, *arguments):
    return list(record_of(call).brackets(*arguments))


# Each bracket is written at the point where its function has the size t.
@pytest.mark.parametrize(
    ("bracket", "sizes"),
    [
        (brackets(LambertW(t, -1), -t * exp(-t), -1)[0], [at_least(t, 1)]),
        (brackets(LambertW(t), t * exp(t))[0], []),
        (brackets(LambertW(t), -t * exp(-t))[1], [at_most(t, 1)]),
    ],
    ids=["lower branch", "principal branch", "principal branch below zero"],
)
def test_the_lambert_lemmas_are_proved(bracket, sizes):
    for small, large in ((bracket.least, bracket.lower), (bracket.lower, t), (t, bracket.upper)):
        assert decide(at_most(small, large), Facts(tuple(sizes))).status == "proved"


def test_the_kl_lemmas_are_proved():
    facts = UNIT.plus(at_least(p, q))
    below, above = (p - q) ** 2 / (2 * p), (p - q) ** 2 / (p * (1 - p))
    for claim in (
        at_most(below, kl(q, p)),
        at_most(p, brackets(kl_inverse(q, p), q, below)[0].upper),
        at_most(kl(q, p), above),
        at_most(brackets(kl_inverse(q, p), q, above)[0].lower, p),
    ):
        assert decide(claim, facts).status == "proved", claim


W = LambertW(-exp(-1 - c), -1)
MONOTONE = [
    -W,
    3 + q * W,
    floor(10 / W**2),
    log(-W) + sqrt(-W),
    LambertW(c),
    c / LambertW(c),
    LambertW(-q * exp(-1)),
    kl_inverse(q, c),
    1 - sqrt(kl_inverse(q, c)),
    kl_inverse(q, c) - kl_inverse(q / 2, c / 2),
    LambertW(LambertW(c)),
]


@pytest.mark.parametrize("formula", MONOTONE, ids=str)
def test_relax_errs_only_to_the_side_that_is_asked(formula):
    lower, upper = (relax(formula, up, UNIT) for up in (False, True))
    assert not (lower.has(LambertW, kl_inverse) or upper.has(LambertW, kl_inverse))

    @examples
    @given(powers_of_ten(-9, -1e-6), powers_of_ten(-9, 1.5))
    def check(q, c):
        with mpmath.workdps(DIGITS):
            point = {"q": q, "c": c}
            assert value(lower, point) <= value(formula, point) <= value(upper, point)

    check()


def test_a_nested_certificate_is_relaxed_upwards():
    formula = kl_inverse(kl_inverse(q, c), c / 2)
    point = {"q": 0.1, "c": 0.001}
    assert 1 < value(relax(formula, True, UNIT), point) / value(formula, point) < 1.1


@examples
@given(powers_of_ten(0, 12), powers_of_ten(-9, 0), powers_of_ten(-300, -1e-3))
def test_the_relaxed_vc_size_is_sufficient_and_within_twice_the_exact(d, epsilon, delta):
    solution = sb.vc.solve("N", d=round(d), epsilon=epsilon, delta=delta)
    assert solution.value <= solution.relax().value <= 2 * solution.value


def test_an_elementary_formula_is_left_alone():
    assert relax(log(q) + log(c), True, UNIT) == log(q) + log(c)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ((LambertW(c) - 1) ** 2, "only rises or only falls"),
        (1 / (1 - kl_inverse(q, c)), "only rises or only falls"),
        (log(c) * W, "only rises or only falls"),
        (LambertW(c - q / 3), "sign of its argument"),
        (binomial_cdf(3, 10, q), "no elementary form"),
        (sum(LambertW(c + n) for n in range(14)), "at most 12"),
    ],
)
def test_what_has_no_safe_form_is_refused(formula, cause):
    with pytest.raises(sb.BoundError, match=cause):
        relax(formula, True, UNIT)
