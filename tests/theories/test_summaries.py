"""A summary that no sample can have is refused."""

import math

import numpy as np
import pytest

import symbounds as sb

BERNSTEIN = sb.empirical_bernstein


def gap(N, variance):
    return math.sqrt(2 * variance * math.log(40) / N) + 7 * math.log(40) / (3 * (N - 1))


@pytest.mark.parametrize(
    ("name", "unknown", "given"),
    [
        ("empirical_bernstein", "epsilon", {"N": 100, "sample_variance": 3}),
        ("empirical_bernstein", "epsilon", {"sample_variance": 3}),
        ("empirical_bernstein", "epsilon", {"N": 100, "sample_variance": 0.2526}),
        ("empirical_bernstein", "risk", {"N": 100, "sample_variance": 0.3, "train_loss": 0.5}),
        ("empirical_bernstein", "N", {"epsilon": 0.1, "sample_variance": 3}),
        ("binomial_tail", "risk", {"N": 10, "errors": 11}),
        ("hoeffding", "risk", {"N": 10, "errors": 11}),
        ("chernoff", "risk", {"N": 10, "train_loss": 1.1}),
        ("pac_bayes_kl", "risk", {"N": 10, "train_loss": 1.1, "KL": 1}),
        ("scenario", "epsilon", {"N": 10, "k": 11}),
        ("compression", "epsilon", {"N": 10, "k": 11}),
    ],
)
def test_an_impossible_summary_is_refused(name, unknown, given):
    with pytest.raises(sb.BoundError, match="requires"):
        sb.bounds[name].solve(unknown, delta=0.05, **given)


def test_an_impossible_variance_is_not_substituted():
    with pytest.raises(sb.BoundError, match="requires"):
        BERNSTEIN.subs(sample_variance=3)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("N", [2, 6, 100, 1000])
def test_the_widest_sample_is_accepted_however_its_variance_rounds(N, dtype):
    variance = float((np.arange(N) % 2).astype(dtype).var(ddof=1))
    found = BERNSTEIN.solve("epsilon", N=N, sample_variance=variance, delta=0.05)
    assert found.value == pytest.approx(gap(N, variance))


def test_a_quarter_is_possible_at_every_size():
    N = BERNSTEIN.solve("N", sample_variance=0.25, epsilon=0.001, delta=0.05).value
    assert gap(N, 0.25) <= 0.001 < gap(N - 1, 0.25)


def test_an_impossible_entry_of_an_array_is_nan():
    found = BERNSTEIN.solve("epsilon", N=100, sample_variance=[0.25, 0.26, 3], delta=0.05)
    assert found.value == pytest.approx([gap(100, 0.25), math.nan, math.nan], nan_ok=True)


def test_a_limit_on_the_true_variance_may_be_loose():
    found = sb.bernstein.solve("epsilon", N=1000, variance=3, delta=0.05)
    assert found.value == pytest.approx(math.sqrt(6 * math.log(20) / 1000) + math.log(20) / 3000)


def test_what_every_sample_meets_is_no_hypothesis():
    for bound in (BERNSTEIN, BERNSTEIN.subs(N="2*M"), BERNSTEIN.union(5)):
        assert "provided" not in bound.theorem()
    proof = sb.Derivation("gap", like=BERNSTEIN, assuming="N >= 2").apply(BERNSTEIN)
    assert "cited: Empirical Bernstein bound" in repr(proof)
    plain = sb.Bound.parse("1/N", like=BERNSTEIN)
    assert plain.solve("epsilon", N=4).value == 0.25
