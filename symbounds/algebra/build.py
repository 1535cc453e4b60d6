"""Take SymPy trees apart and put them together, in readable forms and with no number expanded."""

from collections.abc import Mapping
from fractions import Fraction

import sympy
from sympy import Add, Expr, Mul, S

from symbounds.algebra.patience import ask
from symbounds.expr.products import power
from symbounds.expr.products import product as multiplied
from symbounds.expr.trees import Inequality, at_least, build, names_in
from symbounds.functions.symbolic import base_and_exponent, binomial_cdf, held_power, kl, kl_inverse
from symbounds.numeric.probes import enclose
from symbounds.prover.facts import Facts
from symbounds.symbols import parameter

#: A power up to this is written as a factor; a higher one stays in its exponent or logarithm.
SMALL_POWER = 4

_NO_FACTS = Facts()
_TYPICAL: dict[str, int | Fraction] = {
    "N": 10**6,
    "growth": 10**6,
    "delta": Fraction(1, 20),
    "epsilon": Fraction(1, 10),
}


def _typical_value(name: str) -> int | Fraction:
    known = parameter(name)
    if known.whole:
        return _TYPICAL.get(name, 10)
    if known.may_be_zero:
        return Fraction(1, 100)
    return _TYPICAL.get(name, 2 if known.capacity else Fraction(1, 3))


def typically_negative(expr: Expr) -> bool:
    """The sign at ordinary values. It chooses between valid forms, and never proves anything."""
    return bool(enclose(expr, {name: _typical_value(name) for name in names_in(expr)}) < 0)


def split(expr: Expr, symbol: Expr, head: type[Add | Mul]) -> tuple[Expr, list[Expr]]:
    """A sum or product as its part without the symbol, and its operands with it."""
    operands = expr.args if isinstance(expr, head) else (expr,)
    inside = [operand for operand in operands if operand.has(symbol)]
    return head._from_args([part for part in operands if part not in inside]), inside


def is_small(exponent: Expr) -> bool:
    return bool(exponent.is_Rational and max(abs(exponent.p), exponent.q) <= SMALL_POWER)


def is_whole(expr: Expr, whole: frozenset[str]) -> bool:
    if expr.is_Symbol:
        return expr.name in whole
    if expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_nonnegative):
        return all(is_whole(argument, whole) for argument in expr.args)
    return bool(expr.is_Integer) or isinstance(expr, sympy.floor | sympy.ceiling)


def raised(base: Expr, exponent: Expr) -> Expr:
    """``base**exponent`` for a base that is not negative, or a whole exponent."""
    if exponent == 1:
        return base
    inner, times = base_and_exponent(base)
    if inner is S.Exp1:
        return exponential(product(times, exponent))
    if exponent.is_Integer and base.is_Mul:
        return Mul(*(raised(factor, exponent) for factor in base.args))
    if base.is_Rational and base.p == 1 and exponent.could_extract_minus_sign():
        return raised(1 / base, -exponent)
    if not exponent.is_Rational:
        return power(base, exponent)
    result = build(sympy.Pow, base, exponent)
    # SymPy writes the tenth root of 1/80 as 2**(3/5)*5**(9/10)/10.
    if exponent.q > 2 and base.is_positive and result.is_Mul and _has_surd(result):
        return held_power(base, exponent)
    return result


def _has_surd(expr: Expr) -> bool:
    return any(factor.is_Pow and factor.base.is_Rational for factor in Mul.make_args(expr))


def product(first: Expr, second: Expr) -> Expr:
    """The product, with each difference in it turned the way round that is usually positive."""
    factors = []
    for factor in Mul.make_args(multiplied(first, second)):
        base, exponent = base_and_exponent(factor)
        is_difference = base.is_Add and exponent.is_Integer and any(map(has_minus, base.args))
        turn = is_difference and typically_negative(base)
        factors += [(-base) ** exponent, S.NegativeOne**exponent] if turn else [factor]
    return multiplied(*factors)


def quotient(top: Expr, bottom: Expr) -> Expr:
    return product(top, raised(bottom, S.NegativeOne))


def has_minus(term: Expr) -> bool:
    return bool(term.as_coeff_Mul()[0] < 0)


def exponential(argument: Expr) -> Expr:
    """``exp(argument)``, with exp(-log(4/delta)/d) as (delta/4)**(1/d).

    In a sum, a high multiple of a logarithm stays in the exponent, where floats can hold it.
    """
    logs = [factor for factor in Mul.make_args(argument) if isinstance(factor, sympy.log)]
    if len(logs) == 1:
        base, exponent = logs[0].args[0], argument / logs[0]
        return raised(1 / base, -exponent) if has_minus(exponent) else raised(base, exponent)
    outside, inside = [], []
    for term in Add.make_args(argument):
        times, factor = term.as_coeff_Mul()
        if isinstance(factor, sympy.log) and abs(times) <= SMALL_POWER:
            outside.append(raised(factor.args[0], times))
        else:
            inside.append(term)
    rest = Add(*inside)
    if any(isinstance(term.as_coeff_Mul()[1], sympy.log) for term in inside):
        return Mul(*outside, held_power(S.Exp1, rest))
    return Mul(*outside, build(sympy.exp, rest))


