"""A formula points the way it was typed."""

import math

import pytest
from mpmath import betainc, findroot, log, mpf, sqrt

import symbounds as sb

P = sb.Bound.parse
REGRET = r"R_T \le 2\sqrt{TK\log K}"
MISTAKES = r"M \le R^2/\gamma^2"


def head(solution):
    return repr(solution).splitlines()[0]


def is_just_above(value, exact):
    return 0 <= value - exact < abs(exact) * 1e-14


def test_a_regret_bound_limits_the_rounds_from_above():
    rounds = P(REGRET).solve("T", R_T=1000, K=10)
    assert repr(rounds) == "T <= 10857.3"
    assert is_just_above(mpf(25_000) / log(10), rounds.value)
    assert repr(P(REGRET + " if T whole").solve("T", R_T=1000, K=10)) == "T <= 10857"


def test_the_regret_itself_rounds_up():
    regret = P(REGRET).solve("R_T", T=10_000, K=10)
    assert repr(regret) == "R_T <= 959.706"
    assert is_just_above(regret.value, 2 * sqrt(10**5 * log(10)))


@pytest.mark.parametrize(
    ("text", "name", "sign"),
    [
        ("regret <= sqrt(T)", "regret", "<="),
        ("regret >= sqrt(T)", "regret", ">="),
        ("mistakes < sqrt(T)", "mistakes", "<="),
        (r"\mathrm{Reg}_T \geq \sqrt T", "Reg_T", ">="),
        (r"L_T \le \sqrt T", "L_T", "<="),
    ],
)
def test_what_is_plainly_a_quantity_makes_a_guarantee(text, name, sign):
    bound = P(text)
    assert repr(bound.solve(name, T=4)) == f"{name} {sign} 2"
    assert repr(bound.solve("T", {name: 3})) == f"T {sign} 9"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (r"f(x_T) - f(x^*) \le \frac{2\beta D^2}{T+2}", "f(x_T) - f(x^*)"),
        (r"\mathbb E[R_T] \le \frac{2\beta D^2}{T+2}", r"\mathbb E[R_T]"),
        (r"\|x_T - x^*\|^2 \le \frac{2\beta D^2}{T+2}", r"\|x_T - x^*\|^2"),
        ("f(x_T) - f(x^*) <= 2*beta*D^2/(T + 2)", "f(x_T) - f(x^*)"),
    ],
)
def test_a_left_side_is_the_quantity_and_prints_as_written(text, left):
    bound = P(text)
    quantity = bound.setting.quantity.parameter
    assert repr(bound.solve(quantity, beta=1, D=0.5, T=8)) == f"{left} <= 0.05"
    assert repr(bound.solve("T", {quantity: 0.01}, beta=1, D=0.5)) == "T >= 48"
    assert bound.latex().startswith(rf"{left} \le ")
    assert P(bound.latex()).condition == bound.condition


def test_a_left_side_stays_mathematics():
    with pytest.raises(sb.BoundError, match="input"):
        P(r"f(\input{x}) \le 1/T", reading="guarantee")


def test_a_lone_name_is_a_condition_with_a_note_and_a_guarantee_on_request():
    formulas = {"better": MISTAKES, "worse": MISTAKES.replace("R^2", "4R^2")}

    def ranked(**reading):
        bounds = (P(text, name=name, **reading) for name, text in formulas.items())
        return sb.compare(*bounds, solve="M", R=1, gamma=0.1)

    assert 'reading="guarantee"' in repr(ranked())
    assert ranked(reading="guarantee").best.name == "better"
    assert "reading" not in repr(ranked(reading="guarantee"))


def test_a_printed_relation_that_was_not_typed_has_a_note():
    text = "epsilon >= log((1 - u)/u)"
    assert 'reading="guarantee"' in P(text).solve("epsilon", u=0.03).notes[0]
    assert repr(P(text, reading="guarantee").solve("epsilon", u=0.03)) == "epsilon >= 3.47609"
    assert repr(P(text, reading="condition").solve("epsilon", u=0.03)) == "epsilon >= 3.4761"


@pytest.mark.parametrize(
    "text", ["N >= log(2/delta)/(2*epsilon^2)", "2*exp(-2*N*epsilon^2) <= delta"]
)
def test_the_usual_idioms_have_no_note(text):
    assert repr(P(text).solve("N", epsilon=0.05, delta=0.05)) == "N >= 738"


def test_a_lower_bound_on_the_risk():
    bound = P(r"R(h) \ge \frac{d-1}{32m}")
    assert bound.latex().startswith(r"R(h) \ge")
    assert repr(bound.solve("risk", d=9, m=10)) == "risk >= 0.025"
    assert head(bound.solve("m", d=9, risk=0.01)) == "N <= 25"
    assert is_just_above(mpf(1) / 12, bound.solve("risk", d=9, m=3).value)
    assert (bound.solve("risk", d=9, m=[3, 7]).value < [1 / 12, 1 / 28]).all()


