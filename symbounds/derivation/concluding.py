"""From a finished chain to a bound's statement."""

from dataclasses import replace

import sympy

from symbounds.algebra.isolation import isolate
from symbounds.algebra.simplification import simplify
from symbounds.derivation.chain import Chain, Status
from symbounds.derivation.checking import Context
from symbounds.derivation.display import show
from symbounds.derivation.lemma import in_words
from symbounds.errors import BoundError
from symbounds.expr.binders import (
    Expectation,
    Probability,
    Random,
    has_terms,
    outer_terms,
)
from symbounds.expr.inequality import Inequality, at_most
from symbounds.expr.trees import names_in, substitute
from symbounds.model.setting import Assumption, Quantity, Sense, Setting, Side
from symbounds.model.statement import Statement
from symbounds.symbols import PARAMETERS, delta, epsilon, parameter
from symbounds.theories.common.premises import STEP_RULES, ground
from symbounds.theories.common.terms import OBSERVED, TERMS, eta, quantity_key, subject


def solve(chain: Chain, name: str) -> Chain:
    """Ask that the last line, a bound on a probability, be at most delta."""
    if not isinstance(chain.start, Probability) or chain.relation == ">=":
        raise BoundError(
            "solve() sets an upper bound on a probability to delta, so the chain must go up from "
            "P(...); otherwise call bound(), and solve that."
        )
    _refuse_terms(chain.last)
    condition = at_most(chain.last, delta)
    if name not in condition.names:
        names = ", ".join(sorted(condition.names))
        raise BoundError(f"{name} is not in {show(condition)}; solve for one of {names}.")
    context = Context(chain)
    symbol = next(s for s in context.flat(condition.margin).free_symbols if s.name == name)
    edge = isolate(condition, name, context.facts, large=True)
    if not (edge and edge.sufficient and all(map(context.shows, edge.provided))):
        raise BoundError(
            f"No closed form for {name} is shown to give {show(condition)}; "
            "call bound() without solving, and solve that for numbers."
        )
    threshold = simplify(edge.threshold, context.facts)
    small, large = (threshold, symbol) if edge.at_least else (symbol, threshold)
    return replace(chain, solved=Inequality(small, large, edge.strict, flipped=edge.at_least))


def _refuse_terms(expr: sympy.Expr, observed: bool = False) -> None:
    for term in outer_terms(expr):
        if not (observed and term in OBSERVED.values()):
            raise BoundError(f"{show(term)} is still in {show(expr)}; bound it with a lemma first.")


def statement(chain: Chain) -> Statement:
    """What the chain shows about the setting's quantity."""
    if not chain.steps:
        raise BoundError("The derivation has no steps yet; add some with apply() or step().")
    chain = _at_epsilon(chain)
    setting = chain.setting or _own_setting(chain)
    bounded = parameter(setting.quantity.parameter).symbol
    condition = _condition(chain, setting, bounded)
    requires, added = [], []
    for given in chain.assumptions:
        if has_terms(given.margin):
            limit = "below" if given.strict else "at most"
            words = f"It always holds that {show(given.small)} is {limit} {show(given.large)}."
            added.append(Assumption(f"always {show(given)}", words))
        elif not (is_harmless(chain, given) or _on_domains().shows(_plain(given))):
            requires.append(_plain(given))
    means = sympy.Tuple(chain.start, *(step.expr for step in chain.steps)).atoms(Expectation)
    averaged = {variable.name for mean in means for variable in mean.atoms(Random)}
    if averaged - {*TERMS, *OBSERVED, setting.quantity.key}:
        added.append(Assumption("finite_means", "The expectations in the proof are finite."))
    if chain.failure != 0 and condition.names & OBSERVED.keys():
        # Each value has its own failure event, so none may be tuned to the observed numbers.
        stated = names_in(sympy.Tuple(*(f for a in setting.assumptions for f in a.formulas)))
        for name in sorted(condition.names - {*stated, *OBSERVED, "N", "epsilon", "delta"}):
            added.append(
                Assumption(f"fixed {name}", "{} is fixed in advance.", (parameter(name).symbol,))
            )
    assumed = sum(step.status is Status.ASSUMED for step in chain.steps)
    return Statement(
        chain.name,
        "Derived bound" + f", with {assumed} assumed step{'s' * (assumed > 1)}" * bool(assumed),
        replace(setting, assumptions=(*_with_step_size(chain, setting), *added)),
        _plain(condition),
        tuple(requires),
    )


