"""The one budget: work is counted, so that a search ends at the same place on every machine.

A unit is about ten microseconds. The clock decides nothing. It only ends a whole call whose work
cost far more than it was counted as, and since it raises, nothing that it cut short is cached.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from ctypes import c_ulong, py_object, pythonapi
from dataclasses import dataclass
from math import inf
from threading import Event, Lock, Thread, get_ident
from time import monotonic, process_time
from typing import ClassVar

from sympy import evaluate

from symbounds.errors import BoundError

MOST_SECONDS = 10


class Exhausted(Exception):
    """An allowance is spent."""


@dataclass
class Account:
    limit: float
    #: Passing the limit raises. Otherwise the caller asks ``has_work``.
    raises: bool
    spent: int = 0


_ACCOUNT: ContextVar[Account | None] = ContextVar("account", default=None)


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


def has_work() -> bool:
    account = _ACCOUNT.get()
    return account is None or account.spent <= account.limit


class _TimedOut(BaseException):
    """No Exception, so that no engine or library takes it for a refusal and carries on."""


class _Watch(Thread):
    """Interrupts the calling thread, as Ctrl-C would. SymPy's own work cannot be counted."""

    #: Calls in several threads share the processor, and so its time.
    running: ClassVar[set["_Watch"]] = set()

    def __init__(self) -> None:
        super().__init__(name="symbounds time limit", daemon=True)
        self.caller, self.seconds = c_ulong(get_ident()), 0.0
        self._is_over, self._lock = Event(), Lock()

    def run(self) -> None:
        before, looked = process_time(), monotonic()
        while not self._is_over.wait(0.25):
            now = process_time()
            # The time of the process counts the caller's other threads too.
            self.seconds += min((now - before) / max(len(self.running), 1), monotonic() - looked)
            before, looked = now, monotonic()
            with self._lock:
                if self.seconds > MOST_SECONDS and not self._is_over.is_set():
                    pythonapi.PyThreadState_SetAsyncExc(self.caller, py_object(_TimedOut))

    def __enter__(self) -> None:
        self.running.add(self)
        self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()
        self.join()

    def stop(self) -> None:
        with self._lock:
            self._is_over.set()
        self.running.discard(self)


#: What to put right after an interrupt, which may come in the middle of an ``__exit__``.
CLEAN_UPS: list[Callable[[], None]] = []
_WATCH: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def evaluating() -> Iterator[None]:
    """The engines count on SymPy's evaluation, which a caller may have turned off."""
    with evaluate(True):
        yield


@contextmanager
def time_limit() -> Iterator[None]:
    """Wrap a public call. One inside another shares its clock."""
    if _WATCH.get() is not None:
        yield
        return
    token = _WATCH.set(watch := _Watch())
    try:
        with watch, allowance(inf), evaluating():
            yield
    except _TimedOut:
        for clean_up in (watch.stop, *CLEAN_UPS):
            clean_up()
        raise BoundError(
            f"The call passed its limit of {MOST_SECONDS} seconds; try values of a less extreme "
            "size, or a simpler formula."
        ) from None
    finally:
        watch.stop()  # Ctrl-C may have come while it started.
        _WATCH.reset(token)


def restart_clock() -> None:
    """Give the whole time again to the next of many items that the user asked for."""
    if watch := _WATCH.get():
        watch.seconds = 0.0
