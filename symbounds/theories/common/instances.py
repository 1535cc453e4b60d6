"""Instances that the runners of several theories share."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from symbounds.learning.line import best_gains
from symbounds.montecarlo.checked_bound import CheckedBound
from symbounds.montecarlo.experiment import Array, Experiment, Generator, Trials
from symbounds.theories.common import draws

#: Assumptions that come with a VC dimension that another bound supplied.
NAMED_CLASSES = frozenset({"halfspaces", "finite_class"})


def shatterable(claim: CheckedBound) -> int:
    """The most points that a class may shatter under each of the setting's assumptions."""
    limits = [claim.count(d) for (d,) in claim.stated("vc_class")]
    limits += [claim.count(D) + 1 for (D,) in claim.stated("halfspaces")]
    limits += [claim.bits(H) for (H,) in claim.stated("finite_class")]
    return min(limits)


def _repeat(value: float, rng: Generator, trials: int) -> Trials:
    return {"quantity": np.full(trials, float(value))}


def exactly(instance: str, value: float) -> Experiment:
    return Experiment(instance, partial(_repeat, value), exact=True)


FITS = "iid zero_one_loss consistent"


#: Past this many examples, cuts on the line lie on a grid. That only shrinks the class.
_SORTED, _GRID = 4096, 2048


_INTERVAL_GRID, _MOST_CHANGES = 512, 64


def gap(risk: float | Array, errors: Array, N: int) -> Trials:
    return {"quantity": risk - errors / N, "train_loss": errors / N, "errors": errors}


def wider(first: Trials, second: Trials) -> Trials:
    """In each trial, the hypothesis whose gap is larger in size."""
    wins = np.abs(first["quantity"]) >= np.abs(second["quantity"])
    return {name: np.where(wins, first[name], second[name]) for name in first}


def _opposite(N: int, original: Experiment, rng: Generator, trials: int) -> Trials:
    found = original.draw(rng, trials)
    opposite = {"quantity": -found["quantity"], "train_loss": 1 - found["train_loss"]}
    return {**found, **opposite} | ({"errors": N - found["errors"]} if "errors" in found else {})


def both_ways(claim: CheckedBound, experiments: Iterable[Experiment]) -> Iterator[Experiment]:
    """A two-sided claim that depends on the sample may treat a loss and 1 minus it unalike."""
    for each in experiments:
        yield each
        if claim.two_sided and claim.varies:
            draw = partial(_opposite, claim.count("N"), each)
            yield replace(each, instance=f"{each.instance}; every label is flipped", draw=draw)


def best_coin(N: int, p: float, log_size: float, rng: Generator, trials: int) -> Trials:
    return gap(p, draws.fewest_errors(rng, trials, N, p, log_size), N)


def threshold_gap(N: int, two_sided: bool, rng: Generator, trials: int) -> Trials:
    """Inputs are uniform, and the threshold t errs below t: its risk is t."""
    if N <= _SORTED:
        # These lie on a grid of step 2**-24, and sort twice as fast as doubles.
        places = rng.random((trials, N), np.float32)
        places.sort(axis=1)
        gaps = places - np.arange(N, dtype=np.float32) / N
        below, jump = np.broadcast_to(np.arange(N), gaps.shape), True
    else:
        below, jump = draws.occupancy(rng, trials, N, _GRID).cumsum(axis=1), False
        places = np.broadcast_to(np.arange(1, _GRID + 1) / _GRID, below.shape)
        gaps = places - below / N

    def at(cuts: Array) -> Trials:
        rows = np.arange(trials)
        return gap(places[rows, cuts].astype(np.float64), below[rows, cuts], N)

    found = at(gaps.argmax(axis=1))
    if not two_sided:
        return found
    # The gap is lowest just past an example, where the training loss has jumped.
    lowest = at(gaps.argmin(axis=1))
    if jump:
        lowest = gap(lowest["quantity"] + lowest["train_loss"] + 2**-24, lowest["errors"] + 1, N)
    return wider(found, lowest)