def test_the_larger_lower_bound_ranks_first():
    weak, strong = (P(rf"R(h) \ge \frac{{d}}{{{c}m}}", name=f"by {c}") for c in (32, 8))
    assert sb.compare(weak, strong, solve="risk", d=9, N=10).best.name == "by 8"


@pytest.mark.parametrize(
    "text",
    [
        "risk >= train_loss - sqrt(log(1/delta)/(2*N))",
        "train_loss - risk <= sqrt(log(1/delta)/(2*N))",
    ],
)
def test_a_limit_below_the_training_loss_is_a_lower_bound(text):
    risk = P(text).solve("risk", N=100, train_loss=0.3, delta=0.05)
    assert repr(risk) == "risk >= 0.177612"
    assert is_just_above(mpf("0.3") - sqrt(log(20) / 200), risk.value)


def test_a_lower_inverse_is_shown_to_be_below_the_training_loss():
    bound = P("risk >= kl_inverse_lower(train_loss, log(1/delta)/N)")
    exact = findroot(lambda p: 0.3 * log(0.3 / p) + 0.7 * log(0.7 / (1 - p)) - log(20) / 100, 0.2)
    risk = bound.solve("risk", N=100, train_loss=0.3, delta=0.05)
    assert repr(risk) == "risk >= 0.197191" and risk.value == pytest.approx(float(exact))


def test_a_tail_that_runs_backwards_is_refused_or_solved_as_typed():
    text, given = "1 - binomial_cdf(errors - 1, N, risk) <= delta", {"N": 199, "errors": 2}
    with pytest.raises(sb.BoundError, match="reading="):
        P(text).solve("risk", given, delta=0.025)
    risk = P(text, reading="condition").solve("risk", given, delta=0.025)
    assert repr(risk) == "risk <= 0.00121945"
    assert betainc(2, 198, 0, risk.value, regularized=True) == pytest.approx(0.025)


def test_a_sample_complexity_is_not_read_as_a_ceiling_on_the_sample():
    with pytest.raises(sb.BoundError, match="reverse it"):
        P("N <= log(H/delta)/eps", like=sb.occam)


def test_a_claim_keeps_its_side_through_a_substitution():
    scaled = sb.chernoff.subs(train_loss="mae/321", risk="MAE/321")
    error = scaled.solve("MAE", N=221, mae=44.219, delta=0.05)
    q, p = 44.219 / 321, error.value / 321
    assert repr(error).startswith("MAE <= 64.45")
    divergence = q * math.log(q / p) + (1 - q) * math.log((1 - q) / (1 - p))
    assert divergence == pytest.approx(math.log(20) / 221)


def test_an_unknown_reading_is_refused():
    with pytest.raises(sb.BoundError, match='"guarantee" or "condition"'):
        P(MISTAKES, reading="upper")


@pytest.mark.parametrize(
    ("text", "unknown", "given", "answer"),
    [
        (r"\eta_t \le 1/(L\sqrt{t})", "L", {"t": 4, "eta_t": 0.1}, "L <= 5"),
        ("n_k >= 4*k", "k", {"n_k": 100}, "k <= 25"),
        (r"\sqrt T \ge R_T", "T", {"R_T": 10}, "T >= 100"),
    ],
)
def test_what_may_be_a_choice_stays_a_condition_with_a_note(text, unknown, given, answer):
    solution = P(text).solve(unknown, given)
    assert head(solution) == answer and "reading=" in solution.notes[0]


def test_a_large_absolute_gap_does_not_limit_the_risk():
    bound = P(r"|R(h) - \hat R(h)| \ge \sqrt{d/N}")
    assert repr(bound.solve("epsilon", N=100, d=4)) == "epsilon >= 0.2"
    with pytest.raises(sb.BoundError, match="no parameter"):
        bound.solve("risk", N=100, train_loss=0.3, d=4)


def test_a_union_does_not_strengthen_a_claim():
    with pytest.raises(sb.BoundError, match="claims more"):
        P(r"R_T \ge \sqrt{T\log(1/\delta)}").union(3)


@pytest.mark.parametrize(
    "text", ["R_T <= sqrt(T)", "R_T >= a*sqrt(T)", "f(x) - f(y) >= 1/T", "N >= a*epsilon"]
)
def test_a_bound_reads_back_like_itself(text):
    bound = P(text)
    again = P(bound.latex(), like=bound)
    assert P(str(again.condition), like=again).condition == again.condition == bound.condition
