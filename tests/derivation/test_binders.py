"""A derivation captures no variable, and what it assumes reaches its bound."""

import pytest

import symbounds as sb

D = sb.Derivation


@pytest.mark.parametrize(
    ("start", "line"),
    [
        ("sum_t(t*sum_t(1/t))", "N**2"),
        ("sum_t(t*sum_t(t))", "sum_t(sum_t(t**2))"),
        ("sum_t(sum_t(t) - N*t)**2 + sum_t((sum_t(t) - N*t)**2)", "0"),
    ],
)
def test_an_outer_index_does_not_move_under_an_inner_sum(start, line):
    chain = D(start)
    with pytest.raises(sb.BoundError):
        chain.step("=", line)


def test_a_nested_sum_is_still_rewritten():
    assert D("sum_t(t*sum_t(1/t))").step("<=", "sum_t(t*sum_t(2/t))").steps[0].status == "proved"


def test_a_hypothesis_does_not_move_under_the_maximum():
    chain = D("P(max_gap > 10*sqrt(E(gap**2)))", like=sb.occam_agnostic)
    with pytest.raises(sb.BoundError, match="max_h"):
        chain.union_bound()
    chain = D("x", assuming="y >= 0").step("<=", "x + max_h(y*E(gap**2))")
    with pytest.raises(sb.BoundError, match="max_h"):
        chain.choose(y="E(gap**2)")


def test_an_assumption_on_the_sample_is_a_requirement():
    chain = D("gap", like=sb.hoeffding, assuming="train_loss <= 0.01").apply(sb.hoeffding)
    bound = chain.step("<=", "sqrt(log(1/delta)/(2*N)) + 0.01 - train_loss").bound()
    assert bound.solve("epsilon", N=100, delta=0.05, train_loss=0.01).value == pytest.approx(
        0.12238734
    )
    with pytest.raises(sb.BoundError, match="requires train_loss <="):
        bound.solve("epsilon", N=100, delta=0.05, train_loss=0.1)


def test_a_huge_power_is_not_multiplied_out():
    with pytest.raises(sb.BoundError, match="too long"):
        D("sum_t(t**1000000)").telescope()


@pytest.mark.parametrize("domain", ["N in [-5, -1]", "N >= 0", "N real"])
def test_a_sum_needs_a_whole_positive_limit(domain):
    with pytest.raises(sb.BoundError, match="sum_t runs"):
        D("sum_t(1)", assuming=domain)
