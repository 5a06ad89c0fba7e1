"""Comparisons between systems, and lists of their mistakes."""
