"""Formulas as SymPy trees: inequalities, binders, building and rewriting."""
