"""A limit on the time that one call spends asking the prover.

A question left unasked counts as not shown, so the limit costs a proviso or a plainer form, and
never soundness. Only formulas with dozens of roots or divisors come near it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import thread_time

from symbounds.expr.trees import Inequality
from symbounds.prover.facts import Facts

_MOST_SECONDS = 2.0
_DEADLINE = ContextVar("deadline", default=inf)


@contextmanager
def limited_questions() -> Iterator[None]:
    token = _DEADLINE.set(min(_DEADLINE.get(), thread_time() + _MOST_SECONDS))
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def has_time() -> bool:
    return thread_time() < _DEADLINE.get()


def ask(facts: Facts, question: Inequality) -> bool:
    return has_time() and facts.shows(question)
