"""A claim with its assumptions, read from text or SymPy."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import sympy

from symbounds.errors import BoundError
from symbounds.expr.function import definedness
from symbounds.expr.inequality import Inequality, at_least
from symbounds.notation.read import Parsed, parse
from symbounds.notation.write.text import text
from symbounds.prover.facts import Facts
from symbounds.prover.translation import implied_by_existence
from symbounds.symbols import SPELLINGS, in_reading_order, parameter

#: The names that bring their domains to a claim. Any other is any real.
_WITH_DOMAINS = ("N", "H", "d", "D", "epsilon", "delta")
#: In a bound these stand for something else. In a claim they are plain names.
_PLAIN = ("m", "n", "log_H", "confidence")
_UNHEEDED = ("prime", "composite", "even", "odd", "irrational", "noninteger", "imaginary")
_MOST_ASSUMPTIONS = 100


@dataclass(frozen=True)
class Claim:
    """Wherever the facts hold, the links and the guards are defined and true."""

    links: tuple[Inequality, ...]
    facts: Facts
    #: Conditions of definedness that SymPy's evaluation has erased from the links.
    guards: tuple[Inequality, ...] = ()
    #: The same for the facts. A counterexample meets them, but no proof leans on them.
    provisos: tuple[Inequality, ...] = ()
    wording: str = ""
    assumptions: tuple[str, ...] = ()

    @staticmethod
    def of(links: Iterable[Inequality], facts: Facts, guards: Iterable[Inequality] = ()) -> "Claim":
        links, guards = tuple(links), tuple(guards)
        sides = (side for part in (*links, *guards) for side in (part.small, part.large))
        return Claim(links, facts.with_symbols_of(*sides), _erased(guards, links))

    @cached_property
    def names(self) -> list[str]:
        parts = (*self.links, *self.guards, *self.provisos, *self.facts.inequalities)
        return in_reading_order(frozenset().union(*(part.names for part in parts)))

    @cached_property
    def conditions(self) -> tuple[Inequality, ...]:
        """All conditions of definedness."""
        return (*_conditions(self.links), *self.guards)

    @cached_property
    def relations(self) -> list[Inequality]:
        """The facts that do more than set a name against a number."""
        return [
            f for f in self.facts.inequalities if f.small.args or f.large.args or len(f.names) > 1
        ]


def _conditions(links: Iterable[Inequality]) -> list[Inequality]:
    return [c for link in links for side in (link.small, link.large) for c in definedness(side)]


def _erased(guards: Iterable[Inequality], links: Iterable[Inequality]) -> tuple[Inequality, ...]:
    sides = [side for link in links for side in (link.small, link.large)]
    kept = {condition for side in sides for condition in implied_by_existence(side)}
    parts = {part for side in sides for part in sympy.preorder_traversal(side)}
    kept |= {at_least(sympy.Abs(part, evaluate=False), 0) for part in parts}
    return tuple(guard for guard in guards if guard not in kept)


def _symbol(name: str) -> sympy.Symbol:
    return parameter(name).symbol if name in _WITH_DOMAINS else sympy.Symbol(name, real=True)


def _read(source: object, role: str) -> Parsed:
    parsed = parse(source, symbol=_symbol, context=_PLAIN)
    if not parsed.relations:
        raise BoundError(
            f"{role} {text(parsed.sides[0])[:60]} compares nothing; "
            "write an inequality or an equation, such as x > 0."
        )
    return parsed


def _wording(source: object, parsed: Parsed) -> str:
    if isinstance(source, str):
        return " ".join(source.split())
    return f" {parsed.relations[0]} ".join(map(text, parsed.sides))


def _listed(assuming: object) -> list[object]:
    if isinstance(assuming, sympy.And):
        return list(assuming.args)
    if isinstance(assuming, str) or not isinstance(assuming, Iterable):
        # SymPy turns x > 0 into True for a positive symbol, whose sign counts in any case.
        return [] if assuming is None or assuming is sympy.true else [assuming]
    found: list[object] = []
    for count, item in enumerate(assuming):
        if count == _MOST_ASSUMPTIONS:
            raise BoundError(f"The limit is {count} assumptions; give those that matter.")
        found += _listed(item)
    return found


def _declared_whole(parsed: Parsed) -> set[str]:
    """``n == floor(n)`` says that n is whole."""
    return {
        name.name
        for name, rounded in (parsed.sides[:2], parsed.sides[1::-1])
        if parsed.relations == ("=",)
        and name.is_Symbol
        and rounded in (sympy.floor(name), sympy.ceiling(name))
    }


def _symbols_own_facts(sources: Iterable[object]) -> Facts:
    """What SymPy symbols say of themselves. More than a sign and wholeness would go unheeded."""
    given = (s.relation if isinstance(s, Inequality) else s for s in sources)
    trees = [tree for tree in given if isinstance(tree, sympy.Basic)]
    for symbol in (symbol for tree in trees for symbol in tree.free_symbols):
        for trait in _UNHEEDED:
            if symbol.assumptions0.get(trait) and not symbol.is_zero:
                raise BoundError(
                    f"The symbol {symbol.name} is {trait}, but only its sign and wholeness can be "
                    "used; declare no more, and write 2*k for an even number."
                )
    return Facts().with_symbols_of(*trees)


def read_claim(source: object, assuming: object) -> tuple[Claim, dict[str, str]]:
    """The claim, and the domain that each name has before the assumptions."""
    sources = _listed(assuming)
    parsed, premises = _read(source, "The claim"), [_read(s, "The assumption") for s in sources]
    own_facts = _symbols_own_facts((source, *sources))
    signs = [link for fact in own_facts.inequalities for link in _read(fact, "").links]
    whole = {name if name in _PLAIN else SPELLINGS.get(name, name) for name in own_facts.whole}
    declared = {name for premise in premises for name in _declared_whole(premise)}
    links = [link for premise in premises if not _declared_whole(premise) for link in premise.links]
    claim = replace(
        Claim.of(
            parsed.links, Facts((*signs, *links), frozenset(whole | declared)), parsed.exact_guards
        ),
        provisos=_erased((guard for premise in premises for guard in premise.exact_guards), links),
        wording=_wording(source, parsed),
        assumptions=tuple(map(_wording, sources, premises)),
    )
    named = dict.fromkeys((*claim.names, *sorted(declared)))
    own = Facts.about(parameter(name) for name in named if name in _WITH_DOMAINS)
    facts = Facts((*own.inequalities, *claim.facts.inequalities), own.whole | claim.facts.whole)
    return replace(claim, facts=facts), {name: _domain(name, signs, facts.whole) for name in named}


def _domain(name: str, signs: list[Inequality], whole: frozenset[str]) -> str:
    if name in _WITH_DOMAINS:
        return parameter(name).domain
    limits = " and ".join(text(sign) for sign in signs if name in sign.names)
    return ("a whole number" if name in whole else "any real") + (
        f" with {limits}" if limits else ""
    )
