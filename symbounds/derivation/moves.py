"""The moves of algebra: state a line, choose a free parameter, and telescope a sum."""

from collections.abc import Iterator
from dataclasses import replace

import sympy

from symbounds.algebra.isolation import isolate
from symbounds.derivation.chain import Chain, Status, Step, refuse_stray_index
from symbounds.derivation.checking import Context, is_short
from symbounds.errors import BoundError
from symbounds.expr.binders import (
    SumOverSteps,
    captures,
    has_terms,
    is_random,
    outer_terms,
    swap,
    t,
)
from symbounds.expr.inequality import Inequality, at_least, at_most
from symbounds.expr.trees import names_in, substitute
from symbounds.notation.write.text import show


def restate(chain: Chain, step: Step, relation: str, line: sympy.Expr, assumed: bool) -> Step:
    """A step, which may be a citation that ends the chain, carried on to the author's line."""
    cited = f"{step.reason} gives {step.relation} {show(chain.last)}" if step.lemma else ""
    if step.relation not in ("=", relation):
        raise BoundError(f"{cited}, not {relation}; turn the step round.")
    gap = Context(chain, line).step_gap(chain.last, relation, line)
    if gap and (gap.is_false or not assumed):
        undecided = "split the step, cite a lemma, or mark it assumed=True"
        raise BoundError(
            f"{cited and f'{cited}, and '}{show(chain.last)} {relation} {show(line)} {gap.why}; "
            f"{'correct the step' if gap.is_false else undecided}."
        )
    return replace(
        step, relation=relation, expr=line, status=Status.ASSUMED if gap else step.status
    )


def choose(chain: Chain, name: str, value: sympy.Expr, reason: str = "a choice") -> Chain:
    """The chain holds for every admissible value of a free parameter, so for this one."""
    symbol = _free(chain, name)
    if name in names_in(value) or is_random(value):
        raise BoundError(
            f"The value of {name} may depend neither on {name} nor on the sample; "
            f"give a constant in place of {show(value)}."
        )
    if symbol == chain.step and has_terms(value + chain.last):
        raise BoundError(f"The terms here depend on {name}; bound them before you choose the step.")
    refuse_stray_index([*chain.formulas, value])
    if binder := captures(chain.last, {symbol: value}):
        raise BoundError(
            f"{name} stands under {binder}, which binds a variable of {show(value)}; "
            "give a constant."
        )
    rest, limits = _released(chain, symbol)
    context = Context(rest, value)
    context.require_defined(value)
    context.require((limit.substitute({name: value}) for limit in limits), f"The value of {name}")
    if chain.scope.parameter(name).whole and not context.is_whole(value):
        raise BoundError(f"{name} is a whole number, and {show(value)} may not be; round it.")
    line = substitute(chain.last, {name: value})
    context.require_defined(line)
    if symbol == chain.step:
        rest = replace(rest, step_size=value)
    return rest.then(Step("=", line, Status.PROVED, reason, values=((symbol, value),)))


def _free(chain: Chain, name: str) -> sympy.Symbol:
    """The symbol of a name that the problem and the start do not depend on."""
    stated = (*chain.premises, *(chain.setting.assumptions if chain.setting else ()))
    fixed = names_in(
        sympy.Tuple(chain.start, chain.failure, *(f for a in stated for f in a.formulas))
    )
    step = names_in(chain.step) if chain.step else frozenset()
    fixed -= step - names_in(sympy.Tuple(chain.start, chain.failure))
    if chain.step_size not in (None, chain.step):
        fixed |= names_in(chain.step_size) | step
    if has_terms(sympy.Tuple(chain.start, *(step.expr for step in chain.steps))):
        fixed |= {*chain.parameters, t.name}
    symbols = {
        s.name: s for s in chain.last.free_symbols if s.name not in fixed and not is_random(s)
    }
    if name not in symbols:
        remedy = f"choose {' or '.join(sorted(symbols))}" if symbols else "the last line has none"
        raise BoundError(f"{name} is no free parameter of {show(chain.last)}; {remedy}.")
    return symbols[name]


def _released(chain: Chain, symbol: sympy.Symbol) -> tuple[Chain, list[Inequality]]:
    """The chain without its assumptions on a parameter, and all that limits the parameter."""
    limits, others = sympy.sift(chain.assumptions, lambda a: symbol.name in a.names, binary=True)
    limits += chain.scope.parameter(symbol.name).domain.limits(symbol)
    return replace(chain, assumptions=tuple(others)), limits


