"""Verified separators, and inputs at the edge of what can be computed."""

import io
import itertools
import sys
from fractions import Fraction

import numpy as np
import pytest
import tqdm

from symbounds import BoundError, learning
from symbounds.learning import halfspaces, linear


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[0], [1], [1e10]], [0, 1, 1]),
        ([[0], [1e-100], [1e100]], [0, 1, 1]),
        ([[-1e10], [1], [1 + 2**-52], [1e10]], [0, 0, 1, 1]),
        ([[1e16], [1e16 + 2]], [1, 0]),
        ([[-1.5e308], [1.5e308]], [1, 0]),
        ([[0, 0], [1, 1 + 1e-12], [2, 2], [1e15, -1]], [0, 1, 0, 0]),
        ([[3], [3]], [1, 1]),
    ],
)
def test_a_separator_holds_in_floats_and_in_fractions(X, y):
    found = learning.learn_halfspace(X, y)
    assert found.predict(X).tolist() == y
    for point, label in zip(X, y, strict=True):
        terms = (Fraction(x) * Fraction(w) for x, w in zip(point, found.weights, strict=True))
        assert (sum(terms) + Fraction(found.bias) > 0) == label


@pytest.mark.parametrize("with_floats", [True, False])
@pytest.mark.parametrize(("through_origin", "count"), [(False, 104), (True, 14)])
def test_the_cube_has_its_known_threshold_functions(
    monkeypatch, with_floats, through_origin, count
):
    if not with_floats:
        monkeypatch.setattr(halfspaces, "_guess", lambda rows, _: (np.zeros(rows.shape[1]), []))
    cube = np.array(list(itertools.product([-1, 1], repeat=3))) * [1e-20, 1, 1e30]
    refusals = []
    for labels in itertools.product([0, 1], repeat=8):
        try:
            learning.learn_halfspace(cube, labels, through_origin=through_origin)
        except BoundError as error:
            refusals.append(str(error).split(";")[0])
    assert refusals == ["No halfspace separates these examples"] * (256 - count)


def test_an_undecided_search_does_not_say_that_there_is_no_separator(monkeypatch):
    monkeypatch.setattr(halfspaces, "_MOST_WORK", 1)
    with pytest.raises(BoundError, match="passed its limit"):
        learning.learn_halfspace([0, 1, 2], [0, 1, 0])


def test_a_descent_that_does_not_settle_is_refused(monkeypatch):
    monkeypatch.setattr(linear, "_MOST_DESCENT", 3 * 10**6)
    rng = np.random.default_rng(0)
    with pytest.raises(BoundError, match="does not settle"):
        learning.soft_svm(rng.normal(size=(50, 10)), rng.integers(2, size=50), radius=10)


def zeros(*shape):
    return np.broadcast_to(0.0, shape)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: learning.learn_threshold(range(10**30), [0]), "10,000,000 numbers"),
        (lambda: learning.learn_threshold(zeros(5 * 10**6), [0]), "4,000,000 examples"),
        (lambda: learning.lasso(zeros(10**6, 10**6), [0], radius=1), "50,000,000 numbers"),
        (lambda: learning.Thresholds().growth(range(10**10)), "1,000,000 coordinates"),
        (lambda: learning.least_squares(zeros(2000, 2000), zeros(2000), radius=1), "at most"),
        (lambda: learning.learn_halfspace(zeros(2000, 2000), zeros(2000)), "at most"),
        (lambda: learning.learn_finite([1], [1], itertools.repeat(abs)), "1,000,000 hypotheses"),
        (lambda: learning.soft_svm([1e300, -1e300], [1, 0], radius=1e300), "range of floats"),
        (lambda: learning.least_squares([1e200], [1e200], radius=2), "range of floats"),
        (lambda: learning.gibbs_posterior([[1e308, 1e308]], rate=1), "range of floats"),
        (lambda: learning.learn_nearest_neighbor([0], [0]).predict([1e200]), "overflows"),
        (
            lambda: learning.Halfspaces(2).growth([(t, 10**600 // t) for t in range(1, 999)]),
            "too many",
        ),
    ],
)
def test_extreme_inputs_are_refused_with_their_limit(call, cause):
    with pytest.raises(BoundError, match=cause):
        call()


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_many_draws_show_progress(monkeypatch):
    real = tqdm.tqdm
    monkeypatch.setattr(tqdm, "tqdm", lambda **more: real(**more | {"delay": 0, "mininterval": 0}))
    monkeypatch.setattr(sys, "stderr", Terminal())
    learning.rademacher_complexity(np.eye(20), draws=300)
    assert "300/300" in sys.stderr.getvalue()
