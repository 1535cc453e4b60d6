"""Replace Lambert W and kl_inverse by elementary bounds, on the safe side."""

from collections.abc import Iterator
from dataclasses import dataclass

import sympy
from sympy import E, Expr, LambertW, Rational, S, log, sqrt

from symbounds.algebra.build import elementary, logarithm, product, shows
from symbounds.algebra.patience import ask, limited_questions
from symbounds.algebra.simplification import simplify
from symbounds.errors import BoundError
from symbounds.expr.trees import at_least, build, definedness, substitute
from symbounds.functions.symbolic import binomial_cdf, binomial_sum, kl_inverse
from symbounds.prover.facts import Facts
from symbounds.prover.monotone import direction

#: Stands for the size of the function being replaced. No formula can spell its name.
_SIZE = sympy.Symbol("|size|", nonnegative=True)
_MOST_REPLACEMENTS = 12


@dataclass(frozen=True)
class Bracket:
    """Elementary bounds on the size of a function, which has this sign."""

    lower: Expr
    upper: Expr
    sign: int = 1
    #: Neither the size nor its bounds go below this.
    least: Expr = S.Zero


def lower_branch(level: Expr) -> Bracket:
    """Of W(-exp(-level), -1), for level >= 1. Its size t has t - log(t) = level."""
    return Bracket(level, Rational(8, 5) * level, sign=-1, least=S.One)


def principal_branch(z: Expr) -> Bracket:
    """Of W(z), for z >= 0."""
    return Bracket(Rational(2, 3) * log(1 + z), log(1 + z))


def principal_branch_below_zero(size: Expr) -> Bracket:
    """Of W(-size), for size between 0 and 1/e."""
    return Bracket(size, E * size, sign=-1)


def inverse_divergence(q: Expr, c: Expr) -> Bracket:
    """Of kl_inverse(q, c), from (p - q)**2/(2*p) <= kl(q, p) <= (p - q)**2/(p*(1 - p))."""
    chi_squared = (q + c / 2 + sqrt(c * q * (1 - q) + c**2 / 4)) / (1 + c)
    return Bracket(chi_squared, q + sqrt(2 * q * c) + 2 * c, least=q)


@limited_questions()
def relax(expr: Expr, up: bool, facts: Facts) -> Expr:
    """An elementary expression that is at least (``up``) or at most this one, on its domain."""
    expr = elementary(expr, facts)
    if expr.has(binomial_cdf, binomial_sum):
        raise BoundError(
            "relax has no elementary form for a binomial sum or tail; "
            "use a bound that has one, or ask for the number."
        )
    for replaced in range(_MOST_REPLACEMENTS + 1):
        node = next(_special_parts(expr), None)
        if node is None:
            return simplify(expr, facts) if replaced else expr
        facts = facts.plus(*definedness(node))
        expr = _replace_safely(expr, node, up, facts)
    raise BoundError(
        f"relax replaces at most {_MOST_REPLACEMENTS} uses of LambertW and kl_inverse; "
        "relax the parts one by one."
    )


def _special_parts(expr: Expr) -> Iterator[Expr]:
    """Outermost first, so that an inner bound never leaves an outer function's domain."""
    special = LambertW | kl_inverse
    return (node for node in sympy.preorder_traversal(expr) if isinstance(node, special))


def _replace_safely(expr: Expr, node: Expr, up: bool, facts: Facts) -> Expr:
    bracket = _bracket(node, facts)
    outline = _put(expr, node, bracket.sign * _SIZE)
    needs = definedness(outline)
    is_positive = shows(facts, bracket.least, True) or shows(facts, bracket.lower, True)
    facts = facts.plus(
        at_least(_SIZE, bracket.least),
        at_least(_SIZE, 0, strict=is_positive),
        *(need for need in needs if _SIZE.name not in need.names),
    )
    # A slope counts only if no pole or gap lies between the function and its bound.
    whole_range = all(ask(facts, need) for need in needs if _SIZE.name in need.names)
    slope = direction(outline, _SIZE.name, facts) if whole_range else None
    if slope is None:
        raise BoundError(
            f"relax cannot show that this formula only rises or only falls with its "
            f"{node.func.__name__}, so no elementary form is safe; give more values, or keep the "
            "exact form."
        )
    return substitute(outline, {_SIZE.name: bracket.upper if (slope > 0) == up else bracket.lower})


def _bracket(node: Expr, facts: Facts) -> Bracket:
    if isinstance(node, kl_inverse):
        return inverse_divergence(*node.args)
    z = node.args[0]
    if node.args[1:] == (-1,):
        return lower_branch(-logarithm(product(S.NegativeOne, z), facts))
    if not node.args[1:] and shows(facts, z):
        return principal_branch(z)
    if not node.args[1:] and shows(facts, -z):
        return principal_branch_below_zero(-z)
    raise BoundError(
        "relax needs a real branch of LambertW and the sign of its argument; give more values."
    )


def _put(expr: Expr, old: Expr, new: Expr) -> Expr:
    if expr == old:
        return new
    arguments = tuple(_put(argument, old, new) for argument in expr.args)
    return expr if arguments == expr.args else build(expr.func, *arguments)
