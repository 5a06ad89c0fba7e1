"""Counts, and the scores, intervals and tests that follow from them."""
