"""Write a form as a product, taking its atoms for independent variables."""

from collections.abc import Collection
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm

from flint import fmpq_mpoly_ctx, fmpz

from symbounds.budget import spend
from symbounds.prover.forms import BASE, Form, Monomial, Rational, merge, raised, term, total

#: A fractional exponent implies a factor that is at least 0; a negative one, that it is not 0.
Factors = list[tuple[Form, Rational]]

_LARGEST_DEGREE = 60
_MOST_FACTORED_TERMS = 120
_Polynomial = tuple[tuple[tuple[int, ...], int], ...]


def rational_gcd(numbers: Collection[Rational]) -> Fraction:
    """The largest rational of which all are whole multiples."""
    return Fraction(gcd(*(c.numerator for c in numbers)), lcm(*(c.denominator for c in numbers)))


def common_monomial(form: Form) -> Monomial:
    """Each atom to the least power that it has in any term."""
    rows = [dict(monomial) for monomial in form.terms]
    least = ((atom, min(row.get(atom, 0) for row in rows)) for atom in form.atoms)
    return tuple(pair for pair in least if pair[1])


def factor(form: Form) -> tuple[Rational, Factors]:
    """A rational coefficient, and powers of atoms and of sums without denominators."""
    common: Monomial = ()
    # Clearing a denominator multiplies sums out, which can reveal another common factor.
    for _ in range(3):
        if not (more := common_monomial(form)):
            break
        common, inverse = merge(common, more), raised(more, -1)
        form = total(term(merge(monomial, inverse), c) for monomial, c in form.terms.items())
    if not form.terms:
        return 0, []
    coefficient, sums = _factor_sum(form)
    exponents = dict(sums)
    for atom, e in common:
        base = atom.args[0] if atom.head is BASE else Form.of(atom)
        if -base in exponents and (other := exponents[-base]).denominator == 1:
            coefficient *= -1 if other % 2 else 1
            e += exponents.pop(-base)
        exponents[base] = exponents.get(base, 0) + e
    return coefficient, [pair for pair in exponents.items() if pair[1]]


def _factor_sum(form: Form) -> tuple[Rational, Factors]:
    if (number := form.rational) is not None:
        return number, []
    terms = sorted(form.terms.items())
    content = rational_gcd(form.terms.values())
    content *= 1 if terms[-1][1] > 0 else -1
    rows = [dict(monomial) for monomial, _ in terms]
    roots = [lcm(*(row.get(atom, 0).denominator for row in rows)) for atom in form.atoms]
    powers = [
        tuple(int(row.get(atom, 0) * root) for atom, root in zip(form.atoms, roots, strict=True))
        for row in rows
    ]
    degree = max(map(sum, powers))
    too_large = degree > _LARGEST_DEGREE or len(terms) > _MOST_FACTORED_TERMS
    if degree == 1 or too_large or min(map(min, powers)) < 0:
        return content, [(form * (1 / content), 1)]
    spend(len(terms) * (2 + degree // 4))
    sign, pieces = _factor_polynomial(
        tuple((power, int(c / content)) for power, (_, c) in zip(powers, terms, strict=True))
    )
    factors: Factors = []
    for piece, multiplicity in pieces:
        part = total(
            term(
                tuple(
                    (atom, e // root if e % root == 0 else Fraction(e, root))
                    for atom, e, root in zip(form.atoms, power, roots, strict=True)
                    if e
                ),
                c,
            )
            for power, c in piece
        )
        if part.terms and max(part.terms.items())[1] < 0:
            part, sign = -part, sign * (-1) ** multiplicity
        factors.append((part, multiplicity))
    return content * sign, factors


@lru_cache(maxsize=4096)
def _factor_polynomial(polynomial: _Polynomial) -> tuple[int, list[tuple[_Polynomial, int]]]:
    ring = fmpq_mpoly_ctx.get(("x", len(polynomial[0][0])), "lex")
    # The integer polynomials' own factor() overflows while it sorts factors with long coefficients.
    sign, pieces = ring.from_dict(dict(polynomial)).factor()
    return int(sign), [
        (tuple((tuple(map(int, power)), int(c)) for power, c in piece.terms()), int(multiplicity))
        for piece, multiplicity in pieces
    ]


def prime_powers(number: Rational) -> list[tuple[int, int]]:
    """A positive rational as a product of powers. Large factors may stay composite."""
    return [
        (int(prime), sign * int(e))
        for whole, sign in ((number.numerator, 1), (number.denominator, -1))
        for prime, e in _split(whole)
    ]


@lru_cache(maxsize=1024)
def _split(whole: int) -> list[tuple[int, int]]:
    if whole.bit_length() <= 64:
        return [(int(prime), count) for prime, count in fmpz(whole).factor()]
    found = []
    for prime in (2, 3, 5, 7, 11, 13):
        count = 0
        while whole % prime == 0:
            whole, count = whole // prime, count + 1
        found += [(prime, count)] if count else []
    return found + (_split(whole) if whole.bit_length() <= 64 else [(whole, 1)])
