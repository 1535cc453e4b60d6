"""Rademacher complexity, and the bounds that follow from it."""
