"""Arb's working precision, which is one setting for the whole process."""

import os
import sys
import threading
from contextlib import suppress

import mpmath
from flint import arb, ctx

from symbounds.budget import CLEAN_UPS

_LOCK = threading.RLock()


def _release() -> None:
    with suppress(RuntimeError):  # This thread holds it no longer.
        while True:
            _LOCK.release()


CLEAN_UPS.append(_release)
if sys.platform != "win32":
    # A child has only the thread that forked, so no other may hold the lock at that moment.
    os.register_at_fork(
        before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release
    )


class Precision:
    """Hold Arb at this many bits for one thread, and put the caller's setting back after."""

    __slots__ = ("_bits", "_previous")

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        _LOCK.acquire()
        self._previous = ctx.prec
        ctx.prec = self._bits

    def __exit__(self, *_: object) -> None:
        ctx.prec = self._previous
        _LOCK.release()


def to_mpf(ball: arb) -> mpmath.mpf:
    """The midpoint, exactly, whatever mpmath's precision is."""
    mantissa, exponent = ball.mid().man_exp()
    return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(int(mantissa), int(exponent)))


def work_at(bits: int, operations: int) -> int:
    """The work of so many operations that each take a unit at a low precision."""
    return int(operations * (1 + (bits / 4096) ** 1.5))


def from_mpf(number: mpmath.mpf) -> arb:
    negative, mantissa, exponent, _ = number._mpf_
    return arb((int(-mantissa if negative else mantissa), int(exponent)))
