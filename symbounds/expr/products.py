"""Products and powers in SymPy's own form, without its search for the sign of every factor.

That search takes nine tenths of the time that SymPy needs to build the VC bound.
"""

from functools import cmp_to_key

import sympy
from sympy import S

from symbounds.errors import BoundError
from symbounds.expr.powers import held_power
from symbounds.expr.trees import build

#: Past this, a number in an exponent can make SymPy work out a long power on the side.
_SMALL = 1000
_LONG_POLYNOMIAL = 100
_SYMPY_ORDER = cmp_to_key(sympy.Basic.compare)


#: Of a power whose base may be negative, such as (1 - epsilon)**1000000.
MAX_DEGREE = 1_000_000


def degree(expr: sympy.Basic, with_bits: bool = False) -> int:
    """The degree as a polynomial; with bits, a long coefficient counts like a power."""
    if expr.is_Rational:
        return int(max(abs(expr.p), expr.q).bit_length()) * with_bits
    if expr.is_Pow and expr.exp.is_Rational:
        return degree(expr.base, with_bits) * int(abs(expr.exp.p) // expr.exp.q or 1)
    return max((degree(part, with_bits) for part in expr.args), default=1)


def product(*parts: sympy.Expr) -> sympy.Expr:
    factors = [factor for part in parts for factor in sympy.Mul.make_args(part)]
    numeric, others = sympy.sift(factors, _has_numeric_base, binary=True)
    shares_base = len({factor.as_base_exp()[0] for factor in others}) < len(others)
    if shares_base or any(part.is_Pow and not part.base.is_Integer for part in numeric):
        return sympy.Mul(*factors)
    number = numeric[0] if len(numeric) == 1 else sympy.Mul(*numeric)
    coefficient, radicals = number.as_coeff_mul()
    others += radicals
    if not coefficient or not others or (len(others) == 1 and others[0].is_Add):
        return sympy.Mul(coefficient, *others)
    others.sort(key=_SYMPY_ORDER)
    return sympy.Mul(*[coefficient] * (coefficient is not S.One), *others, evaluate=False)


def _has_numeric_base(factor: sympy.Expr) -> bool:
    return bool(factor.is_Number or (factor.is_Pow and factor.base.is_Number))


def fast_power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    if not exponent.is_Rational:
        return _general_power(base, exponent)
    if exponent not in (0, 1) and not base.is_number:
        if abs(exponent.p) > exponent.q and degree(base, True) * abs(exponent) > MAX_DEGREE:
            if is_plainly_positive(base):
                return held_power(base, exponent)
            raise BoundError(
                f"Multiplied out, this power would pass the limit of degree {MAX_DEGREE}; "
                "write a name for the exponent, and give its value to solve"
            )
        if base.is_Symbol or base.is_Add or isinstance(base, sympy.log):
            return sympy.Pow(base, exponent, evaluate=False)
        if base.is_Pow and (exponent.is_Integer or is_plainly_positive(base.base)):
            return fast_power(base.base, product(base.exp, exponent))
        if base.is_Mul and exponent.is_Integer:
            return product(*(fast_power(factor, exponent) for factor in base.args))
        if base.is_Mul and base.as_coeff_Mul()[0].is_positive:
            return _root_of_product(base, exponent)
    return build(sympy.Pow, base, exponent)


def _general_power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    """SymPy would multiply out (2**N)**(10**9/N), 3**(10**9*log(2)/log(3)) and 2**(N + 10**9)."""
    inner, first = base.as_base_exp()
    if first != 1 and not base.is_Rational and inner.is_positive:
        return fast_power(inner, first * exponent)
    has_large = any(abs(part.p) > _SMALL * part.q for part in exponent.atoms(sympy.Rational))
    if has_large and base is not S.Exp1 and base.is_positive:
        if exponent.is_number:
            return build(sympy.exp, exponent * build(sympy.log, base))
        return held_power(base, exponent)
    if first == 1 and not (base.is_number or exponent.is_number or exponent.has(sympy.log)):
        return sympy.Pow(base, exponent, evaluate=False)
    return build(sympy.Pow, base, exponent)


def _root_of_product(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    plain, rest = sympy.sift(base.args, lambda part: is_plainly_positive(part, True), binary=True)
    roots = [fast_power(factor, exponent) for factor in plain]
    if len(rest) > 1:
        roots.append(sympy.Pow(product(*rest), exponent, evaluate=False))
    elif rest:
        roots.append(fast_power(rest[0], exponent))
    return product(*roots)


def is_plainly_positive(expr: sympy.Expr, or_zero: bool = False) -> bool:
    """Whether it is built from positive numbers and symbols alone."""
    if expr.is_Add or expr.is_Mul:
        return all(is_plainly_positive(part, or_zero) for part in expr.args)
    if expr.is_Pow:
        return is_plainly_positive(expr.base, or_zero)
    if expr.is_Atom or expr.is_number:
        return bool(expr.is_nonnegative if or_zero else expr.is_positive)
    return isinstance(expr, sympy.exp | held_power)


def has_long_polynomial(expr: sympy.Expr) -> bool:
    """Whether it has a sum of a degree at which SymPy's search for a sign takes minutes."""
    sums = (node for node in sympy.preorder_traversal(expr) if node.is_Add and not node.is_number)
    return any(degree(total) > _LONG_POLYNOMIAL for total in sums)
