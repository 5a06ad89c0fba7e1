"""Saved results: the store, the `submissions/` folder, and rankings over both."""
