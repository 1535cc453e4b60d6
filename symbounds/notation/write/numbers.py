"""Numbers of any size as digits, rounded in a chosen direction."""

import math
from fractions import Fraction

import mpmath
from flint import arb, fmpz

from symbounds.numeric.precision import Precision

#: A whole number prints in full up to this many digits.
_FULL_DIGITS = 30
#: Past this binary exponent, an mpmath number is not written out as a fraction.
_EXACT_EXPONENT = 100_000


def rounded(
    value: int | Fraction | float | mpmath.mpf,
    up: bool | None,
    digits: int = 6,
    *,
    latex: bool = False,
) -> str:
    """Significant digits, rounded up, down or (None) to nearest. A float is its shortest decimal.

    >>> rounded(Fraction(1, 3), up=True), rounded(0.05, up=True), rounded(2**-70, up=False)
    ('0.333334', '0.05', '8.47032e-22')
    """
    if isinstance(value, int) and abs(value) < 10**_FULL_DIGITS:
        return str(value)
    if not isinstance(value, int | Fraction) and not mpmath.isfinite(value):
        word = str(float(value))
        return word.replace("inf", r"\infty").replace("nan", r"\mathrm{NaN}") if latex else word
    if value == 0:
        return "0"
    sign = "-" if value < 0 else ""
    away = None if up is None else up != (value < 0)
    size, shift = _size(value, away, digits)
    figures, exponent = _leading(size, away, digits)
    written = decimal(figures, exponent + shift, longest=digits)
    return sign + (scientific(written) if latex else written)


def decimal(figures: str, exponent: int, longest: int) -> str:
    """d.ddd times 10**exponent, in e-notation if tiny or past ``longest`` whole digits."""
    figures = figures.rstrip("0")
    if -5 < exponent < 0:
        return "0." + "0" * (-exponent - 1) + figures
    plain = 0 <= exponent < longest
    point = exponent + 1 if plain else 1
    body = f"{figures[:point].ljust(point, '0')}.{figures[point:]}".rstrip(".")
    return body if plain else f"{body}e{exponent}"


def scientific(written: str) -> str:
    """e-notation as LaTeX."""
    mantissa, _, exponent = written.partition("e")
    if not exponent:
        return written
    power = f"10^{{{int(exponent)}}}"
    return power if mantissa == "1" else rf"{mantissa} \times {power}"


def _size(
    value: int | Fraction | float | mpmath.mpf, away: bool | None, digits: int
) -> tuple[Fraction, int]:
    """The absolute value as a fraction times a power of ten; if inexact, on the asked side."""
    if isinstance(value, int | Fraction):
        return abs(Fraction(value)), 0
    if isinstance(value, float) or not hasattr(value, "_mpf_"):
        return abs(Fraction(repr(float(value)))), 0
    mantissa, exponent = map(int, value._mpf_[1:3])
    shift = 0
    if abs(exponent) > _EXACT_EXPONENT:
        with Precision(4 * digits + 64 + 2 * exponent.bit_length()):
            shift = int((exponent * arb(2).log() / arb(10).log()).mid().floor().fmpz())
            scaled = arb((mantissa, exponent)) / arb(10) ** shift
            mantissa, exponent = map(int, (scaled.upper() if away else scaled.lower()).man_exp())
    return mantissa * Fraction(2) ** exponent, shift


def _leading(size: Fraction, away: bool | None, digits: int) -> tuple[str, int]:
    """The leading digits of a positive number, and the power of ten of the first."""
    # The float logarithm may be off by one, so take spare digits and drop them exactly.
    last = math.floor(math.log10(size.numerator) - math.log10(size.denominator)) - digits - 1
    top = fmpz(size.numerator) * fmpz(10) ** max(-last, 0)
    bottom = fmpz(size.denominator) * fmpz(10) ** max(last, 0)
    spare = len(str(top // bottom)) - digits
    bottom *= 10**spare
    whole, rest = divmod(top, bottom)
    carry = 2 * rest >= bottom if away is None else away and rest > 0
    figures = str(whole + int(carry))
    return figures, last + spare + len(figures) - 1
