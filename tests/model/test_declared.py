"""A bound in a declared setting gets all that an entry gets."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbounds as sb
from tests.tex import compile_document, needs_tex

P, Parameter = sb.Bound.parse, sb.Parameter
EXPERTS = sb.Setting.declare(
    Parameter("regret", "the regret against the best expert", domain="real", latex=r"\mathrm{Reg}"),
    sense="always",
    parameters=[
        Parameter("T", "the number of rounds", whole=True, role="size"),
        Parameter("K", "the number of experts", whole=True, domain="K >= 2", role="capacity"),
        Parameter("eta", "the learning rate"),
    ],
    assumptions=["Each loss lies between 0 and 1.", "100% of the {K} experts are in_play."],
)
BOOK = sb.Source(["Cesa-Bianchi, Nicolò", "Lugosi, Gábor"], "Prediction, Learning, and Games", 2006)
HEDGE = P("log(K)/eta + eta*T/8", like=EXPERTS, name="hedge", source=BOOK)


def of_a_mean(sense, side="upper"):
    return sb.Setting.declare(
        Parameter("error", "the error of the mean", domain="real"),
        sense=sense,
        side=side,
        parameters=[Parameter("m", "the number of draws", whole=True, role="size")],
    )


TAIL = P("sqrt(2*log(1/delta)/m)", like=of_a_mean("probability"), name="tail")
FLOOR = P("sqrt(2/(pi*m))/2", like=of_a_mean("expectation", "lower"), name="floor")


def test_solving():
    assert repr(HEDGE.solve("T", K=10, eta=0.1, regret=50)) == "T <= 2157"
    assert HEDGE.solve("K", T=1000, eta=0.1, regret=50).value == math.floor(math.exp(3.75))
    assert TAIL.solve("m", error=0.1, confidence="95%").value == math.ceil(200 * math.log(20))
    assert repr(FLOOR.solve("error", m=100)) == "error >= 0.0398942"
    assert FLOOR.solve("m", error=0.01).value == math.floor(1e4 / (2 * math.pi))


def test_domains_hold_for_numbers_and_arrays():
    regret = HEDGE.solve("regret", K=[1, 2], T=80, eta=0.1).value
    assert np.isnan(regret[0]) and regret[1] == pytest.approx(10 * math.log(2) + 1)
    with pytest.raises(sb.BoundError, match="at least 2"):
        HEDGE.solve("regret", K=1, T=80, eta=0.1)


def test_no_other_name_means_anything():
    bound = P("D*m/N + delta", like=EXPERTS)
    assert bound.solve("regret", D=0.5, m=1.5, N=0.25, delta=2).value == 5


def test_a_declaration_changes_no_other_formula():
    assert P("sqrt(T) <= K").solve("T", K=1.5).value == 2.25


def test_substitution_and_rate():
    tuned = HEDGE.subs(eta="sqrt(8*log(K)/T)").solve("regret")
    assert repr(tuned.simplify()) == "regret <= sqrt(T*log(K)/2)"
    assert repr(tuned.big_o()) == "O(sqrt(T*log(K)))"


def test_union():
    worst = TAIL.union(5).solve("error", m=100, delta=0.05).value
    assert worst == pytest.approx(math.sqrt(2 * math.log(100) / 100))


def test_comparison():
    other = P("sqrt(2*T*log(K))", like=EXPERTS, name="anytime")
    assert sb.compare(other, HEDGE, solve="regret", T=1000, K=10, eta=0.1).best.name == "hedge"
    assert sb.compare(other, HEDGE, solve="regret", T=10, K=10, eta=0.1).best.name == "anytime"


def test_the_theorem_is_in_its_own_words():
    theorem = " ".join(HEDGE.theorem().split())
    assert r"\mathrm{Reg} \le \frac{\log K}{\eta} + \frac{T \eta}{8}" in theorem
    assert r"100\% of the $K$ experts" in theorem and "$T$ is the number of rounds" in theorem
    assert "Cesa-Bianchi" in repr(HEDGE)
    assert r"\mathbb E" in FLOOR.latex() and r"\ge" in FLOOR.latex()


@needs_tex
def test_the_theorems_compile(tmp_path):
    bounds = (HEDGE, TAIL, TAIL.union("J"), FLOOR, P(r"f(x_T) - f(x^*) \le 1/T"))
    assert compile_document("\n".join(bound.theorem() for bound in bounds), tmp_path).exists()


@pytest.mark.parametrize("bound", [HEDGE, TAIL, FLOOR], ids=lambda bound: bound.name)
def test_it_reads_back_and_pickles(bound):
    for printed in (bound.latex(), str(bound.condition), bound.condition, bound.expr):
        assert P(printed, like=bound.setting).condition == bound.condition
    assert pickle.loads(pickle.dumps(bound)) == bound


def test_a_bound_that_holds_always_is_refuted_by_one_trial():
    def verdict(share):
        def runner(rng):
            return 36.0 if rng.random() < share else 1.0

        return sb.check(HEDGE, runner=runner, T=1000, K=10, eta=0.1, seed=0).status

    assert (verdict(0), verdict(0.002)) == ("consistent", "refuted")


def test_a_tail_bound_is_checked_by_its_failures():
    def runner(rng, m):
        return rng.normal() / math.sqrt(m)

    assert sb.check(TAIL, runner=runner, m=50, delta=0.05, seed=0).status == "consistent"
    too_small = P("sqrt(log(1/delta)/(4*m))", like=TAIL)
    assert sb.check(too_small, runner=runner, m=50, delta=0.05, seed=0).status == "refuted"


def test_a_lower_bound_is_checked_from_below():
    def verdict(scale):
        def runner(rng, m):
            return scale * abs(rng.normal()) / math.sqrt(m)

        return sb.check(FLOOR, runner=runner, m=50, seed=0, value_range=(0, 0.8)).status

    assert (verdict(1), verdict(0.25)) == ("consistent", "refuted")


def test_a_formula_on_the_other_side_is_refused():
    with pytest.raises(sb.BoundError, match='side="lower"'):
        P("regret >= sqrt(T)", like=EXPERTS)


def test_a_users_lemma_outranks_a_built_in_of_its_name():
    own = replace(sb.lemmas["chernoff"], name="markov")
    chain = sb.Derivation("P(gap > epsilon)")
    assert chain.step("<=", "exp(-lambda*epsilon)*E(exp(lambda*gap))", by=own).steps


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: sb.Setting("regret", "in expectation", ("text",)), "declare"),
        (lambda: sb.Setting.declare("regret", sense="always"), "Parameter"),
        (lambda: sb.Setting.declare(Parameter("r"), sense="often"), "sense="),
        (lambda: sb.Setting.declare(Parameter("log"), sense="always"), "function"),
        (
            lambda: sb.Setting.declare(Parameter("r"), sense="always", parameters=[Parameter("r")]),
            "twice",
        ),
        (lambda: Parameter("K", domain="K >= T"), "follows"),
        (lambda: Parameter("K", domain="(0, 1)", whole=True), "No value"),
        (lambda: Parameter("K", role="width"), "no role"),
        (lambda: Parameter("two words"), "no name"),
        (lambda: sb.Source(["A"], "B", "soon"), "year"),
    ],
)
def test_a_faulty_declaration_is_refused(make, cause):
    with pytest.raises(sb.BoundError, match=cause):
        make()


NAMES = ["N", "m", "n", "D", "H", "d", "k", "A", "T", "epsilon", "delta", "risk", "train_loss",
         "errors", "variance", "sigma", "gamma", "rad", "confidence", "log_H", "gap"]  # fmt: skip


def answers(quantity, size, count, scale, chance):
    setting = sb.Setting.declare(
        Parameter(quantity, domain="real"),
        sense="probability",
        parameters=[
            Parameter(size, whole=True, role="size"),
            Parameter(count, whole=True, domain=f"{count} >= 2", role="capacity"),
            Parameter(scale),
            Parameter(chance, role="failure chance"),
        ],
    )
    bound = P(f"{scale}*sqrt({size}*{count}*log({size}*{count}/{chance}))", like=setting)
    values = {quantity: 400, size: 1000, count: 7, scale: 0.5, chance: 0.05}
    found = []
    for each in (bound, bound.union(3), P(bound.latex(), like=setting)):
        for unknown in values:
            solution = each.solve(unknown, {n: v for n, v in values.items() if n != unknown})
            found.append((repr(solution).removeprefix(unknown), solution.value))
    grid = bound.solve(size, {quantity: 400, count: [1, 2, 7], scale: 0.5, chance: 0.05})
    return found, str(grid.value), bound.holds(values)


@pytest.fixture(scope="module")
def in_neutral_names():
    return answers("q", "u", "v", "w", "z")


def test_the_neutral_names_give_the_formulas_value(in_neutral_names):
    assert in_neutral_names[0][0][1] == pytest.approx(math.sqrt(7000 * math.log(140_000)) / 2)


@settings(max_examples=15, deadline=None)
@given(st.permutations(NAMES))
def test_renaming_the_parameters_changes_no_answer(in_neutral_names, names):
    assert answers(*names[:5]) == in_neutral_names


@pytest.mark.parametrize(
    "text", ["sqrt(T) >= regret", "regret - sqrt(T) <= 0", "regret/T <= 1/sqrt(T)"]
)
def test_a_guarantee_need_not_have_the_quantity_alone_on_the_left(text):
    assert repr(P(text, like=EXPERTS).solve("regret", T=100)) == "regret <= 10"


@pytest.mark.parametrize(
    "text", ["abs(regret) <= sqrt(T)", "regret^2 <= T", r"\sqrt T \le \mathrm{Reg}"]
)
def test_a_statement_on_the_true_quantity_is_not_taken_for_a_condition(text):
    with pytest.raises(sb.BoundError, match=r"regret <= \.\.\.|a lower bound"):
        P(text, like=EXPERTS)


def test_a_tail_is_a_condition():
    tail = P("exp(-m*error^2/2) <= delta", like=TAIL)
    assert repr(tail.solve("error", m=100, delta=0.05)) == "error <= 0.244775"


def test_a_whole_quantity_is_held_to_the_formula():
    counted = sb.Setting.declare(Parameter("mistakes", whole=True), sense="always")
    halving = P("log2(H)", like=counted)
    verdicts = [sb.check(halving, runner=lambda rng, m=m: m, H=9, seed=0).status for m in (3, 4)]
    assert verdicts == ["consistent", "refuted"]
