"""The limits on what is read, and the refusal that marks a place in the text."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import CO_GENERATOR
from types import FrameType

import sympy

from symbounds.errors import BoundError
from symbounds.expr.products import degree

MAX_LENGTH = 10_000
MAX_NESTING = 40
MAX_DIGITS = 1_000
#: Python calls that SymPy may spend on one formula. The VC bound takes about 1,300.
MAX_WORK = 200_000

TOO_DEEP = f"The formula nests deeper than the limit of {MAX_NESTING} levels; name its parts"
TOO_MANY_DIGITS = f"A number passes the limit of {MAX_DIGITS} digits; write it as a power"
_EXCERPT = 30
_LONG_POLYNOMIAL = 100


class Unreadable(Exception):
    """A cause and its remedy, with the offset in the text at which they apply."""

    def __init__(self, reason: str, at: int) -> None:
        self.reason, self.at = reason, at

    def marked(self, text: str) -> BoundError:
        start, end = max(self.at - _EXCERPT, 0), self.at + _EXCERPT
        excerpt = f"{text[start : self.at]}▶{text[self.at : end]}"
        shown = "".join(
            char if char.isprintable() else " " if char.isspace() else "?" for char in excerpt
        )
        place = "…" * (start > 0) + shown + "…" * (end < len(text))
        return BoundError(f"{self.reason}. At character {self.at + 1}: {place}")


class _Exhausted(BaseException):
    """No Exception, so that SymPy's own handlers let it pass."""


def _expands_long_polynomial(frame: FrameType) -> bool:
    """Arithmetic on a long polynomial takes minutes in a handful of calls."""
    if frame.f_code.co_name not in ("expand", "_monotonic_sign"):
        return False
    subject = frame.f_locals.get("self")
    return isinstance(subject, sympy.Expr) and degree(subject) > _LONG_POLYNOMIAL


def _passes_errors_on(frame: FrameType) -> bool:
    """Python drops an error in a finalizer or a closing generator, and the hook with it."""
    module = str(frame.f_globals.get("__name__"))
    return module.startswith(("sympy.", "mpmath.")) and not frame.f_code.co_flags & CO_GENERATOR


@contextmanager
def limited_work() -> Iterator[None]:
    """Stop SymPy where a question about a sign sends it into, say, a polynomial of degree 10**6.

    Calls are counted by this thread's trace hook, since a signal reaches only the main thread.
    """
    left = MAX_WORK

    def count(frame: FrameType, *_: object) -> None:
        nonlocal left
        left -= MAX_WORK if _expands_long_polynomial(frame) else 1
        if left < 0 and _passes_errors_on(frame):
            raise _Exhausted

    previous = sys.gettrace()
    try:
        sys.settrace(count)
        yield
    except (_Exhausted, RecursionError):
        raise BoundError(
            "The formula passes the limit on the work of reading it; "
            "write names in place of its large numbers and long parts."
        ) from None
    except BoundError:
        raise
    except (ArithmeticError, ValueError):
        raise BoundError(
            "A number in the formula is too small, too large or too intricate to work out; "
            "write a name in its place."
        ) from None
    finally:
        sys.settrace(previous)
