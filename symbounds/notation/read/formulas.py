"""Read a formula or a value, from text or from SymPy."""

import re
from collections.abc import Collection

import sympy

from symbounds.errors import BoundError
from symbounds.notation.read.expressions import read_expression
from symbounds.notation.read.limits import MAX_LENGTH
from symbounds.notation.read.naming import SymbolMaker, library_symbol
from symbounds.notation.read.parsed import EXPECTED, SUPREMUM, Parsed


def read(source: object, symbol: SymbolMaker, context: Collection[str]) -> Parsed:
    """As ``parse``, but with the quantities that only a guarantee can speak of left in."""
    if not isinstance(source, str):
        return read_expression(source, symbol, context)
    if len(source) > MAX_LENGTH:
        raise BoundError(
            f"The formula has {len(source)} characters, past the limit of {MAX_LENGTH}; "
            "name its long parts, and put them in with subs."
        )
    if not source.strip():
        raise BoundError("The formula is empty; give one, such as sqrt(log(1/delta)/(2*N)).")
    # Lark loads with the first text.
    from symbounds.notation.read.text import read_text

    return read_text(source, symbol, context)


def refuse_quantities(*expressions: sympy.Expr) -> None:
    pending = list(expressions)
    while pending:
        node = pending.pop()
        pending += node.args
        if node.func in (SUPREMUM, EXPECTED) or (node.is_Symbol and " " in node.name):
            what = f"The {node.name}" if node.is_Symbol else "A supremum or an expectation"
            raise BoundError(
                f"{what} is read only as what a guarantee bounds, alone on its side; "
                "anywhere else, write a name in its place."
            )


def parse(
    source: object, *, symbol: SymbolMaker = library_symbol, context: Collection[str] = ()
) -> Parsed:
    """Read an expression, or a chain of relations.

    ``symbol`` makes the symbol for a name. The names in ``context`` are in use already, so they
    are taken as they stand: an ``m`` among them is not the sample size.

    >>> parse("2N ≥ d ln|H|").links[0].relation
    2*N >= d*log(H)
    """
    parsed = read(source, symbol, context)
    if len(parsed.clauses) > 1:
        raise BoundError('"if" and "and" join several formulas; give each on its own.')
    refuse_quantities(*parsed.sides)
    return parsed


def parse_value(text: str) -> sympy.Expr:
    """Read the value of a parameter: an exact number, or an expression in other names.

    >>> parse_value("5%"), parse_value("3**D"), parse_value("2^-5000")
    (1/20, 3**D, 2**(-5000))
    """
    if re.fullmatch(r"[-+\s0-9.]*,[\s0-9.,%]*", text[:MAX_LENGTH]):
        raise BoundError(
            f"The comma in {text.strip()[:30]!r} may group digits or mark decimals; "
            "write 1000 or 0.05, and give several values as a list."
        )
    if suffixed := re.fullmatch(r"\s*([0-9.]{1,30})([kKM])\s*", text):
        raise BoundError(
            f"{suffixed[1]}{suffixed[2]} may be a round number or a product; "
            f"write {suffixed[1]}e{6 if suffixed[2] == 'M' else 3} or {suffixed[1]}*{suffixed[2]}."
        )
    if re.search(r"[0-9] ?x ?[0-9]", text):
        raise BoundError("An x between digits may be a name or a times sign; write 2e5 or 2*10**5.")
    value = parse(text).formula
    if value is None:
        raise BoundError("A value is a number or an expression; take out the relation.")
    return value
