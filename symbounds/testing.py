"""Check a bound in your own test suite."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

from symbounds.bound import Bound
from symbounds.checking import check
from symbounds.montecarlo.report import Report
from symbounds.notation.write.text import text
from symbounds.theories.catalogue import bounds

__all__ = ["assert_consistent"]


def assert_consistent(
    bound: Bound,
    values: Mapping[Any, Any] | None = None,
    /,
    *,
    seed: int | None = 0,
    **options: Any,
) -> Report:
    """Run ``check``, and fail unless it is "consistent": too few trials fail too.

    It takes what ``check`` takes. The seed is 0 if omitted, so that the test is repeatable.

    >>> import symbounds as sb
    >>> report = assert_consistent(sb.hoeffding, N=100, delta=0.05)

    Args:
        bound: What to test.
        values: Values by name, as a mapping.
        seed: For the trials.
        options: Values by name, and the other arguments of ``check``.

    Returns:
        The report.

    Raises:
        AssertionError: With the report and a line that reproduces it, unless it is "consistent".
        BoundError: As ``check`` does.
    """
    __tracebackhide__ = True
    report = check(bound, values, seed=seed, **options)
    if report.status != "consistent":
        named = {str(name): value for name, value in (values or {}).items()}
        named |= {**options, "trials": report.trials, "seed": report.seed}
        arguments = ", ".join(f"{name}={_source(value)}" for name, value in named.items())
        raise AssertionError(f"{report}\nTo reproduce it: sb.check({_source(bound)}, {arguments})")
    return report


def _source(value: Any) -> str:
    """Python that gives the value again, or the name under which the caller has it."""
    if isinstance(value, Bound):
        return f"sb.{value.name}" if bounds.get(value.name) == value else "bound"
    if isinstance(value, np.generic):
        return repr(value.item())
    if isinstance(value, Fraction | sympy.Expr):
        return repr(text(value))
    return getattr(value, "__name__", None) or repr(value)
