"""The idiomaticity task: labelling one use of an expression idiomatic or literal."""
