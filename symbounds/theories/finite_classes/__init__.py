"""Finite classes: Occam's razor, and conjunctions."""
