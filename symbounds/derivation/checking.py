"""Put a step's claims to the prover, with each term replaced by a symbol that has its range."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import sympy
from sympy.core.function import AppliedUndef

from symbounds.derivation.chain import MOVES, Chain
from symbounds.derivation.terms import observed_in
from symbounds.errors import BoundError
from symbounds.expr.binders import (
    Expectation,
    Operator,
    Probability,
    Random,
    SumOverSteps,
    has_free_index,
    is_random,
    outer_terms,
    swap,
    t,
)
from symbounds.expr.function import definedness
from symbounds.expr.inequality import Inequality, at_least, at_most
from symbounds.expr.trees import names_in, substitute
from symbounds.notation.write.text import show
from symbounds.prover.facts import Facts
from symbounds.prover.monotone import direction
from symbounds.prover.prover import decide, decide_equation

_MOST_PRODUCTS = 400


@dataclass(frozen=True)
class Gap:
    """Why a claim is not proved."""

    #: It completes "The claim ...".
    why: str
    #: A counterexample shows it false. One that needs values for opaque terms shows less.
    is_false: bool = False


class Context:
    """What holds along a chain: domains, assumptions, and the ranges of the terms."""

    def __init__(self, chain: Chain, *formulas: sympy.Expr) -> None:
        self._stand_ins: dict[sympy.Expr, sympy.Symbol] = {}
        #: The term behind each stand-in, as the author wrote it.
        self._typed: dict[str, sympy.Expr] = {}
        self._ranges: list[Inequality] = []
        self._given: list[Inequality] = []
        self._chain, size = chain, chain.scope.size
        self._names = {size} if size else set()
        if size and any(formula.has(SumOverSteps) for formula in (*chain.formulas, *formulas)):
            self._given += [at_least(t, 1), at_most(t, chain.scope.symbol(size))]
        self._whole = {t.name} if self._given else set()
        for assumption in chain.assumptions:
            self._given.append(self._flat_inequality(assumption))

    @property
    def facts(self) -> Facts:
        scope = self._chain.scope
        names = scope.ordered(self._names & scope.known.keys() - self._chain.terms.keys())
        domains = Facts.about(map(scope.parameter, names))
        return replace(domains, whole=domains.whole | self._whole).plus(*self._given, *self._ranges)

    def flat(self, expr: sympy.Expr) -> sympy.Expr:
        """The expression with a symbol for each term."""
        self._names |= names_in(expr)
        return swap(expr, {term: self._flat_term(term) for term in outer_terms(expr)})

    def _flat_term(self, term: sympy.Expr) -> sympy.Expr:
        if isinstance(term, Probability):
            usual = Probability(_expanded(term.inside), 0, term.args[2])
        else:
            usual = term.func(*map(_expanded, term.args)) if term.args else term
        flat = swap(usual, {part: self._stand_in(part) for part in outer_terms(usual)})
        if flat.is_Symbol:
            self._typed[flat.name] = term
        return flat

    def _stand_in(self, term: sympy.Expr) -> sympy.Symbol:
        if term not in self._stand_ins:
            low, high = self._limits(term)
            sign = "real" if low is None else "positive" if low else "nonnegative"
            sign = "positive" if term.is_positive else sign
            name = term.name if isinstance(term, Random) else f"term__{len(self._stand_ins)}"
            symbol = self._stand_ins[term] = sympy.Symbol(name, **{sign: True})
            self._ranges += [at_least(symbol, low)] if low else []
            self._ranges += [at_most(symbol, high)] if high else []
        return self._stand_ins[term]

    def _limits(self, term: sympy.Expr) -> tuple[int | None, int | None]:
        if isinstance(term, Probability):
            return 0, 1
        if term in self._chain.theory.nonnegative:
            return 0, None
        if isinstance(term, Operator):
            inside = self.flat(term.inside)
            lows = (low for low in (1, 0) if self.facts.shows(at_least(inside, low)))
            return next(lows, None), None
        if known := self._chain.terms.get(term.name):
            return known.low, known.high
        return 0 if term.is_nonnegative else None, None

    def _flat_inequality(self, claim: Inequality) -> Inequality:
        small, large = self.flat(claim.small), self.flat(claim.large)
        return Inequality(small, large, claim.strict, claim.flipped)

    def shows(self, claim: Inequality) -> bool:
        flat = self._flat_inequality(claim)
        return self.facts.shows(flat)

    def is_whole(self, expr: sympy.Expr) -> bool:
        flat = self.flat(expr)
        integers = {name: sympy.Dummy(integer=True) for name in self.facts.whole}
        return bool(substitute(flat, integers).is_integer)

    def gap(self, claim: Inequality, *, equation: bool = False) -> Gap | None:
        """None if the prover shows the claim."""
        flat = self._flat_inequality(claim)
        if equation:
            verdict = decide_equation(flat.small, flat.large, self.facts)
        elif self.facts.shows(flat):
            return None
        else:
            verdict = decide(flat, self.facts)
        if verdict.status == "proved":
            return None
        if verdict.counterexample is None:
            return Gap("is neither proved nor refuted")
        terms = {symbol.name: term for term, symbol in self._stand_ins.items()} | self._typed
        opaque = flat.names & terms.keys() - observed_in(self._chain.scope).keys()
        point = {
            name: verdict.counterexample[name] for name in self._chain.scope.ordered(flat.names)
        }
        plain = {name: value for name, value in point.items() if name not in opaque}
        # It is false for certain if it fails at these parameters whatever the terms are.
        there = flat.substitute(plain)
        opposites = [Inequality(there.large, there.small, not flat.strict)]
        if equation:
            opposites.append(Inequality(there.small, there.large, strict=True))
        is_false = not opaque or any(map(self.facts.shows, opposites))
        place = ", ".join(
            f"{show(terms[name]) if name in terms else name} = {value}"
            for name, value in (plain if is_false else point).items()
        )
        if is_false:
            return Gap(f"fails at {place}" if place else "is false", is_false=True)
        return Gap(f"does not follow by algebra (nothing rules out {place})")

    def require(self, claims: Iterable[Inequality], purpose: str) -> None:
        for claim in claims:
            if gap := self.gap(claim):
                raise BoundError(
                    f"{purpose} needs {show(claim)}, which {gap.why}; "
                    "correct it, or add the condition to assuming=."
                )

    def require_consistent(self) -> None:
        """The prover refuses facts that contradict each other, whatever it is asked."""
        if self._given:
            decide(at_least(sympy.S.One, 0), self.facts)

    def require_defined(
        self, expr: sympy.Expr, guards: Iterable[Inequality] = (), typed: object = None
    ) -> None:
        conditions = dict.fromkeys((*guards, *definedness(expr)))
        line = " ".join(typed.split()) if isinstance(typed, str) else show(expr)
        self.require((c for c in conditions if not c.margin.is_positive), line)

    def step_gap(self, left: sympy.Expr, relation: str, right: sympy.Expr) -> Gap | None:
        """None if ``left relation right`` follows by algebra, inside operators or outside."""
        if left == right:
            return None
        small, large = (right, left) if relation == ">=" else (left, right)
        before, after = set(outer_terms(left)), set(outer_terms(right))
        changed = [term for term in before ^ after if isinstance(term, Operator)]
        inner_gap = None
        for claims in self._inner_claims(small, "=" if relation == "=" else "<=", large, changed):
            for first, sign, second in claims:
                if found := self.step_gap(first, sign, second):
                    claim = f"{show(first)} {sign} {show(second)}"
                    inner_gap = inner_gap or Gap(f"would follow from {claim}, which {found.why}")
                    break
            else:
                return None
        gap = self.gap(Inequality(small, large), equation=relation == "=")
        return gap if gap is None or gap.is_false else inner_gap or gap

    def _inner_claims(
        self, small: sympy.Expr, relation: str, large: sympy.Expr, changed: list[Operator]
    ) -> Iterator[list[tuple[sympy.Expr, str, sympy.Expr]]]:
        """Sets of claims about the operators' insides, each of which gives the step."""
        kinds = {type(term) for term in changed}
        if len(kinds) != 1:
            return
        if (kind := kinds.pop()) in (Expectation, SumOverSteps):
            # Under one E or one sum, a linear combination is that of the insides.
            first, second = (_linear_inside(side, changed, kind) for side in (small, large))
            if first is not None and second is not None:
                yield [(first, relation, second)]
        olds = [term for term in changed if term in outer_terms(small)]
        if len(changed) != 2 or len(olds) != 1:
            return
        old, new = sorted(changed, key=lambda term: term not in olds)
        # P(X > u) is at most P(X >= u), and never the reverse.
        loosened = old.args[2] - new.args[2] if kind is Probability else 0
        for inner in ("=",) if relation == "=" else ("<=", ">="):
            if loosened in (0, MOVES[inner]) and self.propagate(small, old, inner, new) in (0, 1):
                moved = swap(small, {old: new}, inside=False)
                yield [(old.inside, inner, new.inside), (moved, relation, large)]

    def propagate(
        self,
        expr: sympy.Expr,
        old: sympy.Expr,
        relation: str,
        new: sympy.Expr,
        inside: bool = False,
    ) -> int | None:
        """The move of an expression when its part ``old`` gives way to ``new``.

        +1 is up and -1 down; None if it is not shown monotone between the two. With ``inside``,
        the part also gives way inside operators.
        """
        if relation == "=":
            return 0
        parts = {old: (MOVES[relation], new)}
        for term in outer_terms(expr):
            if inside and term != old and term.has(old):
                if isinstance(term, AppliedUndef):
                    return None
                if (move := self.propagate(term.inside, old, relation, new, inside)) is None:
                    return None
                parts[term] = move, swap(term, {old: new})
        sliders, spans = {}, []
        for place, (part, (move, after)) in enumerate(parts.items()):
            low, high = map(self.flat, (after, part) if move < 0 else (part, after))
            sign = (
                "positive" if low.is_positive else "nonnegative" if low.is_nonnegative else "real"
            )
            sliders[part] = slider = sympy.Symbol(f"slider__{place}", **{sign: True})
            spans += [at_least(slider, low), at_most(slider, high)]
        frame = self.flat(swap(expr, sliders, inside=False))
        facts = self.facts.plus(*spans)
        names = {slider.name for slider in sliders.values()}
        for condition in definedness(frame):
            if condition.names & names and decide(condition, facts).status != "proved":
                return None
        moves = set()
        for part, slider in sliders.items():
            if (trend := direction(frame, slider.name, facts)) is None:
                return None
            moves.add(trend * parts[part][0])
        return sum(moves) if not moves >= {1, -1} else None


