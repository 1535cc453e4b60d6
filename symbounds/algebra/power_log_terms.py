"""Read an expression as a sum of terms ``coefficient * u**p * log(u)**q`` for some kernel u."""

from collections.abc import Iterable, Iterator
from functools import reduce

import sympy
from sympy import Add, Expr, Mul, S

from symbounds.algebra.build import exponential, logarithm, raised, split
from symbounds.algebra.goals import Goal, NoClosedForm
from symbounds.expr.powers import base_and_exponent

#: The coefficient of each pair of exponents (p, q).
Terms = dict[tuple[Expr, Expr], Expr]

CONSTANT, LINEAR, LOG = (S.Zero, S.Zero), (S.One, S.Zero), (S.Zero, S.One)
_MOST_TERMS = 12
_MOST_KERNELS = 12


def kernels(expr: Expr, unknown: sympy.Symbol) -> list[Expr]:
    """The parts around the unknown, innermost first."""
    found = (
        node
        for node in sympy.postorder_traversal(expr)
        if node not in (expr, unknown) and not node.is_Mul and node.has(unknown)
        if not node.is_Pow or node.exp.has(unknown)
    )
    return list(dict.fromkeys(found))[:_MOST_KERNELS]


class Reader:
    """Reads expressions in one kernel. Every rewriting holds under the goal's facts."""

    def __init__(self, goal: Goal, kernel: Expr) -> None:
        self.goal, self.kernel, self.unknown = goal, kernel, goal.unknown

    def terms(self, expr: Expr) -> Terms:
        if expr == self.kernel:
            return {LINEAR: S.One}
        if not expr.has(self.unknown):
            return {CONSTANT: expr}
        if expr == self.unknown:
            return self._unknown()
        if expr.is_Add:
            return _added(pair for term in expr.args for pair in self.terms(term).items())
        if expr.is_Mul:
            return reduce(_times, map(self.terms, expr.args))
        if isinstance(expr, sympy.log):
            return self._log(expr.args[0])
        base, exponent = base_and_exponent(expr)
        if base is expr:
            raise NoClosedForm
        if exponent.has(self.unknown):
            return self._exponential(self._log_of_power(base, exponent))
        return self._power(self.terms(base), exponent)

    def _unknown(self) -> Terms:
        """The unknown in terms of a kernel that is linear in it, or the exponential of such."""
        base, exponent = base_and_exponent(self.kernel)
        plain = Reader(self.goal, self.unknown)
        is_exponential = exponent.has(self.unknown)
        line = plain._log_of_power(base, exponent) if is_exponential else plain.terms(self.kernel)
        if set(line) - {CONSTANT} != {LINEAR}:
            raise NoClosedForm
        slope = line[LINEAR]
        self.goal.sign(slope)
        shift = -line.get(CONSTANT, S.Zero) / slope
        return _added([(LOG if is_exponential else LINEAR, 1 / slope), (CONSTANT, shift)])

    def _power(self, base: Terms, exponent: Expr) -> Terms:
        if len(base) != 1:
            if exponent not in (2, 3, 4):
                raise NoClosedForm
            return reduce(_times, [base] * int(exponent))
        [((p, q), coefficient)] = base.items()
        if not exponent.is_Integer:
            if q != 0:
                raise NoClosedForm
            self.goal.require(self.kernel)
            self.goal.require(coefficient)
        return {(p * exponent, q * exponent): raised(coefficient, exponent)}

    def _exponential(self, argument: Terms) -> Terms:
        if set(argument) - {CONSTANT} != {LOG}:
            raise NoClosedForm
        return {(argument[LOG], S.Zero): exponential(argument.get(CONSTANT, S.Zero))}

    def _log_of_power(self, base: Expr, exponent: Expr) -> Terms:
        self.goal.require(base, strict=True)
        return _times(self.terms(exponent), self._log(base))

    def _log(self, argument: Expr) -> Terms:
        """The logarithm of a positive argument."""
        if argument == self.kernel:
            return {LOG: S.One}
        if not argument.has(self.unknown):
            return {CONSTANT: logarithm(argument, self.goal.facts)}
        if argument.is_Mul:
            coefficient, factors = split(argument, self.unknown, Mul)
            for factor in factors:
                self.goal.require(factor, strict=True)
            return _added(
                pair for part in (coefficient, *factors) for pair in self._log(part).items()
            )
        base, exponent = base_and_exponent(argument)
        if base is not argument:
            return self._log_of_power(base, exponent)
        inside = self.terms(argument)
        if len(inside) != 1 or any(q for _, q in inside):
            raise NoClosedForm
        [((p, _), coefficient)] = inside.items()
        self.goal.require(self.kernel, strict=True)
        return _added([(LOG, p), (CONSTANT, logarithm(coefficient))])


def _added(pairs: Iterable[tuple[tuple[Expr, Expr], Expr]]) -> Terms:
    groups: dict[tuple[Expr, Expr], list[Expr]] = {}
    for exponents, coefficient in pairs:
        groups.setdefault(exponents, []).append(coefficient)
    if len(groups) > _MOST_TERMS:
        raise NoClosedForm
    sums = ((exponents, Add(*parts)) for exponents, parts in groups.items())
    return {exponents: total for exponents, total in sums if total != 0}


def _times(first: Terms, second: Terms) -> Terms:
    def products() -> Iterator[tuple[tuple[Expr, Expr], Expr]]:
        for (p, q), a in first.items():
            for (r, s), b in second.items():
                yield (p + r, q + s), a * b

    return _added(products())
