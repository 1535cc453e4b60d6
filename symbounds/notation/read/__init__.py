"""Formulas in: Python-style text, hand-style text, LaTeX and SymPy objects.

Text passes through glyphs, clauses, tokens, syntax (the grammar), ambiguity and text (the tree).
"""

from symbounds.notation.read.formulas import parse, parse_value
from symbounds.notation.read.parsed import Parsed

__all__ = ["Parsed", "parse", "parse_value"]
