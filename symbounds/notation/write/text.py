"""Formulas and bounds for the terminal. A formula is one line of Python style that reads back."""

import textwrap
from typing import Any

import sympy

from symbounds.expr.inequality import Inequality
from symbounds.model.setting import Assumption, Risk, Sense, Side
from symbounds.model.statement import Statement
from symbounds.notation.write.layout import layout
from symbounds.notation.write.nodes import ONE, Kind, Node, added, signed

_ATOMS = (Kind.NAME, Kind.NUMBER, Kind.CONSTANT, Kind.ROOT, Kind.CALL, Kind.FOREIGN)
_FACTORS = (*_ATOMS, Kind.POWER)
_WIDTH = 88
_MARGIN = 14


def sides(relation: Inequality | sympy.Rel) -> tuple[sympy.Expr, str, sympy.Expr]:
    """The left side, the sign and the right side, as written."""
    written = relation.relation if isinstance(relation, Inequality) else relation
    return written.lhs, written.rel_op.replace("==", "="), written.rhs


def text(formula: Any) -> str:
    """An expression, a number, an inequality or an equation.

    >>> from sympy import log, sqrt
    >>> from symbounds.symbols import H, N, delta
    >>> text(sqrt((log(H) - log(delta)) / (2 * N)))
    'sqrt((log(H) + log(1/delta))/(2*N))'
    """
    if isinstance(formula, Inequality | sympy.Rel):
        left, sign, right = sides(formula)
        return f"{text(left)} {sign} {text(right)}"
    return written(layout(formula))


def written(node: Node) -> str:
    parts = node.parts
    match node.kind:
        case Kind.SUM:
            first, *rest = map(written, parts)
            return first + "".join(f" - {t[1:]}" if t[0] == "-" else f" + {t}" for t in rest)
        case Kind.MINUS:
            return "-" + _bare_if(parts[0], *_FACTORS, Kind.PRODUCT, Kind.QUOTIENT)
        case Kind.PRODUCT:
            return "*".join(_bare_if(part, *_FACTORS) for part in parts)
        case Kind.QUOTIENT:
            return f"{_bare_if(parts[0], *_FACTORS, Kind.PRODUCT)}/{_bare_if(parts[1], *_FACTORS)}"
        case Kind.POWER if parts[0] == Node(Kind.CONSTANT, label="e"):
            return f"exp({written(parts[1])})"
        case Kind.POWER:
            return "**".join(_bare_if(part, *_ATOMS) for part in parts)
        case Kind.ROOT | Kind.CALL:
            return f"{node.label or 'sqrt'}({', '.join(map(written, parts))})"
        case Kind.FOREIGN:
            return str(node.foreign)
    return node.label


def _bare_if(node: Node, *kinds: Kind) -> str:
    return written(node) if node.kind in kinds else f"({written(node)})"


def confidence(statement: Statement) -> Node:
    """1 - delta, worked out only if that is short: 0.95, but 1 - 1e-9."""
    chance = statement.current("delta")
    if chance.is_Rational and chance.q <= 1000:
        return layout(1 - chance)
    return added(ONE, signed(True, layout(chance)))


def sentence(assumption: Assumption) -> str:
    """An assumption in plain words, with its formulas put in."""
    first, *rest = assumption.sentence.split("{}")
    filled = zip(map(text, assumption.formulas), rest, strict=True)
    return first + "".join(formula + words for formula, words in filled)


def describe(statement: Statement) -> str:
    """A bound as it shows at the prompt: its claim, its condition and its fine print."""
    setting = statement.setting
    relates = setting.quantity.risk is not Risk.UNRELATED and statement.bounded == "epsilon"
    names = statement.names
    width = max(map(len, names), default=0)
    sections = {
        "Bounds": [] if setting.quantity.key == "unspecified" else [setting.quantity.description],
        "Claim": [
            _claim(statement),
            "    " + text(statement.condition),
            *[f"Here {setting.quantity.risk}."] * relates,
        ],
        "Assumes": [sentence(assumption) for assumption in setting.assumptions],
        "Requires": [text(requirement) for requirement in statement.requires],
        "With": [f"{name} = {text(value)}" for name, value in statement.substitutions],
        "Parameters": [f"{name:{width}}  {statement.parameter(name).meaning}" for name in names],
        "Source": [str(statement.source or "")],
    }
    named = statement.name and statement.name != statement.title
    lines = [f"{statement.name}: {statement.title}" if named else statement.title]
    for heading, entries in sections.items():
        body = [line for entry in entries if entry for line in _wrapped(entry, heading)]
        lines += (f"  {heading * (not at):{_MARGIN - 2}}{line}" for at, line in enumerate(body))
    return "\n".join(lines)


def _wrapped(entry: str, heading: str) -> list[str]:
    """Words are wrapped. A formula stays on one line, so that it can be copied."""
    if entry.startswith(" ") or heading in ("Requires", "With"):
        return [entry]
    return textwrap.wrap(
        entry,
        _WIDTH - _MARGIN,
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def _claim(statement: Statement) -> str:
    setting = statement.setting
    if setting.quantity.key == "unspecified":
        return "No setting was given. The formula is read as the condition"
    claimed = statement.current(statement.bounded)
    subject = "the true risk" if statement.bounded == "risk" else "it"
    opening = {
        Sense.PROBABILITY: f"With probability at least {written(confidence(statement))}, ",
        Sense.EXPECTATION: "In expectation, ",
    }.get(setting.sense, "")
    side = "at least" if setting.side is Side.LOWER else "at most"
    each = "" if statement.copies == 1 else f", in all {text(statement.copies)} cases at once,"
    words = f"{opening}{subject} is {side} {text(claimed)}{each} whenever"
    return words[0].upper() + words[1:]
