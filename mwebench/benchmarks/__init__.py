"""Benchmarks: their declarations, and their files on this machine."""
