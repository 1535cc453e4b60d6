"""What a check found."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, NoReturn

from symbounds.bound import Bound
from symbounds.errors import BoundError
from symbounds.escaping import escape_markdown
from symbounds.montecarlo.experiment import Array
from symbounds.notation.write.text import text

Status = Literal["consistent", "refuted", "inconclusive"]


def _plain(value: Any) -> Any:
    """As JSON can hold it. A number that no float can hold becomes its text."""
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, int) and abs(value) < 10**300:
        return value
    if isinstance(value, Fraction) and 1e-300 < abs(value) < 1e300:
        return float(value)
    return value if value is None or isinstance(value, str) else text(value)


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """One experiment. A trial violates the claim when its value lies beyond it."""

    instance: str
    status: Status
    #: The claimed size of the quantity, and the chance that it may fail; None for a mean or count.
    claim: float
    delta: float | None
    #: The rate of violations, or else the quantity's mean, with its confidence limits.
    observed: float
    interval: tuple[float, float]
    #: The (1 - delta)-quantile of the values, or else their mean.
    quantile: float
    #: The claim over ``quantile``; for a lower bound, the reverse.
    slack: float
    trials: int
    #: None where no number of trials gives power.
    trials_needed: int | None
    #: One a trial, for the first million.
    values: Array = field(compare=False)

    def __bool__(self) -> NoReturn:
        raise BoundError('A report has no truth value; compare .status with "consistent".')

    def record(self) -> dict[str, Any]:
        """Plain data for JSON, without the values. Infinity is None."""
        names = (name for name in Result.__annotations__ if name != "values")
        return {name: _plain(getattr(self, name)) for name in names}

    def _finding(self) -> str:
        low, high = self.interval
        limits = f"{self.observed:.4g} in [{low:.4g}, {high:.4g}]"
        if low == high:
            found = f"attains {self.quantile:.6g} against {self.claim:.6g}"
        elif self.delta is None:
            found = f"mean {limits} against {self.claim:.4g}"
        else:
            found = f"violation rate {limits} against {self.delta:.4g}"
        return f"{found}; slack {self.slack:.3g}"

    def __repr__(self) -> str:
        return f"{self.instance}: {self._finding()}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Report(Result):
    """The verdict of all experiments, with the numbers of the worst. It never means "proved"."""

    bound: Bound
    quantity: str
    lower: bool
    #: What was given, and the one value that was solved for.
    given: Mapping[str, Any] = field(hash=False)
    seed: int
    #: Every experiment of the verdict, the worst first.
    results: tuple[Result, ...]
    #: The event that the textbook proof bounds, where the runner knows one.
    proof_event: Result | None
    notes: tuple[str, ...]

    def record(self) -> dict[str, Any]:
        return {
            "bound": self.bound.name,
            "quantity": self.quantity,
            "given": {name: _plain(value) for name, value in self.given.items()},
            "seed": self.seed,
            **super().record(),
            "results": [result.record() for result in self.results],
            "proof_event": None if self.proof_event is None else self.proof_event.record(),
            "notes": list(self.notes),
        }

    def _parts(self) -> tuple[str, str, list[tuple[str, str]]]:
        effort = (
            "exact check" if self.trials == 1 == self.trials_needed else f"{self.trials:,} trials"
        )
        shown = {name: _plain(value) for name, value in self.given.items()}
        values = ", ".join(
            f"{name} = {value:.6g}" if isinstance(value, float) else f"{name} = {value}"
            for name, value in shown.items()
        )
        rows = [(result.instance, result._finding()) for result in self.results]
        if self.proof_event is not None:
            event = f"the proof's event, outside the verdict: {self.proof_event.instance}"
            rows.append((event, self.proof_event._finding()))
        return f"{self.bound.name}: {self.status}", f"{values}; {effort}, seed {self.seed}", rows

    def __repr__(self) -> str:
        verdict, values, rows = self._parts()
        findings = (f"  - {instance}\n    {finding}" for instance, finding in rows)
        return "\n".join([verdict, f"  {values}", *findings, *(f"  {note}" for note in self.notes)])

    def _repr_markdown_(self) -> str:
        verdict, values, rows = self._parts()
        table = ["| Experiment | Found |", "|---|---|"]
        table += [f"| {' | '.join(map(escape_markdown, row))} |" for row in rows]
        heading = f"**{escape_markdown(verdict)}** at {escape_markdown(values)}"
        return "\n\n".join([heading, "\n".join(table), *map(escape_markdown, self.notes)])
