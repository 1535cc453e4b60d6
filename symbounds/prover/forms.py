"""The prover's normal form: a sum of rational multiples of products of powers of atoms.

SymPy's trees rewrite themselves without regard to domains, and slowly. Arithmetic on forms is
exact, and its result is defined wherever its operands are.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from math import floor
from typing import Any, Union

import sympy

from symbounds.budget import spend
from symbounds.prover.attempts import Unsupported

Rational = int | Fraction
Monomial = tuple[tuple["Atom", Rational], ...]
Operand = Union["Form", int, Fraction]

#: The head of a sum or a number that stands under a negative, fractional or large exponent.
BASE = sympy.UnevaluatedExpr

_MOST_TERMS = 600
_MOST_TEXT = 20_000
_MOST_BITS = 12_000
_LARGEST_EXPANDED_POWER = 24


class Atom(str):
    """A name, or a function of forms. Its text is canonical, so it hashes and sorts as text."""

    head: Any
    args: tuple["Form", ...]
    names: frozenset[str]

    @staticmethod
    def named(name: str) -> "Atom":
        atom = Atom(repr(name))
        atom.head, atom.args, atom.names = sympy.Symbol, (), frozenset([name])
        return atom

    @staticmethod
    def call(head: Any, *args: "Form") -> "Atom":
        atom = Atom(f"{head.__name__}({','.join(argument.key for argument in args)})")
        if len(atom) > _MOST_TEXT:
            raise Unsupported
        atom.head, atom.args = head, args
        atom.names = frozenset().union(*(argument.names for argument in args))
        return atom

    @property
    def is_name(self) -> bool:
        return self.head is sympy.Symbol

    @property
    def name(self) -> str:
        return min(self.names)


class Form:
    """Immutable. Equal forms are equal functions; the converse often holds, but not always."""

    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        if len(terms) > _MOST_TERMS:
            raise Unsupported
        self.terms = terms
        self._hash: int | None = None

    @staticmethod
    def of(value: Operand | Atom) -> "Form":
        if isinstance(value, Form):
            return value
        if isinstance(value, Atom):
            return term(((value, 1),))
        return Form({(): _tidy(value)} if value else {})

    @cached_property
    def key(self) -> str:
        return "+".join(
            f"{_text(c)}{''.join(f'*{atom}^{_text(e)}' for atom, e in monomial)}"
            for monomial, c in sorted(self.terms.items())
        )

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        """The outermost atoms."""
        return tuple(sorted({atom for monomial in self.terms for atom, _ in monomial}))

    @cached_property
    def all_atoms(self) -> tuple[Atom, ...]:
        """The atoms at every depth, outer ones first."""
        inner = (a for atom in self.atoms for argument in atom.args for a in argument.all_atoms)
        return tuple(dict.fromkeys((*self.atoms, *inner)))

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(atom.names for atom in self.atoms))

    @property
    def rational(self) -> Rational | None:
        """The value, if the form is a rational number."""
        return None if any(self.terms) else self.terms.get((), 0)

    @property
    def atom(self) -> Atom | None:
        """The atom, if the form is nothing more."""
        alone = len(self.atoms) == 1 and self.terms == {((self.atoms[0], 1),): 1}
        return self.atoms[0] if alone else None

    def summands(self) -> Iterator["Form"]:
        return (Form({monomial: c}) for monomial, c in self.terms.items())

    def by_power(self, atom: Atom) -> dict[Rational, "Form"]:
        """The coefficient of each power of an outermost atom."""
        groups: dict[Rational, dict[Monomial, Rational]] = {}
        for monomial, c in self.terms.items():
            rest = tuple(pair for pair in monomial if pair[0] != atom)
            groups.setdefault(dict(monomial).get(atom, 0), {})[rest] = c
        return {exponent: Form(terms) for exponent, terms in groups.items()}

    def affine_in(self, name: str) -> tuple["Form", "Form"] | None:
        """The slope and the intercept, if the form is affine in the name and not constant."""
        parts = self.by_power(Atom.named(name))
        if 1 not in parts or set(parts) - {0, 1} or any(name in p.names for p in parts.values()):
            return None
        return parts[1], parts.get(0, ZERO)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset((m, c.numerator) for m, c in self.terms.items()))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms

    def __repr__(self) -> str:
        return self.key or "0"

    def __add__(self, other: Operand) -> "Form":
        return total((self, Form.of(other)))

    def __neg__(self) -> "Form":
        return Form({monomial: -c for monomial, c in self.terms.items()})

    def __sub__(self, other: Operand) -> "Form":
        return self + -other

    def __rsub__(self, other: Operand) -> "Form":
        return -self + other

    def __mul__(self, other: Operand) -> "Form":
        if not isinstance(other, Form):
            spend(len(self.terms))
            return Form({m: _tidy(c * other) for m, c in self.terms.items()} if other else {})
        if len(self.terms) * len(other.terms) > 10 * _MOST_TERMS:
            raise Unsupported
        return total(
            term(merge(first, second), a * b)
            for first, a in self.terms.items()
            for second, b in other.terms.items()
        )

    __radd__ = __add__
    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> "Form":
        """A whole power, at least 0, multiplied out."""
        if exponent <= 1:
            return self if exponent else ONE
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half


ZERO, ONE = Form({}), Form({(): 1})


def _text(number: Rational) -> str:
    # Python refuses to write long integers in decimal.
    return f"{number.numerator:x}/{number.denominator:x}"


def bits(number: Rational) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _tidy(number: Rational) -> Rational:
    top, bottom = number.as_integer_ratio()
    if top.bit_length() > _MOST_BITS or bottom.bit_length() > _MOST_BITS:
        raise Unsupported
    return top if bottom == 1 else number


def merge(first: Monomial, second: Monomial) -> Monomial:
    if not (first and second):
        return first or second
    exponents = dict(first)
    for atom, e in second:
        exponents[atom] = _tidy(exponents[atom] + e) if atom in exponents else e
    return tuple(sorted(pair for pair in exponents.items() if pair[1]))


def raised(monomial: Monomial, exponent: Rational) -> Monomial:
    return tuple((atom, _tidy(e * exponent)) for atom, e in monomial) if exponent else ()


def term(monomial: Monomial, coefficient: Rational = 1) -> Form:
    """One product, with the whole part of a small power of a sum or a number multiplied out."""
    spend(1)
    for atom, e in monomial:
        if atom.head is BASE and not 0 < e < 1:
            inner, whole = atom.args[0], floor(e)
            number = inner.rational
            if number is not None and bits(number) * abs(whole) <= _MOST_BITS // 4:
                return term(
                    merge(monomial, ((atom, -whole),)), coefficient * Fraction(number) ** whole
                )
            if number is None and 0 < whole <= _LARGEST_EXPANDED_POWER:
                return term(merge(monomial, ((atom, -whole),)), coefficient) * inner**whole
        elif atom.head is sympy.Abs and e >= 2 and e <= _LARGEST_EXPANDED_POWER:
            return term(merge(monomial, ((atom, -2),)), coefficient) * atom.args[0] ** 2
    return Form({monomial: _tidy(coefficient)} if coefficient else {})


def total(forms: Iterable[Form]) -> Form:
    terms: dict[Monomial, Rational] = {}
    for form in forms:
        for monomial, c in form.terms.items():
            terms[monomial] = _tidy(terms[monomial] + c) if monomial in terms else c
    spend(1 + len(terms) // 4)
    return Form({monomial: c for monomial, c in terms.items() if c})


def product(forms: Iterable[Form]) -> Form:
    result = ONE
    for form in forms:
        result = form if result is ONE else result * form
    return result


def variable(name: str) -> Form:
    return Form.of(Atom.named(name))
