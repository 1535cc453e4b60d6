"""New bounds from old: substitution, nesting and the union bound."""

from symbounds.composition.replacing import subs
from symbounds.composition.union import union

__all__ = ["subs", "union"]
