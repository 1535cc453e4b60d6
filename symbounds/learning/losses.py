"""Losses, one value an example. Each takes the prediction, then the label."""

import numpy as np
from numpy.typing import ArrayLike

from symbounds.errors import BoundError
from symbounds.learning.inputs import Floats, as_array, as_binary


def _pair(prediction: ArrayLike, label: ArrayLike) -> tuple[Floats, Floats]:
    predictions, labels = as_array("prediction", prediction), as_array("label", label)
    try:
        shape = np.broadcast_shapes(predictions.shape, labels.shape)
    except ValueError:
        shape = None
    # A column against a row would broadcast to every pair, which nobody means.
    if shape not in (predictions.shape, labels.shape):
        raise BoundError(
            f"The predictions have shape {predictions.shape} and the labels {labels.shape}; "
            "give one label for each prediction."
        )
    return predictions, labels


def _margin(prediction: ArrayLike, label: ArrayLike) -> Floats:
    predictions, labels = _pair(prediction, label)
    return np.where(as_binary("label", labels)[0], predictions, -predictions)


def zero_one_loss(prediction: ArrayLike, label: ArrayLike) -> Floats:
    """1 for a wrong class. A prediction above 0 means the positive class.

    >>> zero_one_loss([1, 0, 0.3], [1, 1, 0])
    array([0., 1., 1.])

    Args:
        prediction: A real number for each example.
        label: Its label.

    Returns:
        One loss an example.

    Raises:
        BoundError: If the shapes differ, or a label is not binary.
    """
    predictions, labels = _pair(prediction, label)
    return np.asarray((predictions > 0) != as_binary("label", labels)[0], dtype=np.float64)


def hinge_loss(prediction: ArrayLike, label: ArrayLike) -> Floats:
    """``max(0, 1 - label*prediction)``. A label of 0 counts as -1.

    >>> hinge_loss([2, 0.25, 0.25], [1, 1, -1])
    array([0.  , 0.75, 1.25])

    Args:
        prediction: A real number for each example.
        label: Its label.

    Returns:
        One loss an example.

    Raises:
        BoundError: If the shapes differ, or a label is not binary.
    """
    return np.maximum(0.0, 1 - _margin(prediction, label))


def logistic_loss(prediction: ArrayLike, label: ArrayLike) -> Floats:
    """``log2(1 + exp(-label*prediction))``, which is never below the 0-1 loss.

    >>> logistic_loss([0, 1000], [1, 1])
    array([1., 0.])

    Args:
        prediction: A real number for each example.
        label: Its label.

    Returns:
        One loss an example.

    Raises:
        BoundError: If the shapes differ, or a label is not binary.
    """
    with np.errstate(under="ignore"):
        return np.asarray(np.logaddexp(0.0, -_margin(prediction, label)) / np.log(2))


def squared_loss(prediction: ArrayLike, label: ArrayLike) -> Floats:
    """``(prediction - label)**2``.

    Args:
        prediction: A real number for each example.
        label: Its label.

    Returns:
        One loss an example.

    Raises:
        BoundError: If the shapes differ, or a value is not finite.
    """
    return absolute_loss(prediction, label) ** 2


def absolute_loss(prediction: ArrayLike, label: ArrayLike) -> Floats:
    """``abs(prediction - label)``.

    Args:
        prediction: A real number for each example.
        label: Its label.

    Returns:
        One loss an example.

    Raises:
        BoundError: If the shapes differ, or a value is not finite.
    """
    predictions, labels = _pair(prediction, label)
    return np.abs(predictions - labels)
