"""Arrays keep their meaning."""

import math

import numpy as np
import pandas as pd
import pytest

import symbounds as sb

P = sb.Bound.parse


def test_labelled_arrays_are_not_paired_against_their_labels():
    sizes, errors = pd.Series({"a": 1000, "b": 100}), pd.Series({"b": 1, "a": 90})
    for ask in (lambda **v: sb.binomial_tail.solve("risk", **v), sb.binomial_tail.holds):
        with pytest.raises(sb.BoundError, match="labels"):
            ask(N=sizes, errors=errors, delta=0.05)
    risk = sb.binomial_tail.solve("risk", N=sizes, errors=errors.reindex_like(sizes), delta=0.05)
    assert risk.value == pytest.approx([0.106299, 0.0465599], rel=1e-5)


def test_a_series_is_held_against_the_columns_of_a_frame():
    frame = pd.DataFrame({"a": [100, 400], "b": [900, 1600]})
    with pytest.raises(sb.BoundError, match="labels"):
        P("c/sqrt(N)").solve("epsilon", N=frame, c=pd.Series({"b": 3, "a": 1}))
    epsilon = P("c/sqrt(N)").solve("epsilon", N=frame, c=pd.Series({"a": 1, "b": 3})).value
    assert epsilon == pytest.approx(np.array([[0.1, 0.1], [0.05, 0.075]]))


@pytest.mark.parametrize(
    "entries", [np.array([1e-3, -1], np.float32), np.array(["0.1%", None], object), [1e-3, 7]]
)
def test_a_masked_value_gives_nan(entries):
    solution = sb.hoeffding.solve("N", delta=0.05, epsilon=np.ma.array(entries, mask=[0, 1]))
    assert solution.value[0] == 1497867 and np.isnan(solution.value[1])
    assert solution.notes == ("1 of 2 answers is NaN, 1 for a value that is masked or not finite.",)


def test_a_masked_array_keeps_long_integers():
    sizes = np.ma.array([2**53 + 1, 2**53 + 1], mask=[0, 1])
    assert P("N >= H").holds(N=sizes, H=2**53 + 1).tolist() == [True, False]


def test_nan_has_a_note_on_how_many_and_why():
    [note] = sb.hoeffding_bentkus.solve("delta", N=899, errors=[10, 100, 200], risk=0.05).notes
    assert note.startswith("2 of 3 answers are NaN. At [1]:") and "risk >= errors/N" in note
    assert "strictly between" in sb.hoeffding.solve("N", epsilon=0.1, delta=[0.1, 2]).notes[0]
    assert sb.hoeffding.solve("N", epsilon=0.1, delta=[0.1, 0.2]).notes == ()


def test_a_long_answer_on_a_sawtooth_holds():
    bound, given = P("1/sqrt(N) + ceil(q*N)/N - q"), {"q": 0.007, "epsilon": 1e-9}
    [size] = bound.solve("N", q=[0.007], epsilon=1e-9).value
    assert size > 2**53 and bound.holds(given, N=size) and bound.holds(given, N=int(size))


def test_an_underflow_inside_a_function_is_not_missed():
    [risk] = sb.chernoff.solve("risk", N=10**205, train_loss=[1e-180], delta=0.5).value
    assert risk >= 1e-180 + math.sqrt(2e-180) * math.sqrt(math.log(2) / 1e205)


@pytest.mark.parametrize(
    "huge", [range(10**12), [range(10**5)] * 10**5, np.broadcast_to(1, 10**12)], ids=type
)
def test_too_many_entries_are_refused_before_they_are_made(huge):
    with pytest.raises(sb.BoundError, match="entries"):
        sb.vc.solve("N", d=huge, epsilon=0.1, delta=0.05)


def test_numpys_print_options_change_no_value():
    value = np.float64(0.1234567890123456)
    with np.printoptions(legacy="1.13"):
        assert P("2*x").solve("epsilon", x=value).value == 0.2469135780246912
        [short] = P("2*x").solve("epsilon", x=np.array([0.12345678], np.float32)).value
    assert short == pytest.approx(0.24691356, rel=1e-9)


def test_an_edge_that_holds_only_in_a_window_has_a_note():
    bound = P("(log(delta) + 5)^2 <= c")
    assert "fails again" in bound.solve("delta", c=[1, 4]).notes[0]


def test_the_parts_of_a_list_or_a_frame_keep_their_masks_and_digits():
    rows = [np.ma.array([10, 20], mask=mask) for mask in ([0, 1], [1, 0])]
    assert np.isnan(sb.hoeffding.solve("epsilon", N=rows, delta=0.05).value).tolist() == [
        [False, True],
        [True, False],
    ]
    short = np.float32(1e-3)
    for mixed in ([short, 0.1], pd.DataFrame({"a": [short], "b": [0.1]})):
        sizes = sb.hoeffding.solve("N", epsilon=mixed, delta=0.05).value
        assert sizes.ravel().tolist() == [1497867, 150]