def logarithm(argument: Expr, facts: Facts = _NO_FACTS) -> Expr:
    """``log(argument)`` with no tower in it, and as -log(1/delta) rather than log(delta)."""
    towers, plain = [], []
    for factor in Mul.make_args(argument):
        base, exponent = base_and_exponent(factor)
        alone = factor is argument and abs(exponent) != 1
        if base is S.Exp1 and exponent != 1 and exponent != -1:
            towers.append(exponent)
        elif (alone or _is_tower(factor)) and _has_logarithm(base, exponent, facts):
            towers.append(exponent * logarithm(base, facts))
        else:
            plain.append(factor)
    rest = Mul(*plain)
    may_turn = not (rest.is_Add or rest.is_Rational or any(map(_is_tower, plain)))
    if may_turn and typically_negative(rest - 1):
        return Add(*towers, -sympy.log(1 / rest))
    return Add(*towers, sympy.log(rest))


def _has_logarithm(base: Expr, exponent: Expr, facts: Facts) -> bool:
    """Whether the base of a positive power is positive: not so in (-1)**2 and 0**0."""
    return bool(exponent.is_noninteger) or shows(facts, base, strict=not exponent.is_nonzero)


def _is_tower(factor: Expr) -> bool:
    return not is_small(base_and_exponent(factor)[1])


def with_values(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """As ``trees.substitute``, but roots, exponentials and logarithms keep their readable forms."""
    if expr.is_Symbol:
        return values.get(expr.name, expr)
    arguments = tuple(with_values(argument, values) for argument in expr.args)
    if arguments == expr.args:
        return expr
    if isinstance(expr, sympy.exp):
        return exponential(*arguments)
    if isinstance(expr, sympy.log):
        return logarithm(*arguments)
    if expr.is_Pow or isinstance(expr, held_power):
        return raised(*arguments)
    return build(expr.func, *arguments)


def elementary(expr: Expr, facts: Facts) -> Expr:
    """With no power tower in a logarithm, and special functions written out at a loss of 0."""
    arguments = tuple(elementary(argument, facts) for argument in expr.args)
    if isinstance(expr, sympy.log) and any(map(_is_tower, Mul.make_args(arguments[0]))):
        return logarithm(arguments[0], facts)
    if arguments and arguments[0] == 0:
        if isinstance(expr, kl):
            return -sympy.log(1 - arguments[1])
        if isinstance(expr, kl_inverse):
            return 1 - exponential(-arguments[1])
        if isinstance(expr, binomial_cdf) and is_whole(arguments[1], facts.whole):
            return raised(1 - arguments[2], arguments[1])
    return expr if arguments == expr.args else build(expr.func, *arguments)


def positive(margin: Expr, strict: bool) -> Inequality:
    """``margin > 0`` or ``margin >= 0``, with each term on the side where it has no minus sign."""
    terms = Add.make_args(margin)
    small = Add(*(-term for term in terms if has_minus(term)))
    large = Add(*(term for term in terms if not has_minus(term)))
    return Inequality(small, large, strict, flipped=bool(small.is_number))


def without_denominators(parts: list[Expr]) -> list[Expr]:
    """The parts times one positive factor that clears whole powers of symbols below."""
    below: dict[Expr, Expr] = {}
    for term in (term for part in parts for term in Add.make_args(part)):
        for base, exponent in map(base_and_exponent, Mul.make_args(term)):
            if base.is_Symbol and base.is_positive and exponent.is_Integer and exponent < 0:
                below[base] = max(below.get(base, 0), -exponent)
    factor = Mul(*(base**exponent for base, exponent in below.items()))
    return [Add(*(term * factor for term in Add.make_args(part))) for part in parts]


def shows(facts: Facts, margin: Expr, strict: bool = False) -> bool:
    """Whether the margin is known to be at least 0, or above 0."""
    return _by_parts(facts, margin, strict) or ask(facts, positive(margin, strict))


def _by_parts(facts: Facts, expr: Expr, strict: bool) -> bool:
    """Most signs follow from those of the parts, at a tenth of the cost of a proof."""
    if expr.is_Atom:
        return bool(expr.is_positive if strict else expr.is_nonnegative)
    if expr.is_Add:
        signs = (_by_parts(facts, term, strict=False) for term in expr.args)
        if any(map(has_minus, expr.args)) or not all(signs):
            return False
        return not strict or any(_by_parts(facts, term, strict) for term in expr.args)
    if expr.is_Mul:
        return all(_by_parts(facts, factor, strict) for factor in expr.args)
    if isinstance(expr, sympy.log):
        return ask(facts, at_least(expr.args[0], 1, strict))
    base, exponent = base_and_exponent(expr)
    return base is not expr and _by_parts(facts, base, strict or not exponent.is_positive)
