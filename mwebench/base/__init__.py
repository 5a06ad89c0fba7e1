"""Faults, limits, and reading and writing files: what every other layer stands on."""
