"""The one budget: work is counted, so that a search ends at the same place on every machine.

A unit is about ten microseconds. The clock decides nothing. It only ends a whole call whose work
cost far more than it was counted as, and since it raises, nothing that it cut short is cached.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf
from time import thread_time

from symbounds.errors import BoundError

MOST_SECONDS = 30
#: The work between two looks at the clock.
_STRIDE = 200


class Exhausted(Exception):
    """An allowance is spent."""


class _TimedOut(Exception):
    """No BoundError, so that no engine takes it for a refusal and carries on."""


@dataclass
class Account:
    limit: float
    #: Passing the limit raises. Otherwise the caller asks ``has_work``.
    raises: bool
    spent: int = 0
    next_look: int = _STRIDE


_ACCOUNT: ContextVar[Account | None] = ContextVar("account", default=None)
_DEADLINE = ContextVar("deadline", default=inf)


@contextmanager
def allowance(work: float, *, raises: bool = True, apart: bool = False) -> Iterator[Account]:
    """Count a block's work against its own limit, and then against the enclosing block's.

    Work whose result is cached is ``apart``: what is in a cache must not alter what is counted.
    """
    outer, account = _ACCOUNT.get(), Account(work, raises)
    token = _ACCOUNT.set(account)
    try:
        yield account
    finally:
        _ACCOUNT.reset(token)
        if outer and not apart:
            outer.spent += account.spent


def spend(work: int) -> None:
    account = _ACCOUNT.get()
    if account is None:
        return
    account.spent += work
    if account.spent > account.limit and account.raises:
        raise Exhausted
    if account.spent > account.next_look:
        account.next_look = account.spent + _STRIDE
        if thread_time() > _DEADLINE.get():
            raise _TimedOut


def has_work() -> bool:
    account = _ACCOUNT.get()
    return account is None or account.spent <= account.limit


@contextmanager
def time_limit() -> Iterator[None]:
    """Wrap a public call. One inside another shares its clock."""
    if _DEADLINE.get() < inf:
        yield
        return
    token = _DEADLINE.set(thread_time() + MOST_SECONDS)
    try:
        with allowance(inf):
            yield
    except _TimedOut:
        raise BoundError(
            f"The call passed its limit of {MOST_SECONDS} seconds; try values of a less extreme "
            "size, or a simpler formula."
        ) from None
    finally:
        _DEADLINE.reset(token)


def restart_clock() -> None:
    """Give the whole time again to the next of many items that the user asked for."""
    if _DEADLINE.get() < inf:
        _DEADLINE.set(thread_time() + MOST_SECONDS)
