"""One model on a test set, functions of a sample, and PAC-Bayes posteriors."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from symbounds.learning.finite import tilt
from symbounds.model.setting import Sense
from symbounds.montecarlo.checked_bound import CheckedBound
from symbounds.montecarlo.experiment import Array, Experiment, Generator, Trials, runner
from symbounds.theories.common import draws
from symbounds.theories.common.instances import (
    FITS,
    best_coin,
    thresholds,
)
from symbounds.theories.finite_classes.runners import luckiest_survivor

_TEST_SET = "iid fixed_model unit_loss zero_one_loss"


def _shown(N: int, errors: Array) -> dict[str, Array]:
    variance = errors / N * (N - errors) / max(N - 1, 1)
    return {"train_loss": errors / N, "errors": errors, "sample_variance": variance}


def coin_losses(N: int, p: float, two_sided: bool, rng: Generator, trials: int) -> Trials:
    errors = rng.binomial(N, p, trials)
    gaps = p - errors / N
    return {"quantity": np.abs(gaps) if two_sided else gaps, **_shown(N, errors)}


def coin_gaps(N: int, p: float, rng: Generator, trials: int) -> Trials:
    return {"quantity": coin_losses(N, p, False, rng, trials)["quantity"]}


def _aimed_risks(claim: CheckedBound, N: int) -> list[float]:
    """Risks just above what the bound certifies after few errors, and after many."""
    shares = np.linspace(0, 0.5, 33)
    counts = np.floor(N * np.append(shares, claim.typical("train_loss", 0)).clip(0, 1))
    risks = (counts / N + claim.at(_shown(N, counts.astype(np.int64)))) * (1 + 1e-7)
    aims = [risks[np.argmin(np.abs(risks[:-1] - 0.5))], *([risks[-1]] if claim.varies else [])]
    return sorted({0.5 if risk >= 1 else float(risk) if risk > 0 else 0.5 / N for risk in aims})


@runner(
    "test_gap test_abs_gap",
    Sense.PROBABILITY,
    needs="fixed_model",
    meets=f"{_TEST_SET} sample_variance true_variance",
    reads="N",
    observes="train_loss errors sample_variance",
)
def fixed_model(claim: CheckedBound) -> Iterator[Experiment]:
    N = claim.count("N")
    variance = min((claim.real(value) for (value,) in claim.stated("true_variance")), default=1)
    if claim.fixed_total is not None and variance >= 0.25 and not claim.has("sample_variance"):
        # At this risk, the gap passes the claim just when the loss is at most the one fixed.
        p = min(max(claim.fixed_total, 0) * (1 + 1e-7), 1)
        yield Experiment(f"a model whose loss is a coin of mean {p:.4g}", partial(coin_gaps, N, p))
        return
    if variance < 0.25:
        # Near a risk of 1 the long tail lies on the side of the violations.
        risks = [min(0.5 + math.sqrt(0.25 - variance) + 1e-16, 1)]
    else:
        risks = _aimed_risks(claim, N)
    if claim.two_sided and claim.varies:
        # A claim that depends on the sample may treat few errors and many unalike.
        risks = sorted({*risks, *(1 - p for p in risks)})
    for p in risks:
        yield Experiment(
            f"a model whose loss is a coin of mean {p:.4g}",
            partial(coin_losses, N, p, claim.two_sided),
        )


def running_gap(sizes: Array, weights: Array, rng: Generator, trials: int) -> Trials:
    """Each size's gap is weighed by the claim at N over the claim at that size."""
    heads = rng.binomial(np.diff(sizes, prepend=0), 0.5, (trials, len(sizes))).cumsum(axis=1)
    return {"quantity": (np.abs(heads / sizes - 0.5) * weights).max(axis=1)}


@runner("anytime_gap", Sense.PROBABILITY, needs="fixed_tuning", meets=_TEST_SET, reads="N")
def watched_stream(claim: CheckedBound) -> Iterator[Experiment]:
    N = claim.count("N")
    horizon = min(1000 * N, 10**15)
    sizes = np.unique(np.append(np.geomspace(1, horizon, 400).round(), N)).astype(np.int64)
    weights = claim.size / claim.along("N", sizes).clip(1e-300)
    yield Experiment(
        f"a fair coin, watched at {len(sizes)} sample sizes from 1 to {horizon}",
        partial(running_gap, sizes, weights),
        len(sizes),
        pace=100,
    )


