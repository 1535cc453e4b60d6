"""Read values as people give them."""

import math
import numbers
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import mpmath
import numpy as np
import sympy
from numpy.typing import NDArray

from symbounds.errors import BoundError
from symbounds.expr.powers import power
from symbounds.expr.trees import build
from symbounds.notation.read import parse, parse_value
from symbounds.notation.read.formulas import take_apart
from symbounds.notation.read.limits import Unreadable
from symbounds.notation.read.naming import Names
from symbounds.notation.write.numbers import rounded
from symbounds.notation.write.text import text
from symbounds.solving.arrays import read_array, refuse_unaligned

Scalar: TypeAlias = int | Fraction | sympy.Expr
Value: TypeAlias = Scalar | NDArray[Any]

#: A factor of two beyond this exponent is held as a power, which keeps the number short.
_LONGEST_SHIFT = 1100


def read_value(name: str, value: object, names: Names | None = None) -> Value:
    """An exact number, a formula, or an array. A float means its shortest decimal."""
    if isinstance(value, bool | np.bool_):
        raise BoundError(f"{name} is {value}; give a number.")
    if isinstance(value, numbers.Rational) and not isinstance(value, sympy.Basic):
        return _shortened(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, float | np.floating):
        if not math.isfinite(value):
            raise BoundError(f"{name} is {value}; give a finite number.")
        return _shortened(Fraction(np.format_float_scientific(value)))
    if isinstance(value, mpmath.mpf):
        return _from_binary(name, value)
    if isinstance(value, str | Decimal | sympy.Basic):
        return _from_formula(name, value, names)
    if hasattr(value, "_as_value"):  # A Solution.
        return read_value(name, value._as_value())
    if hasattr(value, "__array__") or (
        isinstance(value, Sequence) and not isinstance(value, bytes)
    ):
        array = read_array(name, value)
        return read_value(name, array[()]) if array.ndim == 0 else array
    raise BoundError(
        f"{name} is a {type(value).__name__}; give a real number, its text, or an array of them."
    )


def read_values(values: Mapping[str, object], names: Names) -> dict[str, Value]:
    """The values of one call, in which a letter means one thing throughout."""
    refuse_unaligned(values)
    formulas = [value for value in values.values() if isinstance(value, str | sympy.Basic)]
    if len(formulas) > 1:
        # What cannot be read is refused below, under its parameter's name.
        with suppress(BoundError, Unreadable):
            names.meet({name for each in formulas for name in take_apart(each, names).written})
    return {name: read_value(name, value, names) for name, value in values.items()}


def _shortened(number: Fraction) -> Scalar:
    above, below = number.numerator, number.denominator
    shift = (above & -above).bit_length() - (below & -below).bit_length()
    odd_bits = max(above.bit_length(), below.bit_length()) - abs(shift)
    if abs(shift) <= _LONGEST_SHIFT or odd_bits > _LONGEST_SHIFT:
        return above if below == 1 else number
    odd = sympy.Rational(above >> max(shift, 0), below >> max(-shift, 0))
    return odd * power(sympy.Integer(2), sympy.Integer(shift))


def _from_binary(name: str, value: mpmath.mpf) -> Value:
    if not mpmath.isfinite(value) or float(value) == value:
        return read_value(name, float(value))
    negative, mantissa, exponent, _ = value._mpf_
    scale = build(sympy.Pow, sympy.Integer(2), sympy.Integer(exponent))
    return _from_formula(name, (-1) ** negative * int(mantissa) * scale)


def _from_formula(
    name: str, value: str | Decimal | sympy.Basic, names: Names | None = None
) -> Scalar:
    try:
        formula = (
            parse(value, names).formula
            if isinstance(value, sympy.Basic)
            else parse_value(str(value), names)
        )
    except BoundError as refusal:
        raise BoundError(f"{name}: {refusal}") from None
    if formula is None:
        raise BoundError(f"{name} is given an inequality; give a number.")
    return _shortened(Fraction(formula.p, formula.q)) if formula.is_Rational else formula


def is_formula(value: object) -> bool:
    """Whether a value that has been read still has symbols in it."""
    return isinstance(value, sympy.Expr) and not value.is_number


def as_sympy(value: Scalar | float) -> sympy.Expr:
    if isinstance(value, sympy.Expr):
        return value
    number = Fraction(float.__repr__(value) if isinstance(value, float) else value)
    rational = sympy.Rational(number.numerator, number.denominator)
    # Asked for another sign first, SymPy may test a long integer for primality.
    _ = rational.is_positive
    return rational


def in_sympy(values: Mapping[str, Scalar]) -> dict[str, sympy.Expr]:
    return {name: as_sympy(value) for name, value in values.items()}


def as_plain(value: Scalar) -> Scalar | float:
    """A fraction as the float that means it, where there is one."""
    if isinstance(value, Fraction) and 1e-300 < abs(value) < 1e300:
        return float(value) if Fraction(repr(float(value))) == value else value
    return value


def shown(value: Scalar | float) -> str:
    """A value for a message."""
    return text(value) if isinstance(value, sympy.Expr) else rounded(value, None, 12)
