"""Every check can fail: on either side, at small samples, and where an instance is wrong."""

from functools import partial

import numpy as np
import pytest
from scipy import stats

import symbounds as sb
from symbounds import checking, learning
from symbounds.theories.common.instances import interval_gap, threshold_gap
from symbounds.theories.rademacher_complexity import runners as complexities
from symbounds.theories.rademacher_complexity.gap_runners import free_region
from symbounds.theories.vc_theory import counting_runners as counting
from symbounds.theories.vc_theory.runners import widest_gaps

check, parse = partial(sb.check, seed=0), sb.Bound.parse


@pytest.mark.parametrize(
    ("bound", "given"),
    [
        (sb.hoeffding_two_sided, {}),
        (sb.anytime, {"N0": 20}),
        (sb.vc_two_sided, {"d": 1}),
        (sb.glivenko_cantelli, {"rad_abs": 0.01}),
        (parse("abs(risk - train_loss) <= sqrt(log(2/delta)/(2*N))"), {}),
    ],
)
@pytest.mark.parametrize(
    "result", [{"risk": 0.1, "train_loss": 0.5}, {"risk": 0.1, "errors": 500}, -0.4, 0.4]
)
def test_a_two_sided_bound_fails_on_either_side(bound, given, result):
    report = check(bound, given, runner=lambda rng: result, N=1000, delta=0.05, trials=20)
    assert (report.status, report.quantile) == ("refuted", pytest.approx(0.4))


def test_a_one_sided_bound_keeps_the_sign():
    result = {"risk": 0.1, "errors": 500}
    report = check(sb.hoeffding, runner=lambda rng: result, N=1000, delta=0.05)
    assert (report.status, report.quantile) == ("consistent", pytest.approx(-0.4))


def test_a_signed_range_serves_the_mean_of_an_absolute_gap():
    run = partial(check, sb.symmetrization, runner=lambda rng: rng.uniform(-1, 0))
    assert run(rad_abs=0.2, value_range=(-1, 0)).status == "refuted"
    assert run(rad_abs=0.3, value_range=(-1, 0)).status == "consistent"


@pytest.mark.parametrize(
    ("like", "given"),
    [(sb.hoeffding_two_sided, {}), (sb.vc_two_sided, {"d": 1}), (sb.vc_two_sided, {"d": 80})],
)
@pytest.mark.parametrize("loss", ["train_loss", "(1 - train_loss)"])
def test_built_in_instances_reach_both_ends_of_the_training_loss(like, given, loss):
    """The claim is vacuous, except on one side of a loss of 1/2, where it is far too small."""
    lopsided = parse(f"max(delta/N, 1000*({loss} - 1/2))", like=like)
    assert check(lopsided, given, N=100, delta=0.05, trials=200).status == "refuted"


def test_two_sided_draws_take_the_wider_side():
    rng = np.random.default_rng(0)
    found = threshold_gap(20, True, rng, 4000)
    assert stats.kstest(np.abs(found["quantity"]), stats.kstwo(20).cdf).pvalue > 1e-3
    assert np.mean(found["quantity"] < 0) == pytest.approx(0.5, abs=0.03)
    # Every interval against every labelling of six points.
    labels = complexities.sign_cube(6) > 0
    members = learning.Intervals(1).labellings(range(6))
    exact = np.abs((labels[:, None] != members).mean(axis=2) - 0.5).max(axis=1).mean()
    drawn = interval_gap(6, 2, rng, 20_000, two_sided=True)["quantity"]
    assert np.abs(drawn).mean() == pytest.approx(exact, abs=0.003)
    # One example: in the region (0.2), a loss outside it (0.5), or no loss (0.3).
    drawn = free_region(1, 0.2, 1, rng, 20_000, two_sided=True)["quantity"]
    assert drawn.mean() == pytest.approx(0.5 * 0.7 - 0.5 * 0.5, abs=0.02)


