"""Limits on input, all well above real use. docs/input.md states them."""

MIB = 1 << 20

FILE_BYTES = 1024 * MIB
CSV_BYTES = 64 * MIB
UNPACKED_BYTES = 2048 * MIB
MEMBERS = 2_000
MWES_PER_SENTENCE = 2_000
CATEGORIES = 500
RESAMPLES = 1_000_000
OVERLAPS = 2_000_000
"""Words shared by gold and predicted MWEs, counted for each pair, beyond four for each word."""
SEEN_SPAN_WORDS = 5_000_000
"""Words from the first to the last of each MWE in one file of seen data, in all."""
