"""What a name in a formula stands for."""

from collections.abc import Callable, Collection
from typing import TypeAlias

import sympy
from sympy import S

from symbounds.symbols import SPELLINGS, parameter

SymbolMaker: TypeAlias = Callable[[str], sympy.Symbol]


def library_symbol(name: str) -> sympy.Symbol:
    return parameter(name).symbol


def meanings(
    names: Collection[str], symbol: SymbolMaker, context: Collection[str]
) -> dict[str, sympy.Expr]:
    """The expression for each name of one formula."""
    # m or n is the sample size only where nothing else may be.
    has_one_size = sum(size in names for size in "Nmn") == 1

    def meaning(name: str) -> sympy.Expr:
        if name in ("e", "pi"):
            return S.Exp1 if name == "e" else S.Pi
        if name in context or (name in ("m", "n") and not has_one_size):
            return symbol(name)
        if name == "log_H":
            return sympy.log(symbol("H"))
        return 1 - symbol("delta") if name == "confidence" else symbol(SPELLINGS.get(name, name))

    return {name: meaning(name) for name in names}
