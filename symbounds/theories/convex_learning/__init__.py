"""Convex learning and nearest neighbours."""