def thresholds(N: int, two_sided: bool) -> Experiment:
    return Experiment(
        "thresholds on uniform inputs",
        partial(threshold_gap, N, two_sided),
        2 * N if N <= _SORTED else draws.occupancy_cells(N, _GRID),
        pace=10 if N <= _SORTED else 35,
    )


def interval_gap(
    N: int, changes: int, rng: Generator, trials: int, *, two_sided: bool = False
) -> Trials:
    """Labels are fair coins, so each risk is 1/2 and ERM has the largest gap."""
    if N <= _SORTED // 2:
        sums = draws.signs(rng, N, trials)
    else:
        sums = draws.label_sums(rng, draws.occupancy(rng, trials, N, _INTERVAL_GRID)).T
    walk = np.zeros((len(sums) + 1, trials), np.int16 if N < 2**13 else np.int64)
    np.cumsum(sums, axis=0, out=walk[1:])

    def fewest_errors(walk: Array) -> Array:
        gain = deque(best_gains(walk, changes), maxlen=1).pop()[-1] + changes % 2 * walk[-1]
        return np.asarray((N + walk[-1]) // 2 - gain)

    best = gap(0.5, fewest_errors(walk), N)
    # The member with the most errors is the best one for the opposite labels.
    return wider(best, gap(0.5, N - fewest_errors(-walk), N)) if two_sided else best


def majority_gap(N: int, points: int, rng: Generator, trials: int) -> Trials:
    """Labels are fair coins on shattered points. ERM takes the majority at each."""
    sums = draws.label_sums(rng, draws.occupancy(rng, trials, N, points))
    return gap(0.5, (N - np.abs(sums).sum(axis=1)) // 2, N)


def noise_fitter(claim: CheckedBound) -> Experiment:
    """ERM on pure noise, in a class of the VC dimension that the setting allows."""
    N, d = claim.count("N"), shatterable(claim)
    if d > _MOST_CHANGES or claim.keys & NAMED_CLASSES:
        return shattered(N, d)
    return Experiment(
        f"ERM over unions of intervals with at most {d} ends; the labels are fair coins",
        partial(interval_gap, N, d, two_sided=claim.two_sided),
        min(N, _SORTED // 2),
        passes=d * (1 + claim.two_sided),
        pace=5 if N <= _SORTED // 2 else 2 + 60 // d,
    )


def shattered(N: int, points: int) -> Experiment:
    return Experiment(
        f"ERM on {points} shattered points; the labels are fair coins",
        partial(majority_gap, N, points),
        draws.occupancy_cells(N, points),
        passes=2,
    )


def unseen_mass(N: int, points: int, missed: int, rng: Generator, trials: int) -> Trials:
    """Each rare point has mass aim/missed. The learner errs on those that it never saw."""
    hits = draws.first_hits(rng, trials, N, points)
    return {"quantity": np.partition(hits, -missed, axis=1)[:, -missed] * (missed / points)}


def hardest_aim(claim: CheckedBound, instance: str, points: object, missed: object) -> Experiment:
    """Of these choices, the one with about the largest (1 - delta)-quantile."""
    from scipy.special import betaincinv

    N, (rare, enough) = (
        claim.count("N"),
        np.broadcast_arrays(np.asarray(points), np.asarray(missed)),
    )
    unseen = betaincinv(enough, rare - enough + 1, max(claim.delta or 0, 1e-12))
    best = np.argmax(enough * np.minimum(-np.expm1(np.log(unseen) / N), 1 / rare))
    count, k = int(rare[best]), int(enough[best])
    return Experiment(
        instance.format(points=count, missed=k),
        partial(unseen_mass, N, count, k),
        draws.occupancy_cells(N, count),
    )


def aims_up_to(most: int) -> list[int]:
    return sorted({round(most ** (step / 200)) for step in range(201)})
