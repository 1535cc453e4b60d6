import math
import pickle

import mpmath
import pytest
import sympy

import symbounds as sb
from symbounds.symbols import D, N, d
from tests import oracle


def test_subs_is_simultaneous_and_reaches_the_requirements():
    swapped = sb.vc.subs(N=d, d=N)
    assert swapped.requires == (sympy.Ge(2 * d, N, evaluate=False),)
    assert swapped.solve("d", N=10, epsilon=0.05, delta=0.05) == 41886
    with pytest.raises(sb.BoundError, match=r"2\*N >= d"):
        sb.vc.subs(N=4, d=10)


def test_a_power_is_never_worked_out():
    bound = sb.occam.subs(H="3**D")
    assert bound.parameters[1] == D and "H = 3**D" in repr(bound)
    expected = math.ceil((10**9 * math.log(3) + math.log(20)) / 0.05)
    assert bound.subs(D=10**9).solve("N", epsilon=0.05, delta=0.05) == expected
    assert sb.occam.solve("N", H="3**D", D=10**9, epsilon=0.05, delta=0.05) == expected


def test_a_new_name_keeps_the_domain():
    renamed = sb.hoeffding.subs(N="M", delta="alpha")
    assert renamed.solve("M", epsilon=0.01, alpha=0.05).value == 14979
    with pytest.raises(sb.BoundError, match="between 0 and 1"):
        renamed.solve("M", epsilon=0.01, alpha=2)
    with pytest.raises(sb.BoundError, match="requires"):
        sb.hoeffding.subs(delta="10*delta").solve("N", epsilon=0.1, delta=0.2)


def test_a_fraction_of_a_count_rounds_to_the_safe_side():
    assert sb.hoeffding.subs(N="N/5").solve("N", epsilon=0.1, delta=0.05) == 5 * 150
    risk = sb.binomial_tail.subs(errors="0.015*N").solve("risk", N=100, delta=0.05).value
    assert oracle.is_edge("binomial_tail", "risk", risk, True, N=100, errors=2, delta=0.05)


@pytest.mark.parametrize("name", ["hoeffding", "chernoff", "binomial_tail"])
@pytest.mark.parametrize("unknown", ["risk", "epsilon"])
def test_subs_then_solve_is_solve(name, unknown):
    bound, values = sb.bounds[name], {"N": 100, "train_loss": 0.105, "confidence": 0.9}
    for key, value in values.items():
        rest = {other: values[other] for other in values if other != key}
        assert bound.subs({key: value}).solve(unknown, rest) == bound.solve(unknown, values).value


def test_union_shares_delta():
    worst = sb.hoeffding.union(100)
    assert worst.solve("N", epsilon=0.01, delta=0.05) == math.ceil(math.log(2000) / 2e-4)
    most = sb.hoeffding.union("K").solve("K", N=1000, epsilon=0.1, delta=0.05)
    assert most == math.floor(0.05 * math.exp(20))
    for call in (lambda: sb.sgd.union(3), lambda: worst.union(0), lambda: worst.union(2.5)):
        with pytest.raises(sb.BoundError):
            call()


def test_bounds_nest_with_their_fine_print():
    bound = sb.rademacher.subs(rad=sb.contraction.subs(rad=sb.linear_l2))
    gap = bound.solve("epsilon", N=400, L=2, B=3, R=0.5, delta=0.05)
    assert gap == pytest.approx(0.3 + math.sqrt(math.log(20) / 800), rel=1e-14)
    assert sb.linear_l2.setting.keys | sb.contraction.setting.keys <= bound.setting.keys
    assert pickle.loads(pickle.dumps(bound)) == bound
    assert sb.vc.subs(d=sb.halfspace_vc).solve("N", D=9, epsilon=0.05, delta=0.05) == 41886
    with pytest.raises(sb.BoundError, match="N >= d"):
        sb.rademacher.subs(rad=sb.vc_rademacher).solve("epsilon", N=5, d=6, delta=0.05)


def test_delta_is_split_among_the_probabilistic_parts():
    bound = sb.pac_bayes_kl.subs(train_loss=sb.chernoff.subs(N="M"))
    risk = bound.solve("risk", N=1000, M=5000, KL=5, train_loss=0.1, delta=0.05).value
    with mpmath.workdps(30):
        gibbs = oracle.kl_inverse(mpmath.mpf("0.1"), mpmath.log(40) / 5000)
        exact = oracle.kl_inverse(gibbs, (5 + mpmath.log(80 * mpmath.sqrt(1000))) / 1000)
        assert 0 <= risk - exact < 1e-15
    between = bound.solve("risk", N=1000, M=[5000.9], KL=5, train_loss=0.1, delta=0.05)
    assert between.value[0] == pytest.approx(risk, rel=1e-9)


@pytest.mark.parametrize(
    ("outer", "name", "inner"),
    [
        ("rademacher", "rad", "linear_l2"),
        ("glivenko_cantelli", "rad_abs", "massart"),
        ("symmetrization", "rad_abs", "vc_rademacher"),
        ("vc", "d", "margin_vc"),
        ("vc", "N", "halfspace_vc"),
        ("pac_bayes_kl", "train_loss", "no_free_lunch"),
        ("pac_bayes_kl", "train_loss", "binomial_tail"),
    ],
)
def test_a_bound_on_the_wrong_quantity_is_refused(outer, name, inner):
    with pytest.raises(sb.BoundError, match=name):
        sb.bounds[outer].subs({name: sb.bounds[inner]})


def test_the_outer_bound_must_grow_with_the_parameter():
    with pytest.raises(sb.BoundError, match="not shown to grow"):
        sb.Bound.parse("1/(d*N)", like=sb.vc).subs(d=sb.halfspace_vc)
    with pytest.raises(sb.BoundError, match="already fixed"):
        sb.pac_bayes_kl.subs(train_loss=sb.chernoff.subs(delta=0.01))


def test_a_value_beside_a_bound_must_not_miss_it():
    with pytest.raises(sb.BoundError, match="N would change"):
        sb.rademacher.subs(rad=sb.vc_rademacher.subs(N="2*N"), N=100)
    with pytest.raises(sb.BoundError, match="K would change"):
        sb.pac_bayes_kl.union("K").subs(train_loss=sb.hoeffding.subs(N="M"), K=10)
    assert sb.vc.subs(d=sb.halfspace_vc, N=100, delta=0.05).parameters[0] == D


def test_a_floor_near_a_whole_number_is_exact():
    for count, expected in ((8, 3), (2**700 - 1, 699), (2**700, 700), (2**700 + 1, 700)):
        assert sb.finite_vc.subs(H=count).expr == expected