def _expanded(expr: sympy.Expr) -> sympy.Expr:
    """One spelling for the arguments of equal terms. Powers of sums stay as they are."""
    if not is_short(expr):
        return expr
    return sympy.expand(expr, multinomial=False, log=False, power_base=False)


def is_short(expr: sympy.Expr) -> bool:
    """Whether SymPy may multiply it out."""
    return _products(expr) <= _MOST_PRODUCTS


def _products(expr: sympy.Expr) -> int:
    counts = [_products(argument) for argument in expr.args]
    if expr.is_Pow and counts[0] > 1:
        whole = int(abs(expr.exp.as_coeff_Add()[0]))
        counts = [math.comb(counts[0] + min(whole, _MOST_PRODUCTS), counts[0] - 1), counts[1]]
    count = sum(counts) if expr.is_Add else math.prod(counts) if expr.is_Mul else max([1, *counts])
    return min(count, _MOST_PRODUCTS + 1)


def _linear_inside(expr: sympy.Expr, terms: list[Operator], kind: type) -> sympy.Expr | None:
    """What the operator must be applied to, to give an expression that is linear in the terms."""
    if is_random(expr) and kind is Expectation:
        return None
    unknowns = {term: sympy.Dummy() for term in terms}
    form = swap(expr, unknowns, inside=False)
    weights = {term: form.diff(unknown) for term, unknown in unknowns.items()}
    if not form.is_polynomial(*unknowns.values()):
        return None
    if any(weight.has(*unknowns.values()) for weight in weights.values()):
        return None
    rest = form.xreplace(dict.fromkeys(unknowns.values(), sympy.S.Zero))
    # The index of an enclosing sum must not move under this one.
    if kind is SumOverSteps and any(map(has_free_index, (rest, *weights.values()))):
        return None
    share = rest / terms[0].args[1] if kind is SumOverSteps else rest
    return share + sum(weight * term.inside for term, weight in weights.items())
