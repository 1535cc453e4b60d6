"""A progress bar for work that is long because the user asked for much of it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def _is_watched() -> bool:
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def progress(total: int | None, unit: str) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each amount done. The bar appears after a second."""
    from multiprocessing import parent_process

    # Workers share the terminal, and would write over each other.
    if not _is_watched() or parent_process():
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, delay=1, leave=False) as bar:
        yield bar.update
