import json
import pickle
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

import symbounds as sb

BY_NAME = {erratum.name: erratum for erratum in sb.errata}

# Each counterexample's true and claimed values.
EXPECTED = {
    "massart_absolute": [(0.7071, 0.5887)],
    "contraction_absolute": [(0.159, 0)],
    "vc_rademacher_doubled": [(1.5, 1.183)],
    "sauer_few_points": [(8, 0.13)],
    "vc_few_points": [(0.82, 0.351)],
    "margin_without_one": [(2, 1), (4, 3)],
    "conjunction_count": [(28, 27)],
    "sgd_decaying_step": [(0.3995, 0.3536)],
    "sgd_any_start": [(0.176, 0.1414)],
    "neighbor_reaches_bayes": [(1 / 8, 0)],
    "smooth_unbounded_loss": [(np.exp(-0.5), 0)],
}


def test_errata_is_a_tuple_of_all_readings():
    assert isinstance(sb.errata, tuple)
    assert list(BY_NAME) == list(EXPECTED)


@pytest.mark.parametrize("name", EXPECTED)
def test_each_counterexample_computes_its_numbers(name):
    for found, expected in zip(BY_NAME[name].run(), EXPECTED[name], strict=True):
        assert found.violated
        assert (found.actual, found.claimed) == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize(
    ("name", "unknown", "given", "factor"),
    [
        ("massart_absolute", "epsilon", {"R": 1, "A": 2, "N": 2}, 1),
        ("vc_rademacher_doubled", "epsilon", {"d": 1, "N": 3}, 2),
        ("sauer_few_points", "growth", {"d": 10, "N": 3}, 1),
        ("margin_without_one", "d", {"D": 10, "R": "sqrt(3)", "gamma": 1}, 1),
        ("sgd_decaying_step", "epsilon", {"R": 1, "L": 1, "N": 16}, 1),
    ],
)
def test_the_true_form_survives_the_counterexample(name, unknown, given, factor):
    erratum = BY_NAME[name]
    assert erratum.run()[-1].actual <= factor * erratum.entry.solve(unknown, given).value


def test_the_true_vc_bound_refuses_the_counterexample():
    with pytest.raises(sb.BoundError, match="vc_two_sided"):
        BY_NAME["vc_few_points"].entry.solve("epsilon", d=100, N=18, delta=0.05)


def test_the_decaying_step_instance_meets_the_assumptions():
    data = json.loads(
        (files("symbounds.theories.convex_learning") / "decaying_step.json").read_text()
    )
    assert np.linalg.norm(data["slopes"], axis=1).max() <= 1
    assert np.linalg.norm(data["comparator"]) <= 1


@pytest.mark.parametrize("erratum", sb.errata, ids=BY_NAME)
def test_an_erratum_shows_pickles_and_is_in_the_manual(erratum):
    assert f"sb.{erratum.entry.name}:" in repr(erratum)
    assert "Counterexample" in erratum._repr_html_()
    assert pickle.loads(pickle.dumps(erratum)) == erratum
    page = (Path(__file__).parents[2] / "docs" / "errata.md").read_text(encoding="utf-8")
    row = next(line for line in page.splitlines() if f"| {sb.errata.index(erratum)} |" in line)
    assert f"`{erratum.entry.name}`" in row
    for found in erratum.run():
        assert f"{found.actual:.4g} > {found.claimed:.4g}" in row
        with pytest.raises(sb.BoundError, match="truth value"):
            bool(found)