def _at_epsilon(chain: Chain) -> Chain:
    """A chain on P(X > u), for any new name u, as one on P(X > epsilon)."""
    level = chain.start.args[1] if isinstance(chain.start, Probability) else epsilon
    if (
        type(level) is not sympy.Symbol
        or level.name in {*PARAMETERS, "eta"}
        or "epsilon" in chain.names
    ):
        return chain
    renamed = {level.name: epsilon}
    return replace(
        chain,
        start=substitute(chain.start, renamed),
        assumptions=tuple(given.substitute(renamed) for given in chain.assumptions),
        steps=tuple(replace(step, expr=substitute(step.expr, renamed)) for step in chain.steps),
        solved=chain.solved and chain.solved.substitute(renamed),
    )


def _own_setting(chain: Chain) -> Setting:
    """The setting of a chain that began with none: its start, and what its lemmas assume."""
    quantity, sense = chain.start, Sense.ALWAYS
    if isinstance(quantity, Probability):
        quantity, sense = quantity.args[0], Sense.PROBABILITY
    elif chain.failure != 0:
        sense = Sense.PROBABILITY
    elif isinstance(quantity, Expectation) and not quantity_key(quantity, chain.premises):
        quantity, sense = quantity.inside, Sense.EXPECTATION
    key = quantity_key(quantity, chain.premises) or f"derived {show(quantity)}"
    side = Side.LOWER if chain.relation == ">=" else Side.UPPER
    bounded = "growth" if key == "growth" else "epsilon"
    words = TERMS[quantity.name].meaning if str(quantity) in TERMS else show(quantity)
    return Setting(Quantity(key, words, parameter=bounded), sense, chain.premises, side)


def _condition(chain: Chain, setting: Setting, bounded: sympy.Symbol) -> Inequality:
    start, lower = chain.start, setting.side is Side.LOWER
    is_tail = isinstance(start, Probability)
    if chain.setting:
        quantity = subject(setting)
        starts = {
            Sense.PROBABILITY: [quantity, Probability(quantity, epsilon, 1)],
            Sense.EXPECTATION: [Expectation(quantity)],
        }.get(setting.sense, [quantity])
        fits = start.args[0] == quantity and len(starts) > 1 if is_tail else start in starts
        if not fits:
            raise BoundError(
                f"The chain starts at {show(start)}, but the setting is about "
                f"{setting.quantity.description}; start at {' or '.join(map(show, starts))}."
            )
    if chain.relation == ("<=" if lower else ">=") or (lower and is_tail):
        raise BoundError(
            f"A chain of {chain.relation} steps gives no {setting.side} bound; turn it round."
        )
    context = Context(chain)
    if chain.failure != 0 and (is_tail or setting.sense is not Sense.PROBABILITY):
        raise BoundError(
            f"A step holds only with high probability, so the chain does not bound {show(start)} "
            f"{setting.sense}; use a lemma that always holds."
        )
    if chain.failure != 0 and context.gap(at_most(chain.failure, delta)):
        raise BoundError(
            f"The steps fail with probability up to {show(chain.failure)}, which is not shown to "
            "be at most delta; split it between them, as in delta='delta/2'."
        )
    _refuse_terms(chain.last, observed=not is_tail and setting.sense is not Sense.EXPECTATION)
    if is_tail and start.args[1] == bounded:
        if chain.solved and chain.solved.large == bounded:
            return replace(chain.solved, flipped=False)
        return chain.solved or at_most(chain.last, delta)
    formula = start.args[1] if is_tail else chain.last
    if is_tail:
        _refuse_terms(formula, observed=True)
        context.require([at_most(chain.last, delta)], f"A bound at {show(formula)}")
    if bounded.name in names_in(formula):
        raise BoundError(f"{bounded} is the bound's own value; take it out of {show(formula)}.")
    return Inequality(bounded, formula) if lower else Inequality(formula, bounded)


