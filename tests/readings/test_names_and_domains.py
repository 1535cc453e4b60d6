"""The user's names and domains win, in parse, prove and Derivation alike."""

import numpy as np
import pytest

import symbounds as sb

P = sb.Bound.parse
BLOOM = "(1 - exp(-k*n/m))^k <= p"


def test_two_sizes_stay_apart_in_a_derivation():
    chain = sb.Derivation("sqrt(1/n + 1/m)")
    with pytest.raises(sb.BoundError, match="fails at"):
        chain.step("=", "sqrt(2/n)")
    assert chain.step("=", "sqrt((n + m)/(n*m))").steps[0].status == "proved"


def test_a_second_size_stays_apart_in_a_later_line():
    with pytest.raises(sb.BoundError, match="fails at"):
        sb.Derivation("1/n").step("=", "1/m")


def test_each_verdict_lists_the_domain_that_it_used():
    assert "k whole and at least 0" in repr(sb.Derivation("k").step(">=", "0"))
    assert repr(sb.prove("k >= 0")).startswith("refuted: k >= 0\n  domains: k is any real")


@pytest.mark.parametrize(
    ("domain", "is_true"),
    [("k real", False), ("k >= 0", True), ("-1 <= k <= 1", False), (r"k \in \mathbb N", True)],
)
def test_a_stated_domain_gives_both_the_same_verdict(domain, is_true):
    assert sb.prove("k >= 0", domain).status == ("proved" if is_true else "refuted")
    chain = sb.Derivation("k", assuming=domain)
    if is_true:
        assert chain.step(">=", "0").steps[0].status == "proved"
    else:
        with pytest.raises(sb.BoundError, match="fails at"):
            chain.step(">=", "0")


def test_a_value_speaks_the_letters_of_its_formula():
    assert repr(P(BLOOM).solve("p", m="10*n", k=7)) == "p >= 0.00819373"


@pytest.mark.parametrize("clause", ["if m whole", r"\text{ for } m \in \mathbb N", "if m integer"])
def test_a_stated_whole_number(clause):
    formula = r"(1 - e^{-k n/m})^k \le p" if "\\" in clause else BLOOM
    assert P(f"{formula} {clause}").solve("m", n=10**6, k=7, p=0.01).value == 9592955


def test_a_stated_limit_replaces_the_default_one():
    claim = "(exp(delta)/(1+delta)^(1+delta))^mu <= exp(-mu*delta^2/3)"
    assert sb.prove(claim, ["0 <= delta <= 10", "mu > 0"]).status == "refuted"
    assert sb.prove(claim, "mu > 0").status == "proved"


def test_a_limit_on_one_side_leaves_the_other_and_wholeness():
    assert sb.prove("delta > 0", "delta <= 10").status == "proved"
    assert sb.prove("N^2 >= N", "N >= 0").status == "proved"
    assert sb.prove("N^2 >= N", ["N real", "N >= 0"]).status == "refuted"


@pytest.mark.parametrize(("a", "expected"), [(0, 150), (-1, 600), ([0, -1], [150, 600])])
def test_a_default_does_not_refuse_a_value(a, expected):
    bound = P("exp(-2*n*t^2/(b - a)^2) <= delta")
    assert np.array_equal(bound.solve("n", t=0.1, a=a, b=1, delta=0.05).value, expected)


def test_a_default_does_not_round_a_value():
    bound = P("2*beta*D^2/(t + 2)")
    assert bound.solve("epsilon", D=0.5, beta=1, t=2).value == 0.125
    assert bound.solve("epsilon", D=[0.5, 1.5], beta=1, t=2).value == pytest.approx([0.125, 1.125])


def test_a_negative_value_meets_the_formula_as_it_was_typed():
    assert P("sqrt(a^2) + |b|").solve("epsilon", a=-3, b=-4).value == 7


@pytest.mark.parametrize(("name", "value"), [("N", 2.5), ("delta", 2)])
def test_the_size_and_the_chance_keep_a_guard_that_says_how_to_lift_it(name, value):
    given = {"N": 4, "delta": 0.5, name: value}
    with pytest.raises(sb.BoundError, match=f'"if {name} real"'):
        P("N*delta").solve("epsilon", given)
    assert P(f"N*delta if {name} real").solve("epsilon", given).value == given["N"] * given["delta"]


def test_a_stated_interval_is_kept_to():
    bound = P(r"p(1 - p)/N \text{ for } p \in [0, 1]")
    assert bound.solve("epsilon", p=0, N=4).value == 0
    with pytest.raises(sb.BoundError):
        bound.solve("epsilon", p=1.5, N=4)


def test_a_real_unknown_may_be_negative():
    assert repr(P("exp(x) <= y if x real").solve("x", y=0.5)) == "x <= -0.693148"
    assert repr(P("2*x + 7 >= y if x real and x whole").solve("x", y=0.5)) == "x >= -3"


def test_a_name_is_accepted_as_it_was_typed():
    assert P("N ≥ ln(2/α)/(2ε²)").solve("N", {"α": 0.05, "ε": 0.05}).value == 738
    assert P("N >= 1/eps_0").solve("N", eps_0=0.1).value == 10


def test_a_standard_deviation_and_its_square():
    bound, given = P(r"\sigma^2 \ge 2\ln(1.25/\delta)/\epsilon^2"), {"epsilon": 0.5, "delta": 1e-5}
    assert bound.solve("sigma", given).value == pytest.approx(9.689611)
    assert bound.solve("variance", given).value == pytest.approx(9.689611**2)


def test_a_meaning_is_printed_only_if_a_setting_gave_it():
    bound = P(r"C\beta\sqrt{H^3 S A T}")
    for shown in (bound.theorem(), repr(bound)):
        assert not any(word in shown for word in ("mathcal", "hypotheses", "smoothness", "|A|"))


def test_a_name_that_the_reader_replaces_is_still_accepted():
    assert P("gap <= sqrt(d/N)").solve("N", gap=0.1, d=10).value == 1000
    assert P("N >= 2*N_0").solve("N", N_0=7).value == 14


@pytest.mark.parametrize(
    "text", [r"R_T \le \sqrt T, \quad T \in \mathbb N", "R_T <= sqrt(T) if T in [0, 99], T whole"]
)
def test_a_domain_as_people_type_it(text):
    assert P(text).solve("T", R_T=2.5).value == 6


def test_one_letter_means_one_thing_in_a_comparison():
    with pytest.raises(sb.BoundError, match="n is N in"):
        sb.dominates("sqrt(1/(n + m))", "sqrt(1/n)")
