"""A user's experiment: ``runner(rng, **parameters)`` gives one trial's quantity."""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from symbounds.errors import BoundError
from symbounds.model.parameter import Role
from symbounds.model.setting import Setting
from symbounds.model.statement import Statement
from symbounds.montecarlo.checked_bound import CheckedBound
from symbounds.montecarlo.experiment import Experiment, Generator, Trials
from symbounds.solving.names import canonical

Span = tuple[float, float]


@dataclass(frozen=True)
class OwnRunner:
    function: Callable[..., Any]
    #: The function's named parameters after rng, by their canonical names.
    parameters: Mapping[str, inspect.Parameter]
    takes_any: bool

    @staticmethod
    def of(function: Callable[..., Any], statement: Statement) -> "OwnRunner":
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
        return OwnRunner(
            function, {canonical(statement, each.name): each for each in named}, takes_any
        )

    def experiment(
        self, claim: CheckedBound, value_range: Span | None, implied: Span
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
        if value_range and claim.two_sided:
            low, high = value_range
            value_range = max(low, -high, 0), max(-low, high)
        examples = claim.arguments([size := claim.setting.size or ""]).get(size)
        return Experiment(
            f"your runner, {getattr(self.function, '__name__', type(self.function).__name__)}",
            _Repeat(
                self.function, arguments, value_range, claim.setting, claim.two_sided, examples
            ),
            passes=10**4,
            span=value_range or implied,
            largest_batch=50,
        )


@dataclass(frozen=True)
class _Repeat:
    function: Callable[..., Any]
    arguments: Mapping[str, Any]
    value_range: Span | None
    setting: Setting
    two_sided: bool
    examples: float | None

    def __call__(self, rng: Generator, trials: int) -> Trials:
        results = (self.function(rng, **self.arguments) for _ in range(trials))
        rows = [_as_row(result, self.setting, self.examples) for result in results]
        if any(row.keys() != rows[0].keys() for row in rows):
            raise BoundError(
                "The runner's results differ in their keys; return the same each time."
            )
        found = {name: np.array([row[name] for row in rows]) for name in rows[0]}
        low, high = self.value_range or (-math.inf, math.inf)
        values = np.abs(found["quantity"]) if self.two_sided else found["quantity"]
        for value in values.min(), values.max():
            if not low <= value <= high:
                raise BoundError(
                    f"The runner gave {value:g}, outside value_range; widen the range."
                )
        return found


def _as_row(result: Any, setting: Setting, examples: float | None) -> dict[str, float]:
    quantity, observed = setting.quantity, setting.with_role(Role.OBSERVED)
    named = result if isinstance(result, Mapping) else {"quantity": result}
    row = {name: _as_number(value) for name, value in named.items()}
    # The quantity may go by its own name, or come as its total with the offset.
    other = quantity.parameter if quantity.is_named else ""
    if quantity.total:
        other = " with ".join(filter(None, [quantity.total.name, quantity.offset]))
    total = quantity.total or (None if quantity.is_named else setting.conventions.usual_total)
    for alias in setting.aliases:
        # A count stands for its share of the examples.
        is_needed = total and total.name in row and alias.parameter in total.others - row.keys()
        if is_needed and examples and alias.is_two_way and alias.name in row:
            row[alias.parameter] = row[alias.name] / examples
    if total and total.others <= row.keys() and total.name in row:
        part = row.pop(total.name) - sum(row[name] for name in total.others)
        row.setdefault("quantity", part if total.rises else -part)
    elif quantity.is_named and quantity.parameter in row:
        row.setdefault("quantity", row.pop(quantity.parameter))
    if "quantity" not in row or not row.keys() <= {"quantity", *observed}:
        remedy = ", or ".join(filter(None, ["quantity", other]))
        remedy += f", and any of {', '.join(observed)}" if observed else ""
        raise BoundError(
            f"The runner returned the keys {', '.join(map(str, named))}; return {remedy}."
        )
    return row


def _as_number(value: Any) -> float:
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        shown = value if isinstance(value, Real | np.bool_) else f"a {type(value).__name__}"
        raise BoundError(f"The runner returned {shown}; return the quantity as one finite number.")
    return float(value)
