"""Test sets and certificates."""