def test_a_vc_formula_that_fails_on_small_samples_is_refuted():
    wrong = parse("sqrt((d*log(2*N/d) + 1 + log(1/delta))/(4*N))", like=sb.vc)
    report = check(wrong, d=10, N=10, delta=0.05)
    (gaps,) = (each for each in report.results if "widest gaps" in each.instance)
    assert report.status == gaps.status == "refuted"
    # The j-th widest of 11 spacings has the mean (1/j + ... + 1/11)/11.
    mean = sum(1 / i for j in range(1, 6) for i in range(j, 12)) / 11
    assert gaps.values.mean() == pytest.approx(mean, abs=0.005)


@pytest.mark.parametrize(("N", "ends", "mean"), [(1, 2, 0.75), (2, 3, 5 / 6), (2, 9, 1), (1, 3, 1)])
def test_the_widest_gaps_have_their_exact_mean(N, ends, mean):
    drawn = widest_gaps(N, ends, np.random.default_rng(0), 20_000)["quantity"]
    assert drawn.mean() == pytest.approx(mean, abs=0.005)


@pytest.mark.parametrize("bound", [sb.vc, sb.vc_two_sided])
@pytest.mark.parametrize(("N", "d"), [(1, 1), (5, 10), (10, 10), (30, 7), (300, 100)])
def test_true_vc_bounds_hold_on_small_samples(bound, N, d):
    assert check(bound, N=N, d=d, delta=0.05, trials=1500).status == "consistent"


@pytest.mark.parametrize(
    ("module", "builder", "spoil", "bound", "given", "right", "spoilt"),
    [
        (counting, "simplex_points", lambda x: x * [1, 1, 0], sb.halfspace_vc, {"D": 3}, 4, 3),
        (counting, "digit_table", lambda x: x[:, :2], sb.finite_vc, {"H": 20}, 4, 2),
        (counting, "subset_table", lambda x: x[1:], sb.sauer_shelah_sum, {"N": 4, "d": 2}, 11, 10),
        (
            complexities,
            "orthogonal_rows",
            lambda x: 2 * x,
            sb.linear_l2,
            {"N": 900, "B": 2, "R": 3},
            0.2,
            0.4,
        ),
        (
            complexities,
            "sign_cube",
            lambda x: x / 2,
            sb.massart,
            {"N": 10, "A": 512, "R": 1},
            0.3,
            0.15,
        ),
        (
            complexities,
            "sign_cube",
            lambda x: x / 2,
            sb.contraction,
            {"L": 3, "rad": 0.1},
            0.3,
            0.15,
        ),
    ],
)
def test_an_exact_check_measures_its_instance(
    monkeypatch, module, builder, spoil, bound, given, right, spoilt
):
    assert check(bound, given).quantile == pytest.approx(right, rel=1e-12)
    build = getattr(module, builder)
    monkeypatch.setattr(module, builder, lambda *sizes: spoil(build(*sizes)))
    assert check(bound, given).quantile == pytest.approx(spoilt, rel=1e-12)


@pytest.mark.parametrize(
    ("H", "shattered"),
    [(1, 0), (2, 1), (2**14 - 1, 13), (2**20, 20), (2**20 - 1, 19), ("3**5000", 7924)],
)
def test_the_binary_counter_is_measured_at_any_size(H, shattered):
    assert check(sb.finite_vc, H=H).quantile == shattered


def test_orthogonal_inputs_are_measured_at_any_size():
    assert check(sb.linear_l2, N=10**14 + 1, B=1, R=1).quantile == pytest.approx(1e-7, rel=1e-12)


def test_a_simplex_too_large_to_build_is_refused():
    with pytest.raises(sb.BoundError, match="998 dimensions"):
        check(sb.halfspace_vc, D=10**6)


def test_only_trials_that_were_asked_for_may_take_long(monkeypatch):
    with pytest.raises(sb.BoundError, match="five seconds"):
        check(sb.sgd, N=10**6, R=1, L=1)
    monkeypatch.setattr(checking, "_MOST_UNASKED", 10**7)
    union = partial(check, sb.hoeffding.union(100), N=100, delta=0.05)
    cut = union()
    assert cut.status == "inconclusive"
    assert union(trials=cut.trials_needed).status == "consistent"
