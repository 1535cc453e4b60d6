"""The rate of a formula as sample size and capacity grow, and accuracy and confidence tighten.

A formula is reduced to an order: a set of monomials whose sum is within constant factors of it.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import reduce

import sympy
from sympy import Add, Expr, Mul, S, log

from symbounds.algebra.build import elementary, logarithm, raised
from symbounds.algebra.relaxation import relax
from symbounds.algebra.workspace import typically_negative, workspace
from symbounds.errors import BoundError
from symbounds.expr.function import definedness
from symbounds.expr.powers import base_and_exponent
from symbounds.model.parameter import Parameter, Role
from symbounds.model.setting import Setting
from symbounds.notation.write.glyphs import Notation
from symbounds.notation.write.latex import latex
from symbounds.notation.write.text import text
from symbounds.numeric.probes import enclose
from symbounds.prover.facts import Facts

#: Pairs of an atom and its exponent. An atom is a symbol, a logarithm, or a part kept whole.
Monomial = frozenset[tuple[Expr, Expr]]
Order = frozenset[Monomial]

_ONE: Monomial = frozenset()
_MOST_MONOMIALS = 64


@dataclass(frozen=True, repr=False)
class Rate:
    """O(expr) in the limit that ``regime`` states. ``tilde`` drops its log factors."""

    expr: Expr
    regime: str
    #: The expression of the Õ form; None if this is that form.
    _soft: Expr | None = field(default=None, compare=False)
    #: It is the rate of a lower bound, and prints as Ω.
    _lower: bool = False
    #: What its names print by.
    _setting: Setting | None = field(default=None, compare=False)

    @property
    def tilde(self) -> "Rate":
        """Without the logarithms of those quantities that also appear as powers."""
        return self if self._soft is None else replace(self, expr=self._soft, _soft=None)

    def latex(self, notation: Notation = "default") -> str:
        letter = (r"\tilde " if self._soft is None else "") + (r"\Omega" if self._lower else "O")
        return rf"{letter}\left({latex(self.expr, notation, setting=self._setting)}\right)"

    def __repr__(self) -> str:
        plain, soft = ("Ω", "Ω̃") if self._lower else ("O", "Õ")
        return f"{soft if self._soft is None else plain}({text(self.expr)})"

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"


def big_o(
    expr: Expr,
    facts: Facts,
    parameter: Callable[[str], Parameter],
    lower: bool = False,
    setting: Setting | None = None,
) -> Rate:
    """The rate of a sum or product of powers and logarithms, or of a Lambert W solution."""
    with workspace(facts):
        expr = elementary(expr, facts)
        if expr.has(sympy.LambertW):  # Its bracket is tight within a constant factor.
            expr = relax(expr, True, facts)
        limit = _Limit(facts.plus(*definedness(expr)), parameter)
        sign, order = limit.order(expr)
        if sign < 0:
            raise BoundError(f"{text(expr)} is negative in the limit, so it has no rate.")
        return Rate(
            _written(order), limit.regime(expr), _written(limit.without_logs(order)), lower, setting
        )


@dataclass
class _Limit:
    facts: Facts
    parameter: Callable[[str], Parameter]
    #: Arguments of logarithms that had to be taken as large.
    ratios: set[Expr] = field(default_factory=set)

    def trend(self, atom: Expr) -> int:
        """1 for an atom that grows without limit, -1 for one that tends to 0, else 0."""
        if not atom.is_Symbol:
            return int(isinstance(atom, log) and not atom.args[0].is_Add)
        known = self.parameter(atom.name)
        if known.role in (Role.CHANCE, Role.ACCURACY):
            return -1
        is_large = known.role in (Role.SIZE, Role.CAPACITY) and not known.domain.has_zero
        return int(known.domain.high is None and (known.whole or is_large))

    def regime(self, expr: Expr) -> str:
        moving = sorted(filter(self.trend, expr.free_symbols), key=str)
        limits = [f"{name} -> {'0' if self.trend(name) < 0 else 'inf'}" for name in moving]
        return ", ".join(limits + sorted(f"{text(ratio)} -> inf" for ratio in self.ratios))

    def order(self, expr: Expr) -> tuple[int, Order]:
        """The sign in the limit, and the order of the size."""
        if expr.is_number:
            value = enclose(expr, {}, 256)
            if value > 0 or value < 0:
                return 1 if value > 0 else -1, frozenset([_ONE])
            if expr == 0:
                return 1, frozenset()
        elif expr.is_Symbol and (expr.is_nonnegative or self.facts.shows_positive(expr)):
            return 1, _alone(expr)
        elif expr.is_Add:
            return self.of_sum(expr)
        elif expr.is_Mul:
            signs, orders = zip(*map(self.order, expr.args), strict=True)
            return int(Mul(*signs)), reduce(self.times, orders)
        elif isinstance(expr, log):
            return self.of_log(expr.args[0])
        elif isinstance(expr, sympy.Abs):
            # SymPy writes sqrt(log(N)**2) so.
            return 1, self.order(expr.args[0])[1]
        elif base_and_exponent(expr)[0] not in (expr, S.Exp1):
            return self.of_power(*base_and_exponent(expr))
        raise BoundError(
            f"big_o covers sums and products of powers and logarithms, and {text(expr)} is not "
            "one; relax() the solution, or parse a formula with such a bound in its place."
        )

    def of_sum(self, expr: Expr) -> tuple[int, Order]:
        parts = [self.order(term) for term in expr.args]
        sides = {s: [m for sign, order in parts if sign == s for m in order] for s in (1, -1)}
        if sign := self.winner(sides):
            return sign, self.leading(sides[sign])
        is_algebraic = all(power.exp.is_Rational for power in expr.atoms(sympy.Pow))
        if is_algebraic and (known := self.facts.sign(expr)):
            return known, _alone(known * expr)
        moving = {sign: [self.moving(m) for m in side] for sign, side in sides.items()}
        if sign := self.winner(moving):
            return sign, self.leading(sides[sign])
        pairs = [term.as_coeff_Mul() for term in expr.args]
        logs = [(c, part) for c, part in pairs if isinstance(part, log) and abs(c) == 1]
        if len(logs) > 1:
            # log(N) - log(d) is the logarithm of a ratio.
            joined = log(Mul(*(part.args[0] ** c for c, part in logs)), evaluate=False)
            return self.order(expr - Add(*(c * part for c, part in logs)) + joined)
        raise BoundError(
            f"The terms of {text(expr)} may cancel, so it has no one rate; give values that "
            "settle which term leads."
        )

    def winner(self, sides: dict[int, list[Monomial]]) -> int:
        """The sign of the terms that outgrow all those of the other sign, or 0."""
        for sign in (1, -1):
            if all(any(self.below(m, big, True) for big in sides[sign]) for m in sides[-sign]):
                return sign
        return 0

    def moving(self, monomial: Monomial) -> Monomial:
        """Without the positive names that stay fixed."""
        fixed = {atom for atom, _ in monomial if atom.is_Symbol and atom.is_positive}
        return frozenset(pair for pair in monomial if pair[0] not in fixed or self.trend(pair[0]))

    def of_power(self, base: Expr, exponent: Expr) -> tuple[int, Order]:
        if not exponent.is_Rational:
            # Constants in the base count here, so it stays as it is.
            self.order(exponent)
            return 1, _alone(raised(base, exponent))
        sign, order = self.order(base)
        if sign < 0 and not exponent.is_Integer:
            raise BoundError(f"{text(base)} is negative in the limit, so its root has no rate.")
        if exponent < 0 and len(order) > 1:
            order = _alone(_written(order))
        return sign ** abs(exponent.p), frozenset(_power(m, exponent) for m in order)

    def of_log(self, argument: Expr) -> tuple[int, Order]:
        constant, rest = argument.as_coeff_Add()
        if constant == 1:
            sign, order = self.order(rest)
            if all(self.below(m, _ONE, True) for m in order):
                return sign, order
            if sign > 0 and not any(self.below(_ONE, m, True) for m in order):
                return 1, _alone(log(1 + _written(order)))
        order = self.order(argument)[1]
        if len(order) == 1 and typically_negative(_written(order) - 1):
            inverse = _power(next(iter(order)), S.NegativeOne)
            if not self.below(inverse, _ONE):
                return -1, self.leading(self.log_of(inverse))
        if rising := [m for m in order if not self.below(m, _ONE)]:
            return 1, self.leading(log_m for m in rising for log_m in self.log_of(m))
        raise BoundError(
            f"big_o cannot tell how fast log({text(argument)}) grows or vanishes; "
            "write it as log(1 + x), or give values."
        )

    def log_of(self, monomial: Monomial) -> Iterable[Monomial]:
        """The terms of the logarithm of a monomial, which is taken to be large."""
        pairs = sorted(monomial, key=lambda pair: sympy.default_sort_key(pair[0]))
        growing = [pair for pair in pairs if self.trend(pair[0]) * pair[1] > 0]
        others = [pair for pair in pairs if pair not in growing]
        if len(others) == 1 and others[0][0].is_Pow and self.facts.shows_positive(_mul(others) - 1):
            yield from self.order(logarithm(_mul(others), self.facts))[1]
        elif others:
            # A ratio such as N/d stays whole. It takes what grows, or else what shrinks.
            top = [pair for pair in growing if pair[1] > 0] or growing
            growing = [pair for pair in growing if pair not in top]
            self.ratios.add(_mul(top + others))
            yield from _alone(log(_mul(top + others)))
        for atom, _ in growing:
            yield from _alone(log(atom ** self.trend(atom)))

    def variable(self, atom: Expr) -> tuple[Expr, int]:
        """The moving symbol that an atom is a repeated logarithm of, and how many logs deep."""
        inner, depth = atom, 0
        while isinstance(inner, log):
            inner, depth = base_and_exponent(inner.args[0])[0], depth + 1
        return (inner, depth) if inner.is_Symbol and self.trend(inner) else (atom, 0)

    def below(self, small: Monomial, big: Monomial, strictly: bool = False) -> bool:
        """Whether small/big stays bounded, or tends to 0, however the variables move."""
        decisive: dict[Expr, int] = {}
        ratio = _times(big, _power(small, S.NegativeOne))
        for atom, exponent in sorted(ratio, key=lambda pair: self.variable(pair[0])[1]):
            decisive.setdefault(self.variable(atom)[0], self.trend(atom) * exponent)
        return all(lead > 0 for lead in decisive.values()) and bool(decisive or not strictly)

    def leading(self, monomials: Iterable[Monomial]) -> Order:
        found = set(monomials)
        if len(found) > _MOST_MONOMIALS:
            raise BoundError(
                f"big_o keeps at most {_MOST_MONOMIALS} terms; give values to some parameters."
            )
        return frozenset(m for m in found if not any(self.below(m, big, True) for big in found))

    def times(self, first: Order, second: Order) -> Order:
        return self.leading(_times(a, b) for a in first for b in second)

    def without_logs(self, order: Order) -> Order:
        atoms = {atom for monomial in order for atom, _ in monomial}
        powers = {atom for atom in atoms if atom.is_Symbol}
        hidden = {
            atom for atom in atoms - powers if self.trend(atom) and atom.free_symbols <= powers
        }
        return self.leading(frozenset(pair for pair in m if pair[0] not in hidden) for m in order)


def _alone(atom: Expr) -> Order:
    return frozenset([frozenset([(atom, S.One)])])


def _power(monomial: Monomial, exponent: Expr) -> Monomial:
    return frozenset((atom, own * exponent) for atom, own in monomial)


def _times(first: Monomial, second: Monomial) -> Monomial:
    exponents = dict(first)
    for atom, exponent in second:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return frozenset(pair for pair in exponents.items() if pair[1] != 0)


def _mul(pairs: Iterable[tuple[Expr, Expr]]) -> Expr:
    return Mul(*(atom**exponent for atom, exponent in pairs))


def _written(order: Order) -> Expr:
    """The sum, with shared factors in front and a sum of square roots under one root."""
    if len(order) < 2:
        return Add(*map(_mul, order))
    shared = frozenset.intersection(*order)
    rests = [monomial - shared for monomial in order]
    if all(exponent.q == 2 for rest in rests for _, exponent in rest):
        return _mul(shared) * sympy.sqrt(Add(*(_mul(_power(rest, S(2))) for rest in rests)))
    return _mul(shared) * Add(*map(_mul, rests))
