"""Cite a lemma: find its instances in the last line, and check all that they need."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import sympy
from sympy.core.function import AppliedUndef

from symbounds.algebra.isolation import isolate
from symbounds.derivation.chain import MOVES, RELATIONS, Chain, Status, Step
from symbounds.derivation.checking import Context
from symbounds.derivation.lemma import VARIABLES, Form, Lemma, in_words, lam, n, share, u
from symbounds.derivation.reading import scope_of
from symbounds.derivation.terms import observed_in
from symbounds.errors import BoundError
from symbounds.expr.binders import (
    Expectation,
    Operator,
    Probability,
    Random,
    WorstHypothesis,
    captures,
    has_free_index,
    is_random,
    split,
    swap,
    t,
)
from symbounds.expr.inequality import Inequality, at_least
from symbounds.expr.trees import names_in, substitute
from symbounds.model.assumption import Assumption
from symbounds.model.setting import Sense, Side
from symbounds.model.statement import Statement
from symbounds.notation.write.text import show
from symbounds.prover.facts import Facts

Match = dict[sympy.Symbol, sympy.Expr]


def cite(
    chain: Chain, lemma: Lemma, given: Mapping[str, sympy.Expr], at: sympy.Expr | None
) -> Chain:
    """The chain with one more step, in which the lemma is applied wherever it matches."""
    instances = _instances(chain, lemma, chain.last, at)
    if not instances:
        wanted = " or ".join(
            dict.fromkeys(str(form).split(f" {form.relation} ")[0] for form in lemma.forms)
        )
        where = f"{show(at)} in " if at is not None else ""
        raise BoundError(
            f"{lemma.name} does not match {where}{show(chain.last)}; it applies to {wanted}."
        )
    offered = {v.name for form, found in instances.values() for v in _open(form, found)}
    if strangers := sorted(given.keys() - offered):
        remedy = f"it takes {', '.join(sorted(offered))}" if offered else "leave it out"
        raise BoundError(f"{lemma.name} takes no value for {strangers[0]} here; {remedy}.")
    line, failure, moves = chain.last, sympy.S.Zero, set()
    shown: Match = {}
    for part, (form, found) in instances.items():
        chain, values = _instantiate(chain, lemma, form, found, given, part)
        if binder := captures(form.right, values):
            raise BoundError(
                f"{lemma.name} would move a part of {show(part)} under {binder}, which binds a "
                "variable of it; bound that part by a constant first."
            )
        new = swap(form.right, values)
        context = Context(chain, new)
        context.require_defined(new)
        move = context.propagate(line, part, form.relation, new, inside=not form.may_fail)
        moves.add(move)
        if move is None or moves >= {1, -1}:
            raise BoundError(
                f"{lemma.name} bounds {show(part)}, but {show(line)} is not shown to move one way "
                "with it; rearrange the line, or name another part with at=."
            )
        # What holds only with high probability does not hold inside an operator.
        line = swap(line, {part: new}, inside=not form.may_fail)
        failure += values[share] if form.may_fail else 0
        shown |= {
            symbol: value
            for symbol, value in values.items()
            if symbol not in found and symbol != value and form.right.has(symbol)
        }
    relation = RELATIONS[sum(move or 0 for move in moves)]
    Context(chain, line).require_defined(line)
    return chain.then(
        Step(relation, line, Status.CITED, lemma.title, lemma, failure, tuple(shown.items()))
    )


def _instances(
    chain: Chain, lemma: Lemma, expr: sympy.Expr, at: sympy.Expr | None, inside: bool = False
) -> dict[sympy.Expr, tuple[Form, Match]]:
    """The outermost parts that match, each with the form whose assumptions fit best."""
    if at in (None, expr):
        matches = [
            (form, found)
            for form in lemma.forms
            if not (form.may_fail and inside)
            # A bare X is a random variable, unless the author names a larger part.
            and not (form.left in VARIABLES and at is None and not isinstance(expr, Random))
            and (found := _match(form.left, expr, {})) is not None
        ]
        if matches:
            return {expr: min(matches, key=lambda match: _misfit(chain, *match))}
    inside = inside or isinstance(expr, Operator)
    return {
        part: instance
        for argument in expr.args
        for part, instance in _instances(chain, lemma, argument, at, inside).items()
    }


def _misfit(chain: Chain, form: Form, found: Match) -> tuple[bool, int]:
    known = _known(chain) | {chain.theory.of_each_hypothesis}
    missing = sum(chain.theory.ground(assumption.key, known) is None for assumption in form.assumes)
    return bool(_open(form, found) - {lam, share}), missing


def _match(pattern: sympy.Expr, expr: sympy.Expr, found: Match | None) -> Match | None:
    if found is None:
        return None
    if pattern in VARIABLES:
        fits = is_random(pattern) == is_random(expr) and found.get(pattern, expr) == expr
        return {**found, pattern: expr} if fits else None
    if not pattern.free_symbols & VARIABLES:
        return found if pattern == expr else None
    if pattern.is_Mul:
        pairs = zip(split(pattern), split(expr), strict=True)
    elif pattern.func == expr.func and len(pattern.args) == len(expr.args):
        pairs = zip(pattern.args, expr.args, strict=True)
    else:
        return None
    for pair in pairs:
        found = _match(*pair, found)
    return found


def _open(form: Form, found: Match) -> set[sympy.Symbol]:
    """The variables that matching leaves to the author."""
    unmatched: set[sympy.Symbol] = form.right.free_symbols & VARIABLES - found.keys()
    return unmatched | {share} if form.may_fail else unmatched


def _instantiate(
    chain: Chain,
    lemma: Lemma,
    form: Form,
    found: Match,
    given: Mapping[str, sympy.Expr],
    part: sympy.Expr,
) -> tuple[Chain, Match]:
    """The chain with what this instance rests on, and the values that make the instance."""
    chain, values = _with_premises(chain, lemma, form, part)
    values |= found
    for variable in sorted(_open(form, found), key=str):
        if variable.name not in given and variable not in (lam, share):
            raise BoundError(f"{lemma.name} needs a value for {variable} here; give {variable}=.")
        value = values[variable] = given.get(
            variable.name, chain.chance if variable == share else variable
        )
        if is_random(value) or (variable == share and has_free_index(value)):
            raise BoundError(
                f"{variable} must be fixed before the sample, and {show(value)} is not; "
                "give a constant."
            )
    conditions = [_filled(condition, values) for condition in form.conditions]
    if form.may_fail:
        conditions += [
            at_least(values[share], 0, strict=True),
            Inequality(values[share], sympy.S.One),
        ]
    free = values.get(lam)
    if (
        free is not None
        and free.is_Symbol
        and free.name not in {*chain.names, *chain.parameters, t.name, chain.theory.step.name}
    ):
        # A new free parameter takes its range from the lemma; a later choice must lie in it.
        limits = [condition for condition in conditions if condition.names == {free.name}]
        chain = replace(chain, assumptions=(*chain.assumptions, *limits))
    context = Context(chain)
    context.require(conditions, lemma.name)
    for variable in form.whole:
        if not context.is_whole(values.get(variable, variable)):
            raise BoundError(
                f"{lemma.name} needs {show(values.get(variable, variable))} to be a whole number."
            )
    return chain, values


def _filled(condition: Inequality, values: Match) -> Inequality:
    return condition.map(lambda side: swap(side, values))


def _known(chain: Chain) -> frozenset[str]:
    return chain.setting.keys if chain.setting else frozenset(p.key for p in chain.premises)


def _with_premises(chain: Chain, lemma: Lemma, form: Form, part: sympy.Expr) -> tuple[Chain, Match]:
    values: Match = {}
    for needed in form.assumes:
        if needed.key == chain.theory.of_each_hypothesis and not _is_outside_max(chain.last, part):
            continue
        premise: Assumption = needed
        if grounded := chain.theory.ground(needed.key, _known(chain)):
            stated = chain.setting.assumptions if chain.setting else chain.premises
            premise = next(assumption for assumption in stated if assumption.key == grounded[0])
            values |= grounded[1]
        elif chain.setting:
            raise BoundError(
                f"{lemma.name} needs an assumption that the setting lacks: "
                f"“{in_words(needed)}” Give like= a bound that makes it."
            )
        if needed.key == chain.theory.step_assumption:
            step = values[chain.theory.step] = chain.step_size or chain.theory.step
            chain = replace(chain, step_size=step)
        chain = replace(chain, premises=tuple(dict.fromkeys((*chain.premises, premise))))
    return chain, values


def _is_outside_max(expr: sympy.Expr, part: sympy.Expr) -> bool:
    if expr == part or isinstance(expr, WorstHypothesis):
        return bool(expr == part)
    return any(_is_outside_max(argument, part) for argument in expr.args)


def within_scope(chain: Chain, lemma: Lemma) -> Lemma:
    """The forms of a lemma whose names mean in the chain what they mean in the theory."""
    vocabulary = scope_of(chain.theory, None)

    def fits(form: Form) -> bool:
        sides = (form.left, form.right, *(f for given in form.assumes for f in given.formulas))
        own = sympy.Tuple(*sides).free_symbols - VARIABLES - {share}
        if not (own or form.assumes or sympy.Tuple(*sides).has(AppliedUndef)):
            return True
        # Each term speaks of a sample of the usual size.
        names = {vocabulary.size or "", *(symbol.name for symbol in own)} & vocabulary.known.keys()
        return chain.is_native and all(
            chain.scope.parameter(name).domain == vocabulary.parameter(name).domain
            for name in names
        )

    if forms := tuple(filter(fits, lemma.forms)):
        return replace(lemma, forms=forms) if forms != lemma.forms else lemma
    raise BoundError(
        f"{lemma.name} speaks of the catalogue's parameters, which have another meaning or domain "
        "here; state the line with step(..., assumed=True)."
    )


def lemma_of(chain: Chain, statement: Statement) -> Lemma:
    """A bound as a lemma about its quantity."""
    setting, formula = statement.setting, statement.explicit
    spoken_of = {name for a in setting.assumptions for f in a.formulas for name in names_in(f)}
    if (
        formula is None
        or statement.bounded != setting.quantity.parameter
        or statement.bounded in spoken_of
        or statement.source is None
    ):
        raise BoundError(
            f"{statement.name} cannot be cited; cite a published bound with a formula for its "
            "quantity, or state the line with step(..., assumed=True)."
        )
    if setting.conventions != chain.scope.conventions:
        raise BoundError(f"The names of {statement.name} mean other things here; give it as like=.")
    forms = tuple(_forms(chain, statement, formula))
    lemma = Lemma(statement.name, statement.title, statement.source, forms, chain.terms)
    return within_scope(chain, lemma) if chain.is_native else lemma


def _forms(chain: Chain, statement: Statement, formula: sympy.Expr) -> Iterator[Form]:
    setting, left = statement.scope, chain.theory.subject(statement.scope)
    names = [name for name in statement.names if name not in (statement.bounded, setting.chance)]
    symbols = {name: chain.scope.symbol(name) for name in names} | observed_in(setting)
    symbols |= {setting.chance: share} if setting.chance else {}
    # Where the chain has another domain for a name, the bound's own is a side condition.
    others = [
        own
        for own in map(setting.parameter, names)
        if own.name in setting.known and own.domain != chain.scope.parameter(own.name).domain
    ]
    limits = (limit for own in others for limit in own.domain.limits(symbols[own.name]))
    requires = (*(requirement.substitute(symbols) for requirement in statement.requires), *limits)
    formula, counts = (
        substitute(formula, symbols),
        tuple(symbols[own.name] for own in others if own.whole),
    )
    relation = ">=" if setting.side is Side.LOWER else "<="
    whole = Form(left, relation, formula, setting.assumptions, requires, counts)
    size = setting.symbol(setting.size) if setting.size else None
    if size is not None and left.has(size):
        # Here the size is an argument, and the bound holds for each.
        conditions = (at_least(n, 1), *(_filled(condition, {size: n}) for condition in requires))
        left, formula = left.xreplace({size: n}), formula.xreplace({size: n})
        yield replace(whole, left=left, right=formula, conditions=conditions, whole=(n,))
    elif setting.sense is Sense.EXPECTATION:
        yield replace(whole, left=Expectation(left))
    else:
        yield replace(whole, may_fail=statement.is_probabilistic)
    if statement.is_probabilistic and MOVES[whole.relation] > 0 and not is_random(formula):
        yield from _tail_form(statement, whole)


def _tail_form(statement: Statement, form: Form) -> Iterator[Form]:
    """P(quantity > u) is at most the least delta at which the formula is at most u."""
    facts = Facts.of(statement)
    least = isolate(statement.condition, statement.failure.name, facts, large=False)
    if not (least and least.sufficient and least.at_least) or least.provided:
        return
    if any(requirement.names & {share.name, statement.bounded} for requirement in form.conditions):
        return
    chance = substitute(least.threshold, {statement.bounded: u})
    conditions = (at_least(u, 0, strict=True), at_least(chance, 0), *form.conditions)
    yield replace(form, left=Probability(form.left, u, 1), right=chance, conditions=conditions)
