"""What the special functions share: their SymPy side, which follows from their records."""

from collections.abc import Callable, Iterator
from typing import Any

import mpmath
import numpy as np
import sympy
from flint import arb
from sympy import Expr
from sympy.core.function import ArgumentIndexError

from symbounds.expr.function import find_record, record_of
from symbounds.expr.inequality import Inequality, at_least, at_most
from symbounds.numeric.precision import Precision, from_mpf, to_mpf


def _ball(number: sympy.Expr, bits: int) -> arb:
    if number.is_Rational:
        return arb(int(number.p)) / int(number.q)
    return from_mpf(number._to_mpmath(bits + 20))


def by_arb(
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


class Special(sympy.Function):
    """A real function whose derivative, numbers and LaTeX are those of its record."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._imp_ = staticmethod(cls._for_lambdify)

    @classmethod
    def _for_lambdify(cls, *arguments: Any) -> Any:
        if any(isinstance(argument, mpmath.mpf) for argument in arguments):
            return cls(*arguments, evaluate=False)._to_mpmath(mpmath.mp.prec)
        record = find_record(cls, len(arguments))
        assert record and record.numpy
        return np.asarray(record.numpy(*arguments))[()]

    def fdiff(self, argindex: int = 1) -> Expr:
        derivative = record_of(self).derivative
        if derivative is None or (found := derivative(*self.args)[argindex - 1]) is None:
            raise ArgumentIndexError(self, argindex)
        return found.value

    def _eval_evalf(self, prec: int) -> Expr | None:
        form = record_of(self).arb
        return by_arb(form, self.args, prec) if form else None

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        call = record_of(self).latex
        for plain, sized in (("(", r"\left("), (")", r"\right)"), (r"\|", r"\middle\|")):
            call = call.replace(plain, sized)
        for place, argument in [("i", "i"), *enumerate(map(printer._print, self.args), 1)]:
            call = call.replace(f"#{place}", argument)
        return call if exp is None else rf"\left({call}\right)^{{{exp}}}"


def from_0_to_1(*probabilities: Expr) -> Iterator[Inequality]:
    for probability in probabilities:
        yield from (at_least(probability, 0), at_most(probability, 1))


def inside_0_to_1(probability: Expr) -> tuple[Inequality, Inequality]:
    return at_least(probability, 0, strict=True), at_most(probability, 1, strict=True)


def is_probability(p: arb) -> bool:
    return bool(p >= 0 and p <= 1)


def count_in(x: arb) -> int | None:
    """The floor, if the ball settles it."""
    if not abs(x) < arb((1, 4096)):
        return None
    whole = x.unique_fmpz() if x.is_exact() else None
    whole = x.floor().unique_fmpz() if whole is None else whole
    return None if whole is None else int(whole)
