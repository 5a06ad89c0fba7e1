"""The benchmarks' files on this machine: importing them, and loading them as gold."""
