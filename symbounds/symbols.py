"""The parameters of the catalogue, as SymPy symbols.

A symbol carries only its sign, because SymPy collapses ``N >= 1`` for an integer N. Wholeness and
limits belong to a bound's setting.

>>> from symbounds.symbols import N, delta
>>> (N * delta).is_positive
True
"""

from symbounds.defaults.parameters import (
    KL,
    N0,
    A,
    B,
    D,
    H,
    L,
    N,
    R,
    beta,
    c,
    d,
    delta,
    epsilon,
    errors,
    gamma,
    growth,
    k,
    mu,
    rad,
    rad_abs,
    risk,
    sample_variance,
    train_loss,
    variance,
)  # fmt: skip

__all__ = [
    "KL", "N0", "A", "B", "D", "H", "L", "N", "R", "beta", "c", "d", "delta", "epsilon",
    "errors", "gamma", "growth", "k", "mu", "rad", "rad_abs", "risk", "sample_variance",
    "train_loss", "variance",
]  # fmt: skip
