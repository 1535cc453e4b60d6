"""The SymPy side of the special functions. Their numbers come from the Arb and NumPy forms."""

from collections.abc import Callable
from typing import Any

import mpmath
import sympy
from flint import arb
from sympy import S, log
from sympy.core.function import ArgumentIndexError

from symbounds.functions import arb_forms
from symbounds.numeric.precision import Precision, to_mpf

#: Sums of at most this many terms are written out when their arguments are rational.
_SHORT_SUM = 200


def _ball(number: sympy.Expr, bits: int) -> arb:
    if number.is_Rational:
        return arb(number.p) / number.q
    sign, mantissa, exponent, _ = number._to_mpmath(bits + 20)._mpf_
    return arb((int(-mantissa if sign else mantissa), int(exponent)))


def _by_arb(
    form: Callable[..., arb], arguments: tuple[sympy.Expr, ...], prec: int
) -> sympy.Expr | None:
    if not all(argument.is_number and argument.is_real for argument in arguments):
        return None
    for bits in (prec + 40, 4 * prec + 200, 16 * prec + 2400):
        with Precision(bits):
            value = form(*(_ball(argument, bits) for argument in arguments))
            if value.rel_accuracy_bits() >= prec and value.is_finite():
                return sympy.Float(to_mpf(value), precision=prec)
    return None


def _for_lambdify(name: str) -> Callable[..., Any]:
    def implementation(*arguments: Any) -> Any:
        if any(isinstance(argument, mpmath.mpf) for argument in arguments):
            return globals()[name](*arguments, evaluate=False)._to_mpmath(mpmath.mp.prec)
        from symbounds.functions import numpy_forms

        return getattr(numpy_forms, name)(*arguments)[()]

    return implementation


class _Special(sympy.Function):
    """A real function with an Arb form and a NumPy form of its own name."""

    is_extended_nonnegative = True
    latex_form: str

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._imp_ = staticmethod(_for_lambdify(cls.__name__))

    def _eval_evalf(self, prec: int) -> sympy.Expr | None:
        return _by_arb(getattr(arb_forms, type(self).__name__), self.args, prec)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        call = self.latex_form % tuple(printer._print(argument) for argument in self.args)
        return call if exp is None else rf"\left({call}\right)^{{{exp}}}"


class kl(_Special):
    """``kl(q, p)``: the relative entropy of a coin of bias q from a coin of bias p."""

    nargs = 2
    latex_form = r"\operatorname{kl}\left(%s \,\middle\|\, %s\right)"

    @classmethod
    def eval(cls, q: sympy.Expr, p: sympy.Expr) -> sympy.Expr | None:
        if q.is_Number and p.is_Number and 0 <= q <= 1 and 0 <= p <= 1:
            if (q - p).is_zero:
                return S.Zero
            if p.is_zero or (1 - p).is_zero:
                return S.Infinity
        return None

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        q, p = self.args
        if argindex == 1:
            return log(q / p) - log((1 - q) / (1 - p))
        return (p - q) / (p * (1 - p))

    def _eval_rewrite_as_log(self, q: sympy.Expr, p: sympy.Expr, **_: Any) -> sympy.Expr:
        return sum(a * log(a / b) for a, b in ((q, p), (1 - q, 1 - p)) if not a.is_zero)


class kl_inverse(_Special):
    """``kl_inverse(q, c)``: the largest p with ``kl(q, p) <= c``."""

    nargs = 2
    is_finite = True
    latex_form = r"\operatorname{kl}^{-1}\left(%s, %s\right)"

    @classmethod
    def eval(cls, q: sympy.Expr, c: sympy.Expr) -> sympy.Expr | None:
        if q.is_Number and 0 <= q <= 1 and c.is_nonnegative and (c.is_zero or q == 1):
            return q
        return None

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        divergence = kl(self.args[0], self)
        return (-divergence.fdiff(1) if argindex == 1 else 1) / divergence.fdiff(2)


class binomial_cdf(_Special):
    """``binomial_cdf(k, N, p)``: the chance of at most k heads in N tosses. Counts round down."""

    nargs = 3
    is_finite = True
    latex_form = r"\operatorname{Bin}\left(%s, %s, %s\right)"

    @classmethod
    def eval(cls, k: sympy.Expr, n: sympy.Expr, p: sympy.Expr) -> sympy.Expr | None:
        if k.is_Integer and n.is_Integer and p.is_Number and 0 <= p <= 1 and n >= 0:
            if k >= n:
                return S.One
            if k < 0 or p == 1:
                return S.Zero
        return None

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        if argindex != 3:
            raise ArgumentIndexError(self, argindex)
        k, n, p = self.args
        k, n = (sympy.floor(count) if count.is_Number else count for count in (k, n))
        return -(n - k) * binomial(n, k) * power(p, k) * power(1 - p, n - k - 1)


class binomial_sum(_Special):
    """``binomial_sum(N, d)``: the sum of ``binomial(N, i)`` for i = 0…d. Counts round down."""

    nargs = 2
    is_finite = True
    latex_form = r"\sum_{i=0}^{%s} \binom{%s}{i}"

    @classmethod
    def eval(cls, n: sympy.Expr, d: sympy.Expr) -> sympy.Expr | None:
        if n.is_Integer and d.is_Integer and 0 <= min(n, d) <= _SHORT_SUM and n < 2**64:
            return sympy.Add(*(sympy.binomial(n, i) for i in range(min(n, d) + 1)))
        return None

    def _eval_is_positive(self) -> bool | None:
        return True if all(argument.is_nonnegative for argument in self.args) else None

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        total = self.latex_form % tuple(printer._print(part) for part in reversed(self.args))
        return total if exp is None else rf"\left({total}\right)^{{{exp}}}"


class held_binomial(sympy.binomial):
    """A binomial coefficient of numbers, too large to work out."""

    @classmethod
    def eval(cls, n: sympy.Expr, k: sympy.Expr) -> None:
        return None

    def _eval_evalf(self, prec: int) -> sympy.Expr | None:
        return _by_arb(arb_forms.binomial, self.args, prec)

    def _sympystr(self, printer: Any) -> str:
        return "binomial({}, {})".format(*map(printer._print, self.args))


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
_SHORT_POWER = 256


def _bits(number: sympy.Rational) -> int:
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
    bits = sum(_bits(number) for number in numbers if number.is_Rational and abs(number) != 1)
    # A symbol's power is held too: to find a sign, SymPy may build a polynomial of that degree.
    bits = bits or int(bool(base.is_positive and abs(exponent) > _SHORT_POWER))
    if bits * max(abs(exponent.p), exponent.q - 1) <= _SHORT_POWER:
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
    if any(_hides_large_power(term) for term in sympy.Add.make_args(rest)):
        return powers * held_power(S.Exp1, rest)
    return powers * sympy.exp(rest)


def _hides_large_power(term: sympy.Expr) -> bool:
    """Whether ``exp`` would combine n*log(x) inside this product into a large log(x**n)."""
    return any(
        product.args[0].is_Rational and _bits(product.args[0]) > 8 and product.has(log)
        for factor in sympy.Mul.make_args(term)
        for product in factor.atoms(sympy.Mul)
    )


def binomial(n: sympy.Expr, k: sympy.Expr) -> sympy.Expr:
    """``binomial(n, k)``, held unevaluated where it is long."""
    short = k.is_Integer and (not n.is_number or (n.is_Integer and _bits(n) * k <= _SHORT_POWER))
    return sympy.binomial(n, k) if short or not k.is_number else held_binomial(n, k)