def is_harmless(chain: Chain, given: Inequality) -> bool:
    """Whether an assumption fails only where epsilon is past all that the quantity can be."""
    setting = chain.setting
    if not setting or setting.quantity.trivial is None or setting.side is Side.LOWER:
        return False
    # A condition that is not solved for epsilon may need the assumption to be defined.
    if "epsilon" not in given.names or not (chain.solved and chain.solved.large == epsilon):
        return False
    below = at_most(epsilon, setting.quantity.trivial, strict=True)
    return _on_domains(below).shows(_plain(given))


def _on_domains(*assumptions: Inequality) -> Context:
    return Context(Chain("", epsilon, assumptions=assumptions))


def _plain(condition: Inequality) -> Inequality:
    """With the symbols of a bound, in which every name is a parameter."""
    return condition.substitute({name: parameter(name).symbol for name in condition.names})


def premises(chain: Chain) -> list[Assumption]:
    """What the lemmas assumed, with the chosen step of SGD put in."""
    return [_filled(premise, chain) for premise in chain.premises]


def _filled(premise: Assumption, chain: Chain) -> Assumption:
    values = {"eta": chain.step_size or eta}
    return replace(premise, formulas=tuple(substitute(f, values) for f in premise.formulas))


def _with_step_size(chain: Chain, setting: Setting) -> list[Assumption]:
    """The setting's assumptions, once the chain's step of SGD is shown to be theirs."""
    rules = [a for a in setting.assumptions if a.key in STEP_RULES and chain.step_size is not None]
    for rule in rules:
        if Context(chain).step_gap(chain.step_size, "=", rule.formulas[0]):
            raise BoundError(
                f"The chain's step is {show(chain.step_size)}, but the setting says "
                f"“{in_words(rule)}” Choose that step, or leave out like=."
            )
    return [a if chain.setting else _filled(a, chain) for a in setting.assumptions]


def reach(chain: Chain, target: Statement) -> Chain:
    """Refuse unless the chain proves this very statement."""
    own = statement(chain)
    if (own.setting.quantity.key, own.setting.sense, own.setting.side) != (
        target.setting.quantity.key,
        target.setting.sense,
        target.setting.side,
    ) or (subject(own.setting) != subject(target.setting)):
        raise BoundError(
            f"{target.name} is about {target.setting.quantity.description}, "
            f"{target.setting.sense}, and the derivation is not; give it as like=."
        )
    for assumption in own.setting.assumptions:
        if not _is_granted(assumption, target.setting):
            raise BoundError(
                f"The derivation assumes what {target.name} does not: “{in_words(assumption)}” "
                "Do without it, or give that bound as like=."
            )
    context = _on_domains(*target.requires)
    for requirement in own.requires:
        if context.gap(requirement):
            raise BoundError(
                f"The derivation needs {show(requirement)}, which {target.name} does not require; "
                "do without it."
            )
    mine, theirs = own.condition, target.condition
    for left, right in ((mine.small, theirs.small), (mine.large, theirs.large)):
        if gap := context.step_gap(left, "=", right):
            raise BoundError(
                f"The derivation ends at {show(mine)}, and {target.name} at {show(theirs)}: "
                f"{show(left)} = {show(right)} {gap.why}; add the missing steps."
            )
    # The two are equal wherever the target applies, and its form is the one that people know.
    if chain.solved and all(map(Context(chain).shows, target.requires)):
        return replace(chain, solved=replace(theirs, flipped=chain.solved.flipped))
    return chain


def _is_granted(assumption: Assumption, setting: Setting) -> bool:
    grounded = ground(assumption.key, setting.keys)
    if grounded is None or grounded[1]:
        return False
    stated = next(given for given in setting.assumptions if given.key == grounded[0])
    return grounded[0] not in STEP_RULES or stated.formulas == assumption.formulas
