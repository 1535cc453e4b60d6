"""The catalogue, one folder a theory: its settings, bounds, lemmas, runners and errata."""
