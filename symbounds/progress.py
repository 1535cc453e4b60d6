"""Long work that the user asked for: it shows its progress, and each part has the whole time."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from time import monotonic

from symbounds.budget import restart_clock


@contextmanager
def progress(total: int | None, unit: str) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each count of finished items."""
    start, done, bar = monotonic(), 0, None

    def advance(count: int) -> None:
        nonlocal done, bar
        restart_clock()
        done += count
        if bar is not None:
            bar.update(count)
        elif monotonic() - start > 1 and _is_watched():
            from tqdm import tqdm

            bar = stack.enter_context(tqdm(total=total, initial=done, unit=unit, leave=False))

    with ExitStack() as stack:
        yield advance


def _is_watched() -> bool:
    """In a terminal or a notebook, and not in a log."""
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    is_seen = in_notebook or (sys.stderr is not None and sys.stderr.isatty())
    # Workers share the terminal, and would write over each other.
    return is_seen and not import_module("multiprocessing").parent_process()
