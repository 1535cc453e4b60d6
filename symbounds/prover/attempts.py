"""An attempt at a proof, which may run out of work or meet what no rule knows."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from symbounds.budget import Account, Exhausted, allowance


class Unsupported(Exception):
    """A formula is too large, may be undefined, or has a function that no rule knows."""


@contextmanager
def attempt(work: int) -> Iterator[Account]:
    """Run a block until it ends, spends this much work or meets something unsupported."""
    with suppress(Exhausted, Unsupported, RecursionError), allowance(work, apart=True) as account:
        yield account
