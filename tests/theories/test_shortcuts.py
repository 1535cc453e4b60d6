"""Each sufficient statistic against whole samples and the public learner."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

from symbounds import learning
from symbounds.theories.certificates.runners import (
    coin_losses,
    empty_arcs,
    gibbs_gap,
    violation_chance,
)
from symbounds.theories.common import draws
from symbounds.theories.common.instances import (
    best_coin,
    interval_gap,
    majority_gap,
    threshold_gap,
    unseen_mass,
)
from symbounds.theories.convex_learning.neighbor_runners import (
    checkerboard,
    neighbor_excess,
    neighbor_masses,
)
from symbounds.theories.convex_learning.runners import NoisySlope
from symbounds.theories.finite_classes.runners import literal_survival, luckiest_survivor
from symbounds.theories.rademacher_complexity.predictor_runners import (
    fitted_noise,
    fresh_inputs,
    one_input,
)
from symbounds.theories.rademacher_complexity.runners import best_feature
from symbounds.theories.vc_theory.counting_runners import simplex_margin_squared, small_subsets

PLAIN, FAST = 600, 20_000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def assert_same_law(plain, fast):
    plain, fast = np.round(plain, 9), np.round(fast, 9)
    assert np.ptp(plain) > 0
    assert stats.ks_2samp(plain, fast, method="asymp").pvalue > 1e-3
    assert abs(plain.mean() - fast.mean()) < 4 * fast.std() / math.sqrt(len(plain))


def assert_same_rate(violations, values, aim):
    rate = np.mean(values > aim)
    assert 0.1 < rate < 0.9
    assert stats.binomtest(int(sum(violations)), len(violations), rate).pvalue > 1e-3


def columns(count):
    return [lambda X, j=j: X[:, j] for j in range(count)]


def test_finite_realizable(rng):
    N, bad, aim = 20, 7, 0.1

    def fooled():
        mistakes = np.column_stack([rng.random((N, bad)) < aim, np.zeros(N)])
        return learning.learn_finite(mistakes, np.zeros(N), columns(bad + 1)).index < bad

    values = luckiest_survivor(N, math.log(bad), rng, FAST)["quantity"]
    assert_same_rate([fooled() for _ in range(PLAIN)], values, aim)


def test_finite_agnostic(rng):
    def plain():
        return (
            0.3 - learning.learn_finite(rng.random((25, 6)) < 0.3, [0] * 25, columns(6)).train_loss
        )

    fast = best_coin(25, 0.3, math.log(6), rng, FAST)["quantity"]
    assert_same_law([plain() for _ in range(PLAIN)], fast)


@pytest.mark.parametrize(("N", "aim"), [(30, 0.1), (60, 0.06)])
def test_conjunction_risk(rng, N, aim):
    D, k = 6, 3
    points = np.vstack([1 - np.eye(D), np.ones(D)])
    masses = np.append(np.full(D, aim / k * (1 + 1e-9)), 1 - D * aim / k * (1 + 1e-9))

    def risk():
        learned = learning.learn_conjunction(rng.choice(points, N, p=masses), np.ones(N))
        return masses @ (learned.predict(points) == 0)

    values = unseen_mass(N, D, k, rng, FAST)["quantity"]
    assert_same_rate([risk() > aim for _ in range(PLAIN)], values, aim)


@pytest.mark.parametrize(("D", "N"), [(4, 40), (70, 1200)])
def test_a_bad_literal_survives(rng, D, N):
    def survives():
        X = rng.integers(2, size=(N, D), dtype=np.uint8)
        X[:, 0] = rng.random(N) < 0.5 / D
        learned = learning.learn_conjunction(X, X[:, 0])
        return (learned.ones, learned.zeros) != ((0,), ())

    values = literal_survival(N, D, rng, FAST)["quantity"]
    assert_same_rate([survives() for _ in range(PLAIN)], values, 0.5)


def test_compression(rng):
    N, k, aim = 20, 3, 0.33

    def has_consistent_arcs():
        x = rng.random(N)
        ahead = (x - x[:, None]) % 1
        return np.sum(~((ahead > 0) & (ahead < aim / k)).any(axis=1)) >= k

    values = empty_arcs(N, k, rng, FAST)["quantity"]
    assert_same_rate([has_consistent_arcs() for _ in range(PLAIN)], values, aim)


def test_scenario(rng):
    def plain():
        caps = np.ones(4)
        np.minimum.at(caps, rng.integers(4, size=12), rng.random(12))
        return caps.mean()

    fast = violation_chance(12, 4, rng, FAST)["quantity"]
    assert_same_law([plain() for _ in range(PLAIN)], fast)


def test_thresholds(rng):
    """The gap of the rule that errs below t, over the cuts just below each example."""

    def plain():
        x = rng.random(30)
        return max(t - learning.zero_one_loss(x >= t, np.ones(30)).mean() for t in x)

    fast = threshold_gap(30, False, rng, FAST)
    assert_same_law([plain() for _ in range(PLAIN // 2)], fast["quantity"])
    assert np.array_equal(fast["train_loss"], fast["errors"] / 30)


@pytest.mark.parametrize(("N", "changes"), [(40, 1), (40, 2), (40, 6), (3000, 4)])
def test_intervals(rng, N, changes):
    def plain():
        x, y = rng.random(N) if N < 100 else rng.integers(512, size=N), rng.integers(2, size=N)
        if changes == 1:
            return 0.5 - learning.learn_threshold(x, y).train_loss
        return 0.5 - learning.learn_intervals(x, y, changes // 2).train_loss

    fast = interval_gap(N, changes, rng, 5000)["quantity"]
    assert_same_law([plain() for _ in range(PLAIN)], fast)


@pytest.mark.parametrize("N", [10, 40])
def test_shattered_points(rng, N):
    def plain():
        x, y = rng.integers(4, size=N), rng.integers(2, size=N)
        return 0.5 - learning.learn_intervals(x, y, 4).train_loss

    assert_same_law([plain() for _ in range(PLAIN)], majority_gap(N, 4, rng, FAST)["quantity"])


def test_lasso_ball(rng):
    plain = np.abs(rng.choice([-1, 1], (PLAIN, 7, 25)).mean(axis=2)).max(axis=1)
    assert_same_law(3 * plain, best_feature(25, math.log(7), 3, rng, FAST)["quantity"])


def test_least_squares(rng):
    def plain():
        X, y = np.eye(5)[rng.integers(5, size=20)], rng.choice([-1, 1], 20)
        w = learning.least_squares(X, y, radius=1).weights
        return (learning.squared_loss(w, 1) + learning.squared_loss(w, -1)).mean() / 2 - 1

    assert_same_law([plain() for _ in range(PLAIN)], fitted_noise(20, 5, rng, FAST)["quantity"])


@pytest.mark.parametrize("loss", [learning.hinge_loss, learning.logistic_loss])
def test_worst_linear_predictor(rng, loss):
    w = np.linspace(-2.5, 2.5, 21)
    risks = (loss(w, 1) + loss(w, -1)) / 2
    plain = [
        (risks - loss(w[:, None] * rng.choice([-1, 1], 30), 1).mean(axis=1)).max()
        for _ in range(PLAIN)
    ]
    assert_same_law(plain, one_input(30, loss, 2.5, rng, FAST)["quantity"])


def test_soft_svm_spreads_its_weight_over_fresh_inputs(rng):
    found = fresh_inputs(25, learning.soft_svm, 1.5, 2, rng, 1)
    assert found["quantity"] == pytest.approx([1.5 * 2 / 5])


@pytest.mark.parametrize(("D", "L"), [(1, 4), (2, 0.4), (3, 2.5)])
def test_checkerboard_labels_are_lipschitz(D, L):
    points, chances = checkerboard(D, L)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    assert np.all(np.abs(chances[:, None] - chances) <= L * distances + 1e-12)
    assert points.min() == 0
    assert points.max() == 1


@pytest.mark.parametrize("L", [0.9, 4])
def test_nearest_neighbor(rng, L):
    points, chances = checkerboard(1, L)
    masses = neighbor_masses(6, len(points))

    def plain():
        # Ties go to the first copy of a point, and between neighbours to the left one.
        rows = np.unique(rng.choice(len(points), 6, p=masses))
        labels = rng.random(len(rows)) < chances[rows]
        guesses = learning.learn_nearest_neighbor(points[rows], labels).predict(points - 1e-9)
        return masses @ (np.abs(guesses - chances) - 2 * np.minimum(chances, 1 - chances))

    fast = neighbor_excess(6, 1, L, rng, FAST)["quantity"]
    assert_same_law([plain() for _ in range(PLAIN)], fast)


def test_gibbs_posterior(rng):
    plain = [
        learning.gibbs_posterior(rng.integers(2, size=(12, 20)), rate=0.8) for _ in range(PLAIN)
    ]
    fast = gibbs_gap(20, 12, 0.8, rng, FAST)
    assert_same_law([each.train_loss for each in plain], fast["train_loss"])
    assert_same_law([each.KL for each in plain], fast["KL"])


def test_test_set_statistics(rng):
    losses = rng.random((PLAIN, 15)) < 0.3
    fast = coin_losses(15, 0.3, False, rng, FAST)
    assert_same_law(0.3 - losses.mean(axis=1), fast["quantity"])
    assert_same_law(losses.var(axis=1, ddof=1), fast["sample_variance"])


def test_batched_sgd(rng):
    def plain():
        z = np.where(rng.random(20) < 0.6, 2, -2)
        w = learning.projected_sgd(lambda w, z: z, z, start=0, step=0.15, radius=1)
        return 0.4 * (w[0] + 1)

    fast = NoisySlope(20, 2, 0.2, 0, -1, 1, 0, 0.15)(rng, FAST)["quantity"]
    assert_same_law([plain() for _ in range(PLAIN)], fast)


def test_a_large_class_is_drawn_in_groups_with_the_same_law(rng):
    for size in (5000, 1e30):
        ranks = np.exp(draws.best_rank(rng, 3000, math.log(size)))
        assert stats.kstest(ranks * size, "expon").pvalue > 1e-3


@pytest.mark.parametrize(("N", "d"), [(6, 2), (5, 5), (3, 7)])
def test_small_subsets_are_counted_rightly(N, d):
    members = learning.FiniteClass(
        [row for row in itertools.product([0, 1], repeat=N) if sum(row) <= d]
    )
    assert small_subsets(N, d) == members.growth(range(N))


@pytest.mark.parametrize("corners", [2, 3, 4, 5, 6])
def test_simplex_margin_is_half_the_least_distance_between_faces(corners):
    points = np.eye(corners) - 1 / corners
    points /= np.linalg.norm(points[0])
    splits = [points[:a].mean(axis=0) - points[a:].mean(axis=0) for a in range(1, corners)]
    least = min(split @ split for split in splits) / 4
    assert float(simplex_margin_squared(corners)) == pytest.approx(least)
