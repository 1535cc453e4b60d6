"""Powers that SymPy would work out in full, held unevaluated."""

from typing import Any

import sympy
from sympy import S, log


class held_power(sympy.Function):
    """A power of a positive base that SymPy would work out in full, such as 3**(10**9)."""

    nargs = 2
    is_positive = True
    _imp_ = staticmethod(lambda base, exponent: (base * 1.0) ** exponent)

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        base, exponent = self.args
        return self * (exponent / base if argindex == 1 else log(base))

    def _eval_evalf(self, prec: int) -> sympy.Expr | None:
        return self._unevaluated()._eval_evalf(prec + 80) if self.is_number else None

    def _unevaluated(self) -> sympy.Expr:
        base, exponent = self.args
        return sympy.exp(sympy.Mul(exponent, log(base), evaluate=False), evaluate=False)

    def _sympystr(self, printer: Any) -> str:
        base, exponent = (
            text if part.is_Symbol or text.isdigit() else f"({text})"
            for part in self.args
            for text in [printer._print(part)]
        )
        return f"{base}**{exponent}"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        base, exponent = map(printer._print, self.args)
        text = (
            rf"{base}^{{{exponent}}}" if base.isdigit() else rf"\left({base}\right)^{{{exponent}}}"
        )
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"


#: A power of numbers is worked out while the result has at most about this many bits.
SHORT_BITS = 256


def bit_size(number: sympy.Rational) -> int:
    return int(max(abs(number.p), number.q).bit_length())


def base_and_exponent(expr: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
    """Of a power in any of its three forms. Anything else is its own first power."""
    if isinstance(expr, sympy.exp):
        return S.Exp1, expr.args[0]
    if expr.is_Pow or isinstance(expr, held_power):
        return expr.args[0], expr.args[1]
    return expr, S.One


def power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    """``base**exponent``, with any large power of a number held unevaluated."""
    if isinstance(base, held_power):
        return power(base.args[0], base.args[1] * exponent)
    if base is S.Exp1:
        return exponential(exponent)
    if not exponent.is_Rational or abs(exponent) == 1:
        return base**exponent
    numbers = [factor.as_base_exp()[0] for factor in sympy.Mul.make_args(base)]
    bits = sum(bit_size(number) for number in numbers if number.is_Rational and abs(number) != 1)
    # A symbol's power is held too: to find a sign, SymPy may build a polynomial of that degree.
    bits = bits or int(bool(abs(exponent) > SHORT_BITS and base.is_positive))
    if bits * max(abs(exponent.p), exponent.q - 1) <= SHORT_BITS:
        return base**exponent
    if base.is_positive:
        return held_power(base, exponent)
    coefficient, rest = base.as_independent(*base.free_symbols, as_Add=False)
    if coefficient.is_negative:
        coefficient, rest = -coefficient, -rest
    return held_power(coefficient, exponent) * rest**exponent


def exponential(argument: sympy.Expr) -> sympy.Expr:
    """``exp(argument)``. SymPy would turn ``exp(n*log(3))`` into 3**n and work that out."""
    powers, rest = S.One, S.Zero
    for term in sympy.Add.make_args(argument):
        coefficient, factor = term.as_coeff_Mul()
        if isinstance(factor, log):
            powers *= power(factor.args[0], coefficient)
        else:
            rest += term
    if has_power_of_sum(rest) or any(map(_hides_large_power, sympy.Add.make_args(rest))):
        return powers * held_power(S.Exp1, rest)
    return powers * sympy.exp(rest)


def _hides_large_power(term: sympy.Expr) -> bool:
    """Whether ``exp`` would combine n*log(x) inside this product into a large log(x**n)."""
    return any(
        product.args[0].is_Rational and bit_size(product.args[0]) > 8 and product.has(log)
        for factor in sympy.Mul.make_args(term)
        for product in factor.atoms(sympy.Mul)
    )


#: A power up to this is written as a factor; a higher one stays in its exponent or logarithm.
SMALL_POWER = 4


def is_small(exponent: sympy.Expr) -> bool:
    return bool(exponent.is_Rational and max(abs(exponent.p), exponent.q) <= SMALL_POWER)


def has_power_of_sum(expr: sympy.Expr) -> bool:
    """Whether it has a high power of a sum of numbers, which SymPy multiplies out to compare it."""
    powers = (part for part in expr.atoms(sympy.Pow) if part.base.is_Add and part.is_number)
    return not all(is_small(part.exp) for part in powers)
