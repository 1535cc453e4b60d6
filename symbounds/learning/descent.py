"""Projected stochastic gradient descent, in one pass."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from symbounds.errors import BoundError
from symbounds.learning.inputs import Floats, as_array, as_positive
from symbounds.progress import progress

Output = Literal["average", "weighted", "last"]

#: The share of iterate t in the output so far.
_SHARES: dict[str, Callable[[int], float]] = {
    "average": lambda t: 1 / t,
    "weighted": lambda t: 2 / (t + 1),
    "last": lambda t: 1.0,
}


def _onto_ball(radius: float) -> Callable[[Floats], Floats]:
    return lambda w: w / np.maximum(np.sqrt(np.sum(w * w, axis=-1, keepdims=True)) / radius, 1)


def projected_sgd(
    gradient: Callable[[Floats, Any], ArrayLike],
    examples: Iterable[Any],
    *,
    start: ArrayLike,
    step: float | Callable[[int], float],
    radius: float | None = None,
    project: Callable[[Floats], Floats] | None = None,
    output: Output = "average",
) -> Floats:
    """Take one step against ``gradient(w, example)`` for each example.

    >>> squared = lambda w, example: 2 * (w @ example[0] - example[1]) * example[0]
    >>> X, y = np.tile(np.eye(2), (200, 1)), np.tile([3, 4], 200)
    >>> projected_sgd(squared, zip(X, y), start=[0, 0], step=0.01, radius=1, output="last").round(1)
    array([0.6, 0.8])

    Args:
        gradient: A function of the weights and one example.
        examples: Each is used once.
        start: The first iterate. Its leading axes are separate runs.
        step: A constant, or a function of t = 1, 2, ...
        radius: That of the domain, if it is a ball.
        project: The projection on any other domain.
        output: Of the iterates w_1, ..., w_N, the "average", or the average "weighted" by t; or the
            "last" point, after the final step.

    Returns:
        The weights.

    Raises:
        BoundError: If the domain is not given once, there is no example, or the iterates overflow.
    """
    if output not in _SHARES:
        raise BoundError(f"output is {output!r}; choose from {', '.join(_SHARES)}.")
    if project is None and radius is not None:
        project = _onto_ball(as_positive("radius", radius))
    elif project is None or radius is not None:
        raise BoundError("Give the domain once: radius for a ball, or project for another set.")
    w = project(np.atleast_1d(as_array("start", start)))
    mean, t = np.zeros_like(w), 0
    with progress(None, "step") as advance:
        for t, example in enumerate(examples, 1):
            mean += (w - mean) * _SHARES[output](t)
            slope = np.asarray(gradient(w, example))
            if slope.size != w.size:
                raise BoundError(
                    f"The gradient has shape {slope.shape}; return that of w, {w.shape}."
                )
            size = as_positive("step", step(t) if callable(step) else step)
            w = project(w - size * slope.reshape(w.shape))
            advance(1)
    if not t:
        raise BoundError("There are no examples; give at least one.")
    if not np.isfinite(w).all():
        raise BoundError("The iterates became NaN or infinite; check the gradient and the step.")
    return w if output == "last" else mean
