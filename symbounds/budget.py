"""A budget counted in work, so that a search ends at the same place on every machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf
from time import thread_time

#: The backstop, for work that costs far more than it is counted as.
_SECONDS_A_UNIT, _SPARE_SECONDS = 15e-6, 1.5
#: A step this large may hide a slow evaluation, so the clock is read before it.
_LARGE_STEP = 12


class Exhausted(Exception):
    """The budget is spent."""


class Unsupported(Exception):
    """A formula is too large, may be undefined, or has a function that no rule knows."""


@dataclass
class _Account:
    left: int
    deadline: float
    next_look: int


_ACCOUNT: ContextVar[_Account | None] = ContextVar("account", default=None)


@contextmanager
def allowance(work: int, until: float = inf) -> Iterator[None]:
    """Run a block until it ends, spends this much work or meets something unsupported.

    ``until`` is a reading of the thread's clock that several blocks share as their last backstop.
    """
    deadline = min(until, thread_time() + work * _SECONDS_A_UNIT + _SPARE_SECONDS)
    token = _ACCOUNT.set(_Account(work, deadline, work))
    try:
        yield
    except (Exhausted, Unsupported, RecursionError):
        pass
    finally:
        _ACCOUNT.reset(token)


def spend(work: int) -> None:
    """One unit is about one product of two terms."""
    account = _ACCOUNT.get()
    if account is None:
        return
    account.left -= work
    if account.left < account.next_look or work >= _LARGE_STEP:
        if account.left < 0 or thread_time() > account.deadline:
            raise Exhausted
        account.next_look = max(account.left - 500, 0)
