"""Formulas with terms and operators, as text that reads back and as LaTeX."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from symbounds.expr.binders import (
    Expectation,
    Probability,
    Random,
    SumOverSteps,
    WorstHypothesis,
)
from symbounds.expr.inequality import Inequality
from symbounds.notation.write import nodes
from symbounds.notation.write.glyphs import Notation
from symbounds.notation.write.latex import Typesetter
from symbounds.notation.write.layout import layout
from symbounds.notation.write.nodes import Kind, Node
from symbounds.notation.write.text import sides, written
from symbounds.theories.common.terms import TERMS

_WORDS = {
    operator.__name__: operator.word
    for operator in (Probability, Expectation, WorstHypothesis, SumOverSteps)
}
#: These reach as far to the right as their product goes.
_OPEN_ENDED = ("max_h", "sum_t")


def show(formula: sympy.Expr | Inequality) -> str:
    if isinstance(formula, Inequality | sympy.Rel):
        left, sign, right = sides(formula)
        return f"{show(left)} {sign} {show(right)}"
    return written(_with_events(_arranged(layout(formula))))


def meanings(formulas: Iterable[sympy.Expr]) -> Iterator[str]:
    """What each term in the formulas is, in words."""
    parts = (part for formula in formulas for part in sympy.preorder_traversal(formula))
    names = dict.fromkeys(part.name for part in parts if isinstance(part, Random | AppliedUndef))
    for term in (TERMS[name] for name in names if name in TERMS):
        arguments = f"({', '.join(term.arguments)})" if term.arguments else ""
        yield f"{term.name}{arguments} is {term.meaning}"


def _arranged(node: Node) -> Node:
    """Operators under their names in text, and terms after the factors that multiply them."""
    parts = tuple(map(_arranged, node.parts))
    if node.kind is Kind.PRODUCT:
        below = [nodes.raised(p.parts[0], p.parts[1].parts[0]) for p in parts if _divides(p)]
        above = sorted((part for part in parts if not _divides(part)), key=_lateness)
        return nodes.divided(nodes.multiplied(*above), nodes.multiplied(*below))
    if node.kind is Kind.CALL and not parts:
        return nodes.name(node.label)
    label = _WORDS.get(node.label, node.label) if node.kind is Kind.CALL else node.label
    return replace(node, parts=parts, label=label)


def _divides(factor: Node) -> bool:
    """Whether it is x**(-d), which SymPy makes of a division by x**d."""
    if factor.kind is not Kind.POWER:
        return False
    return factor.parts[0].kind is not Kind.CONSTANT and factor.parts[1].kind is Kind.MINUS


def _lateness(factor: Node) -> int:
    head = factor.parts[0] if factor.kind is Kind.POWER else factor
    if _is_call(head, *_WORDS.values()):
        return 3 + (head.label in _OPEN_ENDED)
    if factor.kind is Kind.NAME and factor.label in TERMS:
        return 2 * (TERMS[factor.label].arguments is None)
    return int(factor.kind is Kind.ROOT or (head.kind is Kind.CONSTANT and head is not factor))


def _is_call(node: Node, *labels: str) -> bool:
    return node.kind is Kind.CALL and node.label in labels


def _with_events(node: Node) -> Node:
    parts = tuple(map(_with_events, node.parts))
    if _is_call(node, "P"):
        sign = ">" if parts[2] == nodes.ONE else ">="
        parts = (nodes.name(f"{written(parts[0])} {sign} {written(parts[1])}"),)
    return replace(node, parts=parts)


def _bracketed(latex: str) -> str:
    is_tall = any(command in latex for command in (r"\frac", r"\sum", r"\left", "^"))
    return rf"\mathopen{{}}\left[{latex}\right]" if is_tall else f"[{latex}]"


class TermTypesetter(Typesetter):
    """A typesetter that knows the terms, and remembers which it has printed."""

    def __init__(self, notation: Notation = "default") -> None:
        super().__init__(notation)
        self.terms: list[str] = []

    def __call__(self, formula: Any, *, inline: bool = False) -> str:
        if isinstance(formula, Inequality | sympy.Rel):
            return super().__call__(formula, inline=inline)
        return self.write(_arranged(layout(formula)), inline)

    def write(self, node: Node, inline: bool = False) -> str:
        parts = node.parts
        if node.kind in (Kind.NAME, Kind.CALL) and node.label in TERMS:
            if node.label not in self.terms:
                self.terms.append(node.label)
            arguments = [self.write(part, inline=True) for part in parts]
            return self.filled(TERMS[node.label].latex, arguments)
        if _is_call(node, "P"):
            large, small = (self.write(part, inline) for part in parts[:2])
            sign = ">" if parts[2] == nodes.ONE else r"\ge"
            return r"\Pr" + _bracketed(f"{large} {sign} {small}")
        if _is_call(node, "E"):
            return r"\mathbb E" + _bracketed(self.write(parts[0], inline))
        if _is_call(node, *_OPEN_ENDED):
            inside = self.write(parts[0], inline)
            if parts[0].kind in (Kind.SUM, Kind.MINUS):
                inside = rf"\left({inside}\right)"
            head = r"\max_h" if node.label == "max_h" else r"\sum_{t=1}^{#N}"
            return f"{self.glyphs.fill(head)} {inside}"
        if node.kind is Kind.PRODUCT and any(_is_call(part, *_OPEN_ENDED) for part in parts[:-1]):
            return "".join(rf"\left({self.write(part, inline)}\right)" for part in parts)
        if node.kind is Kind.POWER and _is_call(parts[0], *_OPEN_ENDED):
            base, exponent = self.write(parts[0], inline), self.write(parts[1], inline=True)
            return rf"\left({base}\right)^{{{exponent}}}"
        if node.kind is Kind.QUOTIENT and not inline:
            *lead, last = parts[0].parts if parts[0].kind is Kind.PRODUCT else parts[:1]
            if _is_call(last, *_OPEN_ENDED):
                weight = nodes.divided(nodes.multiplied(*lead), parts[1])
                return f"{self.write(weight)} {self.write(last)}"
        return super().write(node, inline)

    def filled(self, template: str, arguments: list[str]) -> str:
        latex = self.glyphs.fill(template)
        for place, argument in enumerate(arguments, 1):
            latex = latex.replace(f"#{place}", argument)
        return latex
