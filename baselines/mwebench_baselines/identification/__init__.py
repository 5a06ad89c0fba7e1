"""Systems that mark the MWEs in a sentence."""
