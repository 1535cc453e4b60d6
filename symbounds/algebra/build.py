"""Take SymPy trees apart and put them together, in readable forms and with no number expanded."""

from collections.abc import Mapping

import sympy
from sympy import Add, Expr, Mul, S

from symbounds.algebra.workspace import typically_negative
from symbounds.expr.function import find_record
from symbounds.expr.powers import SMALL_POWER, base_and_exponent, held_power, is_small
from symbounds.expr.products import fast_power
from symbounds.expr.products import product as multiplied
from symbounds.expr.trees import Constructor, build, has_minus, rewrite, substitute
from symbounds.prover.facts import Facts

_NO_FACTS = Facts()


def split(expr: Expr, symbol: Expr, head: type[Add | Mul]) -> tuple[Expr, list[Expr]]:
    """A sum or product as its part without the symbol, and its operands with it."""
    operands = expr.args if isinstance(expr, head) else (expr,)
    inside = [operand for operand in operands if operand.has(symbol)]
    return head._from_args([part for part in operands if part not in inside]), inside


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
        return fast_power(base, exponent)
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
    return bool(exponent.is_noninteger) or facts.shows_positive(
        base, strict=not exponent.is_nonzero
    )


def _is_tower(factor: Expr) -> bool:
    return not is_small(base_and_exponent(factor)[1])


def readably(head: Constructor, *arguments: Expr) -> Expr:
    """As ``trees.build``, but roots, exponentials and logarithms keep their readable forms."""
    if head in (sympy.exp, sympy.log):
        return exponential(*arguments) if head is sympy.exp else logarithm(*arguments)
    return raised(*arguments) if head in (sympy.Pow, held_power) else build(head, *arguments)


def with_values(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    return substitute(expr, values, readably)


def elementary(expr: Expr, facts: Facts) -> Expr:
    """With no power tower in a logarithm, and functions written out in their special cases."""

    def written_out(part: Expr) -> Expr | None:
        record = find_record(part.func, len(part.args))
        if not (isinstance(part, sympy.log) or (record and record.special_cases)):
            return None
        arguments = tuple(elementary(argument, facts) for argument in part.args)
        if isinstance(part, sympy.log) and any(map(_is_tower, Mul.make_args(arguments[0]))):
            return logarithm(arguments[0], facts)
        values = record.values_of(arguments) if record else {}
        for case in record.cases if record else ():
            is_met = values[case.argument.name] == substitute(case.equals, values)
            if is_met and all(is_whole(values[count.name], facts.whole) for count in case.whole):
                return with_values(case.value, values)
        return part if arguments == part.args else build(part.func, *arguments)

    return rewrite(expr, written_out)


def without_denominators(parts: list[Expr]) -> list[Expr]:
    """The parts times one positive factor that clears whole powers of symbols below."""
    below: dict[Expr, Expr] = {}
    for term in (term for part in parts for term in Add.make_args(part)):
        for base, exponent in map(base_and_exponent, Mul.make_args(term)):
            if base.is_Symbol and base.is_positive and exponent.is_Integer and exponent < 0:
                below[base] = max(below.get(base, 0), -exponent)
    factor = Mul(*(base**exponent for base, exponent in below.items()))
    return [Add(*(term * factor for term in Add.make_args(part))) for part in parts]
