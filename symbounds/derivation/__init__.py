"""Derivations: chains of steps, each proved or cited by name. The lemmas belong to the theories."""
