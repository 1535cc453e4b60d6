"""Separate labelled points. Floats propose, and exact arithmetic decides.

Write each example as a vector, negated if its label is negative. Either some weights have a
positive product with every vector, or 0 is a convex combination of the vectors. The point of their
hull that is nearest to 0 tells which, and Lawson and Hanson's nonnegative least squares finds it.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat
from numpy.typing import ArrayLike, NDArray

from symbounds.budget import Exhausted, allowance, spend
from symbounds.errors import BoundError
from symbounds.learning.inputs import Bools, Coding, Floats, as_labels, as_points, in_coding

#: The most examples times features times the lesser of the two.
_MOST_SIZE = 2 * 10**9
#: The exact work of one call, in the budget's units.
_MOST_WORK = 200_000
_MOST_ROUNDS = 50


@dataclass(frozen=True, eq=False)
class Halfspace:
    """Positive where ``X @ weights + bias > 0``."""

    weights: Floats
    bias: float
    coding: Coding = (0, 1)

    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        scores = as_points(X, len(self.weights)) @ self.weights + self.bias
        return in_coding(scores > 0, self.coding)


def _integers(rows: Floats, scales: NDArray[Any]) -> tuple[NDArray[Any], int]:
    """Each column over 2**scale and all times one power of two, exactly; and their bits."""
    spend(rows.size // 20)
    fractions, powers = np.frexp(rows)
    digits = (fractions * 2.0**53).astype(np.int64)
    # Without their trailing zeros, small whole numbers stay short.
    zeros = np.maximum(np.frexp(digits & -digits)[1] - 1, 0)
    powers = powers + zeros - 53 - scales
    least = int(powers[digits != 0].min(initial=0))
    shifts = np.where(digits != 0, powers - least, 0)
    spend(int(shifts.sum()) // 2000)
    return (digits >> zeros).astype(object) << shifts.astype(object), 1 - least


def _separates(vectors: Floats, weights: Floats, may_touch: Bools) -> bool:
    """In exact arithmetic. Floats settle each product that is larger than its rounding error."""
    scores = vectors @ weights
    errors = (np.abs(vectors) @ np.abs(weights)) * (len(weights) * 2.0**-51) + 2.0**-1000
    if not np.isfinite(errors).all() or np.any(scores < -errors):
        return False
    for row in np.flatnonzero(scores <= errors):
        spend(len(weights))
        score = sum(Fraction(x) * Fraction(w) for x, w in zip(vectors[row], weights, strict=True))
        if score < 0 or (score == 0 and not may_touch[row]):
            return False
    return True


def _guess(vectors: Floats, has_bias: bool) -> tuple[Floats, list[int]]:
    """Weights by floats, and the examples on which they rest."""
    from scipy.optimize import nnls

    centre = np.zeros(vectors.shape[1])
    if has_bias:
        centre[:-1] = np.median(vectors[:, :-1] * vectors[:, -1:], axis=0)
    rows = vectors - vectors[:, -1:] * centre
    scale = np.abs(rows).max(axis=0)
    scale[scale == 0] = 1
    rows /= scale
    rows /= np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-300)
    weights, support = np.zeros(len(scale)), np.zeros(0, int)
    target, batch = np.append(weights, 1), len(scale) + 300
    chosen, work = support, 0
    # Few examples matter, so each round adds the worst ones. Short rounds also hear Ctrl-C.
    with suppress(RuntimeError, ValueError, np.linalg.LinAlgError):
        for _ in range(_MOST_ROUNDS):
            scores = rows @ weights
            # The support has scores of 1, unless the chosen examples cannot be separated.
            if scores.min() > 1e-3 or np.any(scores[support] < 0.5):
                break
            worst = np.argpartition(scores, min(batch, len(rows)) - 1)[:batch]
            closest = chosen[np.argsort(scores[chosen])[: batch + len(scale) // 2]]
            chosen = np.union1d(closest, worst[scores[worst] < 1])
            work += len(chosen) * len(scale) * min(len(chosen), len(scale))
            if work > 1.5 * _MOST_SIZE and len(support):
                break
            shares, _ = nnls(np.vstack([rows[chosen].T, np.ones(len(chosen))]), target)
            support = chosen[shares > 0]
            weights = np.linalg.lstsq(rows[support], np.ones(len(support)), rcond=None)[0]
    weights = weights / scale
    weights[-1] -= centre @ weights
    return weights, support.tolist()


def _nearest(vectors: Floats, scales: NDArray[Any], support: list[int]) -> list[int] | None:
    """The direction of the hull's nearest point, exactly. None proves that the hull holds 0."""
    width = vectors.shape[1]

    def settle(rows: NDArray[Any], bits: int, shares: dict[int, fmpq]) -> dict[int, fmpq]:
        """Move to the best combination of these rows, dropping each whose share reaches 0."""
        while True:
            size = len(shares)
            spend(20 + size**2 * (width + size * (2 + bits // 16) ** 2) * (1 + bits // 200) // 3000)
            spend((size * bits) ** 2 * size // 10**7)
            chosen = fmpz_mat(rows[list(shares)].tolist())
            gram = chosen * chosen.transpose() + fmpz_mat(size, size, [1] * size**2)
            best = dict(
                zip(shares, gram.solve(fmpz_mat(size, 1, [1] * size)).entries(), strict=True)
            )
            steps = [old / (old - best[row]) for row, old in shares.items() if best[row] < 0]
            step = min(steps, default=1)
            moved = {row: old + step * (best[row] - old) for row, old in shares.items()}
            shares = {row: share for row, share in moved.items() if share > 0}
            if not steps:
                return shares

    def point(rows: NDArray[Any], shares: dict[int, fmpq]) -> tuple[fmpz_mat, Any]:
        """The combination, and the product with it that every row has at the optimum."""
        whole, scale = fmpq_mat(1, len(shares), list(shares.values())).numer_denom()
        return whole * fmpz_mat(rows[list(shares)].tolist()), scale - sum(whole.entries())

    shares = {0: fmpq(1)}
    # The floats' examples are often the proof already. They may be dependent, though.
    with suppress(ZeroDivisionError):
        if support:
            rows, bits = _integers(vectors[support], scales)
            found = settle(rows, bits, dict.fromkeys(range(len(support)), fmpq(1)))
            if not any(point(rows, found)[0].entries()):
                return None
            shares = {support[row]: share for row, share in found.items()}
    rows, bits = _integers(vectors, scales)
    matrix = fmpz_mat(rows.T.tolist())
    while True:
        shares = settle(rows, bits, shares)
        direction, level = point(rows, shares)
        if not any(direction.entries()):
            return None
        spend(len(rows) // 10 + rows.size * (len(shares) * bits + 500) * (bits + 64) // 10**7)
        scores = (direction * matrix).entries()
        worst = min(range(len(scores)), key=scores.__getitem__)
        if scores[worst] >= level:
            return [int(entry) for entry in direction.entries()]
        shares[worst] = fmpq(0)


def _proposals(vectors: Floats, has_bias: bool) -> Iterator[Floats]:
    weights, support = _guess(vectors, has_bias)
    yield weights
    scales = np.frexp(np.abs(vectors).max(axis=0))[1]
    direction = _nearest(vectors, scales, support)
    if direction is None:
        raise BoundError("No halfspace separates these examples; soft_svm allows errors.")
    exact = [
        entry * Fraction(2) ** -int(scale) for entry, scale in zip(direction, scales, strict=True)
    ]
    # The weights may span most of the range of floats, so they are centred in it.
    sizes = [w.numerator.bit_length() - w.denominator.bit_length() for w in exact if w]
    unit = Fraction(2) ** max((max(sizes) + min(sizes)) // 2, max(sizes) - 500)
    weights = np.array([float(w / unit) for w in exact])
    yield weights
    # Rounding may close a narrow gap. Then the boundary goes on the last negative example.
    negative = -vectors[vectors[:, -1] < 0, :-1]
    if has_bias and len(negative):
        for slope in (weights[:-1], weights[:-1] / np.abs(weights[:-1]).max()):
            yield np.append(slope, -(negative @ slope).max())


def _separate(points: Floats, positive: Bools, has_bias: bool) -> tuple[Floats, float]:
    # Without a bias the origin always gets the negative label.
    kept = positive | points.any(axis=1) | has_bias
    if not kept.any():
        return np.zeros(points.shape[1]), 0.0
    vectors = np.column_stack([points, np.ones(len(points))]) if has_bias else points
    vectors = (vectors * np.where(positive, 1.0, -1.0)[:, None])[kept]
    for found in _proposals(vectors, has_bias):
        weights, bias = (found[:-1], float(found[-1])) if has_bias else (found, 0.0)
        predicts_right = np.array_equal(points @ weights + bias > 0, positive)
        if predicts_right and _separates(vectors, found, ~positive[kept] & has_bias):
            return weights, bias
    raise BoundError(
        "A halfspace separates these examples, but so narrowly that its weights fail once rounded "
        "to floats; centre and rescale the features, or use soft_svm."
    )


def learn_halfspace(X: ArrayLike, y: ArrayLike, *, through_origin: bool = False) -> Halfspace:
    """A halfspace with no training error.

    >>> learn_halfspace([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]).predict([[2, 2], [-1, 0]])
    array([1, 0])

    Args:
        X: One row an example.
        y: One label an example: 0 and 1, -1 and +1, or booleans.
        through_origin: Whether the bias is 0.

    Returns:
        A halfspace with ``weights``, ``bias`` and ``predict``.

    Raises:
        BoundError: If it is proved that none separates the examples, if floats cannot hold the
            one found, or if the work passes its limit. The message says which.
    """
    points = as_points(X)
    positive, coding = as_labels(y, len(points))
    if points.size * max(min(points.shape), 200) > _MOST_SIZE:
        raise BoundError(
            "Examples times features times the lesser of the two (at least 200) may be "
            f"{_MOST_SIZE:,} at most; give fewer, or use soft_svm."
        )
    try:
        # An overflow spoils only a proposal, which then fails its verification.
        with allowance(_MOST_WORK), np.errstate(all="ignore"):
            return Halfspace(*_separate(points, positive, not through_origin), coding)
    except Exhausted:
        raise BoundError(
            "Floats found no separating halfspace, and the exact search for one passed its limit "
            "of work; give fewer features or examples, or use soft_svm, which allows errors."
        ) from None