def scaled_heads(N: int, c: float, rng: Generator, trials: int) -> Trials:
    return {"quantity": c * (rng.binomial(N, 0.5, trials) - N / 2)}


@runner("deviation", Sense.PROBABILITY, needs="bounded_differences", meets="iid", reads="N c")
def sum_of_coins(claim: CheckedBound) -> Iterator[Experiment]:
    draw = partial(scaled_heads, claim.count("N"), claim.real("c"))
    yield Experiment("c times the number of heads in N tosses", draw)


def gibbs_gap(N: int, size: int, rate: float, rng: Generator, trials: int) -> Trials:
    """Hypotheses with equally many errors get equal weights, so only their numbers are drawn."""
    errors, log_chances = draws.binomial_table(N, 0.5, math.log(size))
    chances = np.exp(log_chances)
    prior = rng.multinomial(size, chances / chances.sum(), trials) / size
    weights, divergence = tilt(prior, rate * errors)
    train_loss = np.sum(weights * errors, axis=1) / N
    return {"quantity": 0.5 - train_loss, "train_loss": train_loss, "KL": divergence}


@runner(
    "gibbs_gap",
    Sense.PROBABILITY,
    needs="fixed_prior",
    meets="iid unit_loss fixed_rate",
    reads="N KL",
    observes="train_loss errors KL",
)
def posteriors(claim: CheckedBound) -> Iterator[Experiment]:
    N, log_size = claim.count("N"), claim.typical("KL", 5)
    if claim.knows("KL"):
        # Each hypothesis has the prior mass exp(-KL). What is left over goes to a useless one.
        whole = math.log(math.floor(math.exp(log_size))) if log_size < 30 else log_size
        yield Experiment(
            "all weight on the best of exp(KL) hypotheses whose losses are fair coins",
            partial(best_coin, N, 0.5, whole),
            draws.GROUPS,
            pace=5,
            table=2 * draws.reach(N, whole),
        )
    if claim.follows("KL"):
        size = math.ceil(math.exp(min(log_size + 2, 25)))
        yield Experiment(
            f"the Gibbs posterior on {size} hypotheses whose losses are fair coins",
            partial(gibbs_gap, N, size, math.sqrt(8 * math.log(size) / N)),
            6 * draws.reach(N, math.log(size)),
            pace=65,
        )


def _largest_error(signed: Experiment, rng: Generator, trials: int) -> Trials:
    return {"quantity": np.abs(signed.draw(rng, trials)["quantity"])}


@runner("cdf_error", Sense.PROBABILITY, needs="iid", reads="N")
def empirical_distribution(claim: CheckedBound) -> Iterator[Experiment]:
    signed = thresholds(claim.count("N"), two_sided=True)
    yield replace(signed, draw=partial(_largest_error, signed))


def empty_arcs(N: int, k: int, rng: Generator, trials: int) -> Trials:
    """On a circle, the rule errs on an arc of length aim/k after each of its k examples."""
    spacings = rng.standard_exponential((trials, N))
    total = spacings.sum(axis=1)
    spacings.partition(-k, axis=1)
    return {"quantity": k * spacings[:, -k] / total}


@runner("risk", Sense.PROBABILITY, needs="compression_scheme", meets=FITS, reads="N k")
def compression_scheme(claim: CheckedBound) -> Iterator[Experiment]:
    N = claim.count("N")
    k = min(claim.count("k"), N)
    if k:
        instance = "a rule that errs just after each of the k examples before the widest gaps"
        yield Experiment(instance, partial(empty_arcs, N, k), N, pace=15)
    else:
        instance = "one fixed hypothesis with risk just above the claim"
        yield Experiment(instance, partial(luckiest_survivor, N, 0.0))


def violation_chance(N: int, k: int, rng: Generator, trials: int) -> Trials:
    """Maximise the sum of x in the unit cube. Each constraint is x_j <= u for random j and u."""
    return {"quantity": draws.first_hits(rng, trials, N, k).mean(axis=1)}


@runner("violation", Sense.PROBABILITY, needs="convex_program", meets="iid", reads="N k")
def scenario_program(claim: CheckedBound) -> Iterator[Experiment]:
    N, k = claim.count("N"), max(claim.count("k"), 1)
    yield Experiment(
        "a linear program in which each constraint caps one of k variables at a uniform height",
        partial(violation_chance, N, k),
        draws.occupancy_cells(N, k),
    )
