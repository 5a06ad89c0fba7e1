"""The identification task: marking the MWEs in a .cupt file."""
