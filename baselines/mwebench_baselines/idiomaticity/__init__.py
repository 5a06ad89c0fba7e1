"""Systems that label a use of an expression idiomatic or literal."""
