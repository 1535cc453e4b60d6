"""A user's experiment: ``runner(rng, **parameters)`` gives one trial's quantity."""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from symbounds.errors import BoundError
from symbounds.montecarlo.checked_bound import CheckedBound
from symbounds.montecarlo.experiment import Experiment, Generator, Trials
from symbounds.solving.names import canonical

#: What a trial may report about its sample.
OBSERVABLE = ("train_loss", "errors", "sample_variance", "KL", "rad")

#: The values that one trial of a quantity can take, whatever the assumptions.
_SPANS = {
    "excess_risk": (0, math.inf),
    "abs_gap": (0, math.inf),
    "rad_abs": (0, math.inf),
    "neighbor_excess": (-1, 1),
    "worst_risk": (0, 1),
}


@dataclass(frozen=True)
class OwnRunner:
    function: Callable[..., Any]
    #: The function's named parameters after rng, by their canonical names.
    parameters: Mapping[str, inspect.Parameter]
    takes_any: bool

    @staticmethod
    def of(function: Callable[..., Any]) -> "OwnRunner":
        try:
            signature = inspect.signature(function)
            signature.bind_partial(None)
        except (TypeError, ValueError):
            raise BoundError(
                "runner must be a function runner(rng, **parameters) that returns one trial's "
                "quantity."
            ) from None
        rest = list(signature.parameters.values())[1:]
        named = [
            each for each in rest if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        ]
        takes_any = any(each.kind is each.VAR_KEYWORD for each in rest)
        return OwnRunner(function, {canonical(each.name): each for each in named}, takes_any)

    def experiment(
        self, claim: CheckedBound, value_range: tuple[float, float] | None
    ) -> Experiment:
        available = claim.arguments(self.parameters)
        for name, parameter in self.parameters.items():
            if name not in available and parameter.default is parameter.empty:
                raise BoundError(f"The runner takes {parameter.name}; give it a value.")
        arguments = {
            self.parameters[name].name if name in self.parameters else name: value
            for name, value in available.items()
            if self.takes_any or name in self.parameters
        }
        return Experiment(
            f"your runner, {getattr(self.function, '__name__', type(self.function).__name__)}",
            _Repeat(self.function, arguments, value_range),
            passes=10**4,
            span=value_range or _span_of(claim),
            largest_batch=50,
        )


def _span_of(claim: CheckedBound) -> tuple[float, float]:
    """What the setting's assumptions leave possible."""
    low, high = _SPANS.get(claim.quantity, (-math.inf, math.inf))
    if claim.keys & {"lipschitz_loss", "loss_rad_abs"}:
        return low, high  # What follows would limit the predictions, and not their losses.
    for keys, names, size in (
        ({"bounded_subgradients", "averaged_sgd"}, "R L", lambda R, L: 2 * R * L),
        ({"bounded_subgradients", "strongly_convex"}, "L mu", lambda L, mu: 2 * L**2 / mu),
        ({"vectors"}, "R N", lambda R, N: R / math.sqrt(N)),
        ({"l2_linear"}, "B R", lambda B, R: B * R),
        ({"l1_linear"}, "B R", lambda B, R: B * R),
        ({"sign_valued"}, "", lambda: 1),
    ):
        if keys <= claim.keys and all(map(claim.knows, names.split())):
            high = min(high, size(*map(claim.real, names.split())))
    return max(low, -high), high


@dataclass(frozen=True)
class _Repeat:
    function: Callable[..., Any]
    arguments: Mapping[str, Any]
    value_range: tuple[float, float] | None

    def __call__(self, rng: Generator, trials: int) -> Trials:
        rows = [_as_row(self.function(rng, **self.arguments)) for _ in range(trials)]
        if any(row.keys() != rows[0].keys() for row in rows):
            raise BoundError(
                "The runner's results differ in their keys; return the same each time."
            )
        found = {name: np.array([row[name] for row in rows]) for name in rows[0]}
        low, high = self.value_range or (-math.inf, math.inf)
        for value in found["quantity"].min(), found["quantity"].max():
            if not low <= value <= high:
                raise BoundError(
                    f"The runner gave {value:g}, outside value_range; widen the range."
                )
        return found


def _as_row(result: Any) -> dict[str, float]:
    named = result if isinstance(result, Mapping) else {"quantity": result}
    row = {name: _as_number(value) for name, value in named.items()}
    if "risk" in row and "train_loss" in row:
        row.setdefault("quantity", row.pop("risk") - row["train_loss"])
    if "quantity" not in row or not row.keys() <= {"quantity", *OBSERVABLE}:
        raise BoundError(
            f"The runner returned the keys {', '.join(map(str, named))}; return quantity, or risk "
            f"with train_loss, and any of {', '.join(OBSERVABLE)}."
        )
    return row


def _as_number(value: Any) -> float:
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        shown = value if isinstance(value, Real | np.bool_) else f"a {type(value).__name__}"
        raise BoundError(f"The runner returned {shown}; return the quantity as one finite number.")
    return float(value)
