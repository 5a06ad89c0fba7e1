"""Benchmark declarations, and downloading the files that they name."""
