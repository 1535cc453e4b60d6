"""What the prover found, and the argument in words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape
from typing import Any, Literal, NoReturn

import sympy

from symbounds.errors import BoundError
from symbounds.expr.inequality import at_least
from symbounds.notation.write.text import text
from symbounds.prover.factoring import factor
from symbounds.prover.forms import Form, Rational
from symbounds.prover.ranges import within
from symbounds.prover.regions import Sign
from symbounds.prover.search import EVIDENT, Goal, Proof
from symbounds.prover.translation import expression


class ExactPoint(dict[str, sympy.Rational]):
    """Exact values by name. A symbol finds the value of its name."""

    def __missing__(self, key: object) -> sympy.Rational:
        if isinstance(key, sympy.Symbol):
            return self[key.name]
        raise KeyError(key)


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of ``prove``. Read ``.status``; a verdict has no truth value."""

    status: Literal["proved", "refuted", "unknown"]
    claim: str
    #: One line: how it was proved, where it fails, or what stopped the search.
    reason: str
    assumptions: tuple[str, ...] = ()
    #: What each name ranges over, before the assumptions.
    domains: Mapping[str, str] = field(default_factory=dict)
    #: The proof. Each line follows from those indented under it.
    argument: str = ""
    counterexample: ExactPoint | None = None
    #: Whether the counterexample is a point at which the claim has no value.
    undefined: bool = False

    def __bool__(self) -> NoReturn:
        raise BoundError(
            'A verdict has no truth value, since "unknown" is neither; test .status == "proved".'
        )

    def __repr__(self) -> str:
        lines = [f"{self.status}: {self.claim}"]
        if self.domains:
            lines.append("domains: " + "; ".join(f"{n} is {d}" for n, d in self.domains.items()))
        if self.assumptions:
            lines.append("assuming: " + "; ".join(self.assumptions))
        return "\n  ".join([*lines, self.reason, *self.argument.splitlines()])

    def _repr_html_(self) -> str:
        status, rest = escape(repr(self)).split(":", 1)
        return f"<pre><b>{status}</b>:{rest}</pre>"

    def record(self) -> dict[str, Any]:
        """Plain data for JSON, with the counterexample's fractions as text."""
        point = self.counterexample
        return {
            **vars(self),
            "assumptions": list(self.assumptions),
            "domains": dict(self.domains),
            "counterexample": point and {name: str(value) for name, value in point.items()},
        }


def _words(thing: Form | Sign) -> str:
    if isinstance(thing, Form):
        return text(expression(thing))
    large = Form({monomial: c for monomial, c in thing.form.terms.items() if c > 0})
    sides = at_least(expression(large), expression(large - thing.form), thing.strict)
    return text(sides.relation.reversed if thing.form.names and not large.names else sides)


def _evidence(goal: Goal) -> str:
    """Why an evident sign holds."""
    region, (form, _) = goal.scope.region, goal.sign
    if not form.names:
        return "arithmetic"
    if within(region.range(form).signs, goal.sign.allowed):
        return "by the ranges of its terms"
    coefficient, parts = factor(form)
    if len(parts) == 1 and parts[0][1] == 1:
        return "by the assumptions"
    above = [_power(part, e) for part, e in parts if e > 0]
    below = [_power(part, -e) for part, e in parts if e < 0]
    top, bottom = abs(coefficient.numerator), coefficient.denominator
    above = [str(top)] * (top != 1 or not above) + above
    below = [str(bottom)] * (bottom != 1) + below
    divisor = f"/({'*'.join(below)})" if len(below) > 1 else "".join(f"/{b}" for b in below)
    return f"the gap is {'-' * (coefficient < 0)}{'*'.join(above)}{divisor}"


def _power(part: Form, e: Rational) -> str:
    base = _words(part)
    if e == Fraction(1, 2):
        return f"sqrt({base})"
    if not part.atom or (e != 1 and "**" in base):
        base = f"({base})"
    return base if e == 1 else f"{base}**{e}" if e.denominator == 1 else f"{base}**({e})"


def argue(goal: Goal, proof: Proof, seen: set[int]) -> Iterator[str]:
    """The lines of a proof. ``seen`` holds the parts that are written out already."""
    where = " and ".join(map(_words, goal.case))
    heading = goal.role + (f" where {where}" if where else "")
    move = proof.move
    reason = _evidence(goal) if move is EVIDENT else move.reason.format(*map(_words, move.mentions))
    if goal.scope.region.is_empty:
        yield f"{heading.strip() or 'this case'}: there is no such point"
        return
    repeated = proof.parts and id(proof) in seen
    seen.add(id(proof))
    heading = heading and heading.strip() + ": "
    yield f"{heading}{_words(goal.sign)}  [{'as above' if repeated else reason}]"
    for part, support in () if repeated else zip(move.goals, proof.parts, strict=True):
        trivial = support.move is EVIDENT and len(part.sign.form.terms) == 1 and len(move.goals) > 1
        if part.role or part.case or not trivial:
            yield from ("  " + line for line in argue(part, support, seen))
