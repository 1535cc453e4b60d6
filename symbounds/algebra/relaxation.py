"""Replace special functions by elementary bounds, on the safe side."""

import sympy
from sympy import Expr, S

from symbounds.algebra.build import elementary, logarithm, product
from symbounds.algebra.simplification import simplify
from symbounds.algebra.workspace import workspace
from symbounds.errors import BoundError
from symbounds.expr.function import Bracket, calls_in, definedness, record_of
from symbounds.expr.inequality import at_least
from symbounds.expr.trees import rewrite, substitute
from symbounds.prover.facts import Facts
from symbounds.prover.monotone import direction

#: Stands for the size of the function being replaced. No formula can spell its name.
_SIZE = sympy.Symbol("|size|", nonnegative=True)
_MOST_REPLACEMENTS = 12


def relax(expr: Expr, up: bool, facts: Facts) -> Expr:
    """An elementary expression that is at least (``up``) or at most this one, on its domain."""
    with workspace(facts):
        expr = elementary(expr, facts)
        for replaced in range(_MOST_REPLACEMENTS + 1):
            # Outermost first, so that an inner bound never leaves an outer function's domain.
            node = next((call for call, record in calls_in(expr) if not record.is_elementary), None)
            if node is None:
                return simplify(expr, facts) if replaced else expr
            facts = facts.plus(*definedness(node))
            expr = _replace_safely(expr, node, up, facts)
    raise BoundError(
        f"relax replaces at most {_MOST_REPLACEMENTS} uses of special functions; "
        "relax the parts one by one."
    )


def _replace_safely(expr: Expr, node: Expr, up: bool, facts: Facts) -> Expr:
    bracket = bracket_of(node, facts)
    outline = rewrite(expr, {node: bracket.sign * _SIZE}.get)
    needs = definedness(outline)
    is_positive = facts.shows_positive(bracket.least, True) or facts.shows_positive(
        bracket.lower, True
    )
    facts = facts.plus(
        at_least(_SIZE, bracket.least),
        at_least(_SIZE, 0, strict=is_positive),
        *(need for need in needs if _SIZE.name not in need.names),
    )
    # A slope counts only if no pole or gap lies between the function and its bound.
    whole_range = all(facts.shows(need) for need in needs if _SIZE.name in need.names)
    slope = direction(outline, _SIZE.name, facts) if whole_range else None
    if slope is None:
        raise BoundError(
            f"relax cannot show that this formula only rises or only falls with its "
            f"{node.func.__name__}, so no elementary form is safe; give more values, or keep the "
            "exact form."
        )
    return substitute(outline, {_SIZE.name: bracket.upper if (slope > 0) == up else bracket.lower})


def bracket_of(call: Expr, facts: Facts) -> Bracket:
    record = record_of(call)
    if record.brackets is None:
        raise BoundError(
            f"relax has no elementary form for {record.name}; use a bound that has one, or ask "
            "for the number."
        )

    def readable(part: Expr) -> Expr | None:
        return logarithm(product(S.One, part.args[0]), facts) if part in new_logs else None

    for bracket in record.brackets(*call.args):
        if all(facts.shows_positive(need.margin, need.strict) for need in bracket.where):
            new_logs = bracket.upper.atoms(sympy.log) - call.atoms(sympy.log)
            lower, upper = (rewrite(end, readable) for end in (bracket.lower, bracket.upper))
            return bracket._replace(lower=lower, upper=upper)
    raise BoundError(
        f"To relax {record.name}, the sign of its argument or value is needed; give more values."
    )
