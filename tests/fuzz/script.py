"""Runs a walk's lines of Python under a clock, so that a reproduction is exactly what ran."""

import signal
from contextlib import contextmanager
from dataclasses import dataclass

import symbounds as sb
from tests.fuzz.oracle import CRASHED, FAULTS, OVER_TIME

SECONDS = 5
PREAMBLE = "import pickle; import symbounds as sb"


@dataclass(frozen=True)
class Case:
    seed: int
    step: str
    verdict: str
    detail: str = ""
    reproduction: str = ""


class Abandoned(Exception):
    """The step crashed or ran out of time, and that is on record."""


class _Alarm(BaseException):
    """Not an Exception, so that nothing in the library takes it for one of its own."""


def _ring(*_):
    raise _Alarm


@contextmanager
def _clock():
    previous = signal.signal(signal.SIGPROF, _ring)
    signal.setitimer(signal.ITIMER_PROF, SECONDS, 0.5)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


class Script:
    def __init__(self, seed, echo=False):
        self.seed, self.echo = seed, echo
        self.cases, self.lines, self.scope = [], [PREAMBLE], {}
        self.step = self.last = ""
        exec(PREAMBLE, self.scope)

    def ask(self, expression):
        """The value of an expression. A refusal passes to the caller."""
        self.last = expression
        if self.echo:
            print(expression, flush=True)
        try:
            with _clock():
                return eval(expression, self.scope)
        except sb.BoundError:
            raise
        except _Alarm:
            self.record(OVER_TIME, f"more than {SECONDS} s")
        except Exception as error:
            self.record(CRASHED, f"{type(error).__name__}: {error}")
        raise Abandoned

    def let(self, name, expression):
        """Assign to a name, and keep the line for the reproductions that follow."""
        self.scope[name] = self.ask(expression)
        self.lines.append(f"{name} = {expression}")
        self.last = ""

    def record(self, verdict, detail="", refusal=None):
        if refusal is not None:
            detail = f"{detail}; {refusal}" if detail else str(refusal)
        lines = "\n".join([*self.lines, self.last]).strip() if verdict in FAULTS else ""
        self.cases.append(Case(self.seed, self.step, verdict, detail[:400], lines))