def optimize(chain: Chain, name: str) -> Chain:
    """Choose the value that makes the last line least, or largest in a chain of >=."""
    symbol = _free(chain, name)
    if any(term.has(symbol) for term in outer_terms(chain.last)):
        raise BoundError(f"{name} is inside an opaque term; bound that term first.")
    _refuse_long(chain.last)
    if balanced := _balanced(chain, symbol):
        return balanced
    context = Context(chain)
    terms = {term: sympy.Dummy(**term.assumptions0) for term in outer_terms(chain.last)}
    slope = chain.last.xreplace(terms).diff(symbol).xreplace({v: k for k, v in terms.items()})
    slope *= -1 if chain.relation == ">=" else 1
    tried = []
    for value in _stationary_points(slope, symbol, context):
        sides = (
            (at_least(symbol, value), at_least(slope, 0)),
            (at_most(symbol, value), at_most(slope, 0)),
        )
        if all(
            Context(replace(chain, assumptions=(*chain.assumptions, side))).shows(sign)
            for side, sign in sides
        ):
            return choose(chain, name, value, "the best choice")
        tried.append(f", such as {show(value)}")
    raise BoundError(
        f"No value of {name} is shown to be best for {show(chain.last)}; "
        f"give one to choose(){''.join(tried[:1])}."
    )


def _refuse_long(expr: sympy.Expr) -> None:
    if not is_short(expr):
        raise BoundError(f"{show(expr)[:200]} is too long to multiply out; shorten it with step().")


def _stationary_points(
    slope: sympy.Expr, symbol: sympy.Symbol, context: Context
) -> Iterator[sympy.Expr]:
    for factor in sympy.Mul.make_args(sympy.factor_terms(sympy.together(slope))):
        if factor.is_Add and factor.has(symbol) and not has_terms(factor):
            context.flat(factor)
            for large in (True, False):
                if edge := isolate(at_least(factor, 0), symbol.name, context.facts, large=large):
                    yield edge.threshold


def _balanced(chain: Chain, symbol: sympy.Symbol) -> Chain | None:
    """a/x + b*x + c over all x > 0. Its infimum is 2*sqrt(a*b) + c, even where a or b is 0."""
    parts = sympy.collect(sympy.expand_mul(chain.last), symbol, evaluate=False)
    a, b, c = (parts.pop(key, sympy.S.Zero) for key in (1 / symbol, symbol, 1))
    if parts or 0 in (a, b) or sympy.Tuple(a, b, c).has(symbol) or is_random(a * b):
        return None
    if chain.relation == ">=" or symbol == chain.step or symbol.name in chain.parameters:
        return None
    if chain.scope.parameter(symbol.name).whole:
        return None
    rest, limits = _released(chain, symbol)
    positive = Context(replace(rest, assumptions=(*rest.assumptions, at_least(symbol, 0, True))))
    if not all(map(positive.shows, (*limits, at_least(a, 0), at_least(b, 0)))):
        return None
    best = ((symbol, sympy.sqrt(a / b)),)
    return rest.then(
        Step("=", 2 * sympy.sqrt(a * b) + c, Status.PROVED, "the best choice", values=best)
    )


def telescope(chain: Chain) -> Chain:
    """Work out each sum of u(t) - u(t + 1) + c."""
    sums = [term for term in outer_terms(chain.last) if isinstance(term, SumOverSteps)]
    if not sums:
        raise BoundError(f"{show(chain.last)} has no sum_t to telescope; use step().")
    line = chain.last.xreplace({total: _telescoped(*total.args) for total in sums})
    Context(chain).require_defined(line)
    return chain.then(Step("=", line, Status.PROVED, "the sum telescopes"))


def _telescoped(summand: sympy.Expr, last: sympy.Expr) -> sympy.Expr:
    _refuse_long(swap(summand, {t: t + 1}, inside=False))
    pieces = sympy.Add.make_args(sympy.expand_mul(summand))
    present = sympy.Add(
        *(piece for piece in pieces if any(term.args == (t,) for term in outer_terms(piece)))
    )
    # With no terms, any one piece may be u(t), as in 1/t - 1/(t + 1).
    for head in () if summand.has(SumOverSteps) else (present, *pieces):
        rest = sympy.cancel(summand - head + swap(head, {t: t + 1}))
        if not rest.has(t):
            head = sympy.factor(head)
            return swap(head, {t: sympy.S.One}) - swap(head, {t: last + 1}) + last * rest
    raise BoundError(
        f"{show(summand)} is not u(t) - u(t + 1) plus a constant; rewrite it so with step()."
    )
