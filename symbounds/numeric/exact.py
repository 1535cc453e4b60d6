"""Exact arithmetic, for the ties that no precision resolves.

A value is a ratio of polynomials in atoms: primes with fractional exponents, logs of primes, e,
and opaque calls. Equal forms are equal numbers. Forms that differ are told apart with balls.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from flint import arb, fmpz

from symbounds.numeric.balls import BALLS, Number, size_in_bits
from symbounds.numeric.precision import Precision
from symbounds.numeric.program import Arithmetic, compiled

#: Rationals are worked out up to this many bits, and sums up to this many terms.
_MOST_BITS, _MOST_TERMS = 400_000, 300
_PRECISIONS = (128, 512, 2048, 8192)
_SMALL_PRIMES = (2, 3, 5, 7, 11, 13)


class Undefined(Exception):
    """The formula has no real value at this point."""


class Undecided(Exception):
    """Neither exact arithmetic nor the highest precision settles the question."""


@dataclass(frozen=True)
class _Call:
    """An operation of the ball arithmetic that has no simpler form. ``absolute`` holds a base."""

    operation: str
    arguments: tuple["Exact", ...]


#: An int is a prime, or a factor too large to split.
_Monomial = frozenset[tuple[int | _Call, Fraction]]
_Polynomial = frozenset[tuple[_Monomial, Fraction]]
_NO_ATOMS: _Monomial = frozenset()
_UNIT: _Polynomial = frozenset({(_NO_ATOMS, Fraction(1))})


def _collect(pairs: Iterable[tuple[Any, Fraction]]) -> frozenset[tuple[Any, Fraction]]:
    totals: dict[Any, Fraction] = {}
    for key, amount in pairs:
        totals[key] = totals[key] + amount if key in totals else amount
    if len(totals) > _MOST_TERMS:
        raise Undecided
    return frozenset(pair for pair in totals.items() if pair[1])


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _term(
    powers: Iterable[tuple[int | _Call, Fraction]], coefficient: Fraction
) -> tuple[_Monomial, Fraction]:
    """Move whole powers of primes into the coefficient, or out of it where they are huge."""
    kept = []
    for atom, exponent in _collect(powers):
        if isinstance(atom, int):
            moved = math.floor(exponent)
            if abs(moved) * atom.bit_length() > _MOST_BITS // 4:
                moved = -sympy.multiplicity(atom, abs(coefficient.numerator))
                moved += sympy.multiplicity(atom, coefficient.denominator)
            coefficient, exponent = coefficient * Fraction(atom) ** moved, exponent - moved
        if exponent:
            kept.append((atom, exponent))
    if _bits(coefficient) > _MOST_BITS:
        raise Undecided
    return frozenset(kept), coefficient


def _times(first: _Polynomial, second: _Polynomial) -> _Polynomial:
    if first is _UNIT or second is _UNIT:
        return second if first is _UNIT else first
    if len(first) * len(second) > 10 * _MOST_TERMS:
        raise Undecided
    return _collect(_term((*m, *n), a * b) for m, a in first for n, b in second)


def _prime_powers(number: Fraction) -> list[tuple[int | _Call, Fraction]]:
    powers: list[tuple[int | _Call, Fraction]] = []
    for whole, sign in ((number.numerator, 1), (number.denominator, -1)):
        found = [(prime, sympy.multiplicity(prime, whole)) for prime in _SMALL_PRIMES]
        rest = whole // math.prod(prime**count for prime, count in found)
        if rest.bit_length() <= 90:
            found += fmpz(rest).factor()
        elif rest.bit_length() <= 2000:
            found += fmpz(rest).factor_smooth(16)
        else:
            found.append((rest, 1))
        powers += [(int(prime), Fraction(sign * int(count))) for prime, count in found if count]
    return powers


def _ball(polynomial: _Polynomial) -> arb:
    total = arb(0)
    for monomial, coefficient in polynomial:
        product = BALLS.number(coefficient)
        for atom, exponent in monomial:
            if isinstance(atom, int):
                base = arb(atom)
            else:
                base = getattr(BALLS, atom.operation)(*(part.ball() for part in atom.arguments))
            product *= base if exponent == 1 else BALLS.power(base, BALLS.number(exponent))
        total += product
    return total


@dataclass(frozen=True)
class Exact:
    above: _Polynomial
    below: _Polynomial = _UNIT

    @staticmethod
    def of(value: Number) -> "Exact":
        if isinstance(value, arb):
            mantissa, exponent = map(int, value.man_exp())
            return _product([(2, Fraction(exponent))], Fraction(mantissa))
        if isinstance(value, int | float | Fraction):
            number = Fraction(float.__repr__(value) if isinstance(value, float) else value)
            return Exact(frozenset({(_NO_ATOMS, number)} if number else ()))
        exact: Exact = compiled((value,), ()).constants(EXACT)[0]
        return exact

    @property
    def rational(self) -> Fraction | None:
        if not self.above:
            return Fraction(0)
        monomial, coefficient = next(iter(self.below))
        ratio = dict(self.above).get(monomial, Fraction(0)) / coefficient
        return ratio if self.above == {(m, c * ratio) for m, c in self.below} else None

    @property
    def term(self) -> tuple[_Monomial, Fraction] | None:
        """The atoms and the coefficient, if the value is one product."""
        if (number := self.rational) is not None:
            return _NO_ATOMS, number
        return next(iter(self.above)) if len(self.above) == 1 and self.below is _UNIT else None

    @property
    def is_whole(self) -> bool:
        if (number := self.rational) is not None:
            return number.denominator == 1
        return self.below is _UNIT and all(
            c.denominator == 1 and all(_is_whole_power(*power) for power in monomial)
            for monomial, c in self.above
        )

    def ball(self) -> arb:
        return _ball(self.above) / _ball(self.below)

    def sign(self, least_bits: int = 0) -> int:
        if (number := self.rational) is not None:
            return (number > 0) - (number < 0)
        for bits in _PRECISIONS:
            with Precision(bits + least_bits):
                value = self.ball()
            if value > 0 or value < 0:
                return 1 if value > 0 else -1
        raise Undecided

    def __add__(self, other: "Exact") -> "Exact":
        if self.below == other.below:
            return Exact(_collect((*self.above, *other.above)), self.below)
        crossed = (*_times(self.above, other.below), *_times(other.above, self.below))
        return Exact(_collect(crossed), _times(self.below, other.below))

    def __neg__(self) -> "Exact":
        return Exact(frozenset((monomial, -c) for monomial, c in self.above), self.below)

    def __sub__(self, other: "Exact") -> "Exact":
        return self + -other

    def __mul__(self, other: "Exact") -> "Exact":
        return Exact(_times(self.above, other.above), _times(self.below, other.below))

    def __truediv__(self, other: "Exact") -> "Exact":
        _require(other.sign() != 0)
        if (term := other.term) is None:
            return self * Exact(other.below, other.above)
        return self * _product(((atom, -e) for atom, e in term[0]), 1 / term[1])


def _is_whole_power(atom: int | _Call, exponent: Fraction) -> bool:
    counts = isinstance(atom, int) or (
        atom.operation in ("binomial", "binomial_sum") and all(x.is_whole for x in atom.arguments)
    )
    return counts and exponent > 0 and exponent.denominator == 1


def _product(powers: Iterable[tuple[int | _Call, Fraction]], coefficient: Fraction) -> Exact:
    return Exact(frozenset({_term(powers, coefficient)} if coefficient else ()))


def _call(operation: str, *arguments: Exact) -> Exact:
    return _product([(_Call(operation, arguments), Fraction(1))], Fraction(1))


def _require(defined: bool) -> None:
    if not defined:
        raise Undefined


_ZERO, _ONE = Exact.of(0), Exact.of(1)
_E = _Call("exp", (_ONE,))


def _require_probability(p: Exact) -> None:
    _require(p.sign() >= 0 and (_ONE - p).sign() >= 0)


def _positive_factors(x: Exact) -> list[tuple[int | _Call, Fraction]]:
    """A positive value as a product of powers of positive atoms."""
    if (term := x.term) is not None and term[1] > 0:
        atoms = (_product([(atom, Fraction(1))], Fraction(1)) for atom, _ in term[0])
        if all(atom.sign() > 0 for atom in atoms):
            return [*term[0], *_prime_powers(term[1])]
    return [(_Call("absolute", (x,)), Fraction(1))]


class _Exactly(Arithmetic):
    number = staticmethod(Exact.of)

    def pi(self) -> Exact:
        return _call("pi")

    def log(self, x: Exact) -> Exact:
        _require(x.sign() > 0)
        logs = (self._log_atom(atom) * Exact.of(e) for atom, e in _positive_factors(x))
        return sum(logs, _ZERO)

    def _log_atom(self, atom: int | _Call) -> Exact:
        if isinstance(atom, _Call) and atom.operation == "exp":
            return atom.arguments[0]
        return _call("log", _product([(atom, Fraction(1))], Fraction(1)))

    def exp(self, x: Exact) -> Exact:
        if (number := x.rational) is not None:
            return _product([(_E, number)], Fraction(1))
        if x.below is not _UNIT:
            return _call("exp", x)
        result = _ONE
        for monomial, coefficient in x.above:
            atom, exponent = next(iter(monomial)) if len(monomial) == 1 else (None, None)
            if exponent == 1 and isinstance(atom, _Call) and atom.operation == "log":
                result *= self.power(atom.arguments[0], Exact.of(coefficient))
            else:
                call = _Call("exp", (_product(monomial, Fraction(1)),))
                result *= _product([(call, coefficient)], Fraction(1))
        return result

    def whole_power(self, x: Exact, n: int) -> Exact:
        if x.term is not None and x.sign() > 0:
            return self.power(x, Exact.of(n))
        return reduce(Exact.__mul__, [x] * n, _ONE)

    def power(self, x: Exact, y: Exact) -> Exact:
        sign, exponent = x.sign(), y.rational
        if sign == 0:
            _require(y.sign() >= 0)
            return _ZERO if y.sign() else _ONE
        if sign < 0:
            if exponent is None or exponent.denominator > 1:
                raise Undefined
            return self.power(-x, y) * Exact.of(-1 if exponent % 2 else 1)
        if exponent is None:
            return self.exp(y * self.log(x))
        if x.term is None and exponent.denominator == 1 and 0 < exponent <= 8:
            return self.whole_power(x, int(exponent))
        return _product(((a, e * exponent) for a, e in _positive_factors(x)), Fraction(1))

    def minimum(self, x: Exact, y: Exact) -> Exact:
        return x if (x - y).sign() <= 0 else y

    def maximum(self, x: Exact, y: Exact) -> Exact:
        return x if (x - y).sign() >= 0 else y

    def absolute(self, x: Exact) -> Exact:
        return self.maximum(x, -x)

    def floor(self, x: Exact) -> Exact:
        return Exact.of(self._count(x))

    def ceil(self, x: Exact) -> Exact:
        return -self.floor(-x)

    def _count(self, x: Exact) -> int:
        if (number := x.rational) is not None:
            return math.floor(number)
        with Precision(128):
            size = max(size_in_bits(x.ball()), 0)
        if size > _MOST_BITS:
            raise Undecided
        with Precision(size + 256):
            nearest = (x.ball() + 0.5).mid().floor().unique_fmpz() if x.ball().rad() < 0.1 else None
        if nearest is None:
            raise Undecided
        return int(nearest) - ((x - Exact.of(int(nearest))).sign(size) < 0)

    def lambert(self, x: Exact) -> Exact:
        edge = (x + self.exp(-_ONE)).sign()
        _require(edge >= 0)
        return -_ONE if edge == 0 else _ZERO if x.sign() == 0 else _call("lambert", x)

    def lambert_lower(self, log_size: Exact) -> Exact:
        edge = (log_size + _ONE).sign()
        _require(edge <= 0)
        return _call("lambert_lower", log_size) if edge else -_ONE

    def kl(self, q: Exact, p: Exact) -> Exact:
        _require_probability(q)
        _require_probability(p)
        pairs = [(a, b) for a, b in ((q, p), (_ONE - q, _ONE - p)) if a.sign()]
        if not all(b.sign() for _, b in pairs):
            raise Undecided  # Infinite, which the balls handle.
        return sum((a * (self.log(a) - self.log(b)) for a, b in pairs), _ZERO)

    def kl_inverse(self, q: Exact, c: Exact) -> Exact:
        _require_probability(q)
        _require(c.sign() >= 0)
        if c.sign() == 0 or (_ONE - q).sign() == 0:
            return q
        return _ONE - (self.exp(-c) if q.sign() == 0 else _call("kl_inverse_complement", q, c))

    def binomial(self, n: Exact, k: Exact) -> Exact:
        _require(n.sign() >= 0 and k.sign() >= 0)
        top, bottom = n.rational, k.rational
        if top is not None and bottom is not None and top.denominator == bottom.denominator == 1:
            if min(bottom, top - bottom) * _bits(top) <= _MOST_BITS:
                return Exact.of(math.comb(int(top), int(bottom)))
        else:
            _require((n - k).sign() >= 0)
        return _call("binomial", n, k)

    def binomial_sum(self, n: Exact, d: Exact) -> Exact:
        size, most = self._count(n), self._count(d)
        _require(size >= 0)
        return self._weighted_sum(most, size, Fraction(1), lambda: _call("binomial_sum", n, d))

    def binomial_cdf(self, k: Exact, n: Exact, p: Exact) -> Exact:
        heads, tosses, chance = self._count(k), self._count(n), p.rational
        _require(tosses >= 0)
        _require_probability(p)
        if heads < 0 or (heads < tosses and chance == 1):
            return _ZERO
        if heads >= tosses or chance == 0:
            return _ONE
        if chance == Fraction(1, 2) and 2 * heads + 1 == tosses:
            return p
        opaque = _call("binomial_cdf", Exact.of(heads), Exact.of(tosses), p)
        if chance is None:
            return opaque
        none = self.power(_ONE - p, Exact.of(tosses))
        return none * self._weighted_sum(
            heads, tosses, chance / (1 - chance), lambda: opaque / none
        )

    def _weighted_sum(self, k: int, n: int, odds: Fraction, opaque: Callable[[], Exact]) -> Exact:
        """The sum of binomial(n, i) * odds**i for i = 0…k."""
        if k >= n:
            return self.power(Exact.of(1 + odds), Exact.of(n))
        if k < 0:
            return _ZERO
        if k > 20_000 or k * (n.bit_length() + _bits(odds)) > _MOST_BITS:
            return opaque()
        total = term = odds.denominator**k
        for i in range(1, k + 1):
            term = term * (n - i + 1) * odds.numerator // (i * odds.denominator)
            total += term
        return Exact.of(Fraction(total, odds.denominator**k))


EXACT = _Exactly()
