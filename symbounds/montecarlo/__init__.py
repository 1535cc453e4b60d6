"""Trials, and the statistical verdict on them. The runners belong to the theories."""
