"""What a text needs to be defined, and its tree no longer shows."""

from collections.abc import Iterator

import sympy

from symbounds.expr.function import definedness
from symbounds.expr.inequality import Inequality, at_least
from symbounds.expr.products import has_long_polynomial, is_plainly_positive, product
from symbounds.notation.read.parsed import Parsed


def lost_guards(parsed: Parsed) -> tuple[Inequality, ...]:
    """x/x has lost x != 0, for one."""
    shown = {guard for side in parsed.sides for guard in definedness(side)}
    lost = [part for guard in parsed.guards if guard not in shown for part in _essentials(guard)]
    lost = [guard for guard in lost if guard not in shown]
    if not lost:
        return ()
    kept = {part for guard in shown for part in _essentials(guard)}
    for guard in [guard for guard in kept if guard.strict and guard.small == 0]:
        kept |= {at_least(guard.large, 0), _nonzero(guard.large)}
    return tuple(guard for guard in dict.fromkeys(lost) if guard not in kept and not _holds(guard))


def _holds(guard: Inequality) -> bool:
    if has_long_polynomial(guard.margin):
        return False
    return bool(guard.margin.is_positive if guard.strict else guard.margin.is_nonnegative)


def _nonzero(expr: sympy.Expr) -> Inequality:
    return at_least(sympy.Abs(expr, evaluate=False), 0, strict=True)


def _essentials(guard: Inequality) -> Iterator[Inequality]:
    """A guard on a product, without its positive factors."""
    if guard.small != 0:
        yield guard
    elif isinstance(guard.large, sympy.Abs) and guard.strict:
        bases = (factor.as_base_exp()[0] for factor in sympy.Mul.make_args(guard.large.args[0]))
        yield from (_nonzero(base) for base in bases if not is_plainly_positive(base))
    else:
        factors = sympy.Mul.make_args(guard.large)
        signed = [part for part in factors if not is_plainly_positive(part, not guard.strict)]
        if signed:
            yield at_least(product(*signed), 0, guard.strict)
