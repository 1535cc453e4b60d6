"""Estimate the Rademacher complexity on a sample, with an interval that holds at any size."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike

from symbounds.errors import BoundError
from symbounds.learning.capacity.points import Array, whole
from symbounds.learning.inputs import as_array, as_positive
from symbounds.notation.write.numbers import rounded
from symbounds.progress import progress

#: The most multiplications in one estimate: about a minute's work.
MAX_WORK = 2 * 10**12
_BATCH_ENTRIES = 2**19
_MOST_BATCH_ENTRIES = 2**25


@dataclass(frozen=True, repr=False)
class Estimate:
    """The complexity lies in ``interval``, but for a chance ``delta`` over the random signs."""

    name: str
    value: float
    interval: tuple[float, float]
    delta: float
    draws: int
    seed: int
    #: Every vector of signs was tried, so the interval only covers rounding.
    exact: bool

    @property
    def upper(self) -> float:
        """The end of the interval that is safe to put into a bound."""
        return self.interval[1]

    def __bool__(self) -> NoReturn:
        raise BoundError("An estimate has no truth value; read its .value or .interval.")

    def __repr__(self) -> str:
        if self.exact:
            return f"{self.name} = {self.value:.6g}, over all {self.draws} vectors of signs"
        low, high = rounded(self.interval[0], False, 4), rounded(self.interval[1], True, 4)
        return (
            f"{self.name} = {self.value:.4g}, in [{low}, {high}] with probability "
            f"1 - {self.delta:g} ({self.draws} draws, seed {self.seed})"
        )


def rademacher_complexity(
    losses: ArrayLike,
    *,
    absolute: bool = False,
    draws: int = 10_000,
    delta: float = 0.05,
    seed: int = 0,
) -> Estimate:
    """``rad`` of a table with one hypothesis a row and one example a column, or ``rad_abs``.

    >>> rademacher_complexity([[1, 1], [1, -1]])
    rad = 0.5, over all 4 vectors of signs

    Args:
        losses: The table.
        absolute: Whether the absolute value stands inside the supremum.
        draws: The vectors of signs to try. If that covers them all, the value is exact.
        delta: The chance that the interval misses.
        seed: For the signs.

    Returns:
        An estimate with ``value``, ``interval`` and ``upper``.

    Raises:
        BoundError: If the table is not finite, or the draws are too much work.
    """
    table, scale = _normalised(losses, "losses")
    if absolute:
        sizes = np.abs(table).max(axis=0)
        return _estimate("rad_abs", table, sizes, _largest_size, scale, draws, delta, seed)
    # A shift of all rows alike leaves rad as it is, and narrows the interval.
    table = table - table[0]
    table -= (table.max(axis=0) + table.min(axis=0)) / 2
    return _estimate("rad", table, table.max(axis=0), _half_range, scale, draws, delta, seed)


def linear_rademacher(
    X: ArrayLike,
    *,
    B: float,
    norm: str | int = "l2",
    draws: int = 10_000,
    delta: float = 0.05,
    seed: int = 0,
) -> Estimate:
    """``rad`` of the predictors ``w @ x`` on the rows of X, for w of ``norm`` at most B.

    The norm is "l2" or "l1". The class is symmetric, so this is also its ``rad_abs``.

    >>> linear_rademacher(np.eye(4), B=3)
    rad = 1.5, over all 16 vectors of signs

    Args:
        X: One row an example.
        B: The limit on the weights.
        norm: Their norm.
        draws: The vectors of signs to try. If that covers them all, the value is exact.
        delta: The chance that the interval misses.
        seed: For the signs.

    Returns:
        An estimate with ``value``, ``interval`` and ``upper``.

    Raises:
        BoundError: If X is not finite, or the draws are too much work.
    """
    table, scale = _normalised(X, "X")
    scale *= as_positive("B", B)
    order = str(norm).lower().lstrip("lℓ")
    if order == "2":
        sizes, dual = _length(table.T), _length
    elif order == "1":
        sizes, dual = _largest_size(table.T), _largest_size
    else:
        raise BoundError(f'The norm of the weights must be "l2" or "l1"; got {norm!r}.')
    return _estimate("rad", table.T, sizes, dual, scale, draws, delta, seed)


def _largest_size(sums: Array) -> Array:
    return np.asarray(np.maximum(sums.max(axis=0), -sums.min(axis=0)))


def _half_range(sums: Array) -> Array:
    """The mean of the suprema at sigma and at -sigma, which are equally likely."""
    return np.asarray((sums.max(axis=0) - sums.min(axis=0)) / 2)


def _length(sums: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", sums, sums)))


def _normalised(values: ArrayLike, name: str) -> tuple[Array, float]:
    """The table over a power of two near its largest entry, so that no scale overflows."""
    table = as_array(name, values, (2,))
    scale = 2.0 ** (math.frexp(max(table.max(), -table.min()))[1] - 1)
    return table / scale, scale


def _estimate(
    name: str,
    table: Array,
    sizes: Array,
    supremum: Callable[[Array], Array],
    scale: float,
    draws: int,
    delta: float,
    seed: int,
) -> Estimate:
    """The mean of ``supremum(table @ sigma)/N``, which sign i moves by at most 2*sizes[i]/N."""
    rows, N = table.shape
    draws, seed = whole("draws", draws), whole("seed", seed, 0, 2**128)
    if (delta := as_positive("delta", delta)) >= 1:
        raise BoundError(f"delta is {delta:g}; give a failure probability below 1.")
    exact = draws.bit_length() > N
    draws = 2**N if exact else draws
    if draws * (N + 50) * (rows + 50) > MAX_WORK:
        most = MAX_WORK // ((N + 50) * (rows + 50))
        raise BoundError(f"{draws} draws on this table are too much work; give draws <= {most}.")
    # McDiarmid's inequality, on all the signs of all the draws.
    spread = math.sqrt(2 * float(sizes @ sizes) * (math.log(2) - math.log(delta)) / draws) / N
    spread = 0.0 if exact else spread
    # The worst that rounding does, in units of the last place. Short floats are twice as fast.
    places = (N + rows + 64) * float(sizes.mean())
    short = places * 2.0**-24 < spread / 10 and sizes.max() > 2.0**-20
    spread += places * 2.0 ** (-24 if short else -52)
    table = np.ascontiguousarray(table, np.float32 if short else np.float64)
    batch = max(64, _BATCH_ENTRIES // max(rows, N))
    batch = max(1, min(batch, _MOST_BATCH_ENTRIES // max(rows, N)))
    signs = _all_signs(N, batch) if exact else _random_signs(N, batch, draws, seed)
    totals = []
    with progress(draws, "draw") as advance:
        for sigma in signs:
            totals.append(supremum(table @ sigma.astype(table.dtype)).sum(dtype=float))
            advance(sigma.shape[1])
    mean = math.fsum(totals) / draws / N
    interval = (max(0.0, mean - spread) * scale, (mean + spread) * scale)
    return Estimate(name, mean * scale, interval, 0.0 if exact else delta, draws, seed, exact)


def _all_signs(N: int, batch: int) -> Iterator[Array]:
    for start in range(0, 2**N, batch):
        yield 2 * (np.arange(start, min(start + batch, 2**N)) >> np.arange(N)[:, None] & 1) - 1


def _random_signs(N: int, batch: int, draws: int, seed: int) -> Iterator[Array]:
    """One column a draw. A random byte makes eight signs."""
    rng = np.random.default_rng(seed)
    for start in range(0, draws, batch):
        count = N * min(batch, draws - start)
        bits = np.unpackbits(np.frombuffer(rng.bytes(count // 8 + 1), np.uint8), count=count)
        yield (2 * bits.view(np.int8) - 1).reshape(N, -1)
