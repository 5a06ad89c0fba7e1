"""The Task interface and the two tasks. Only this layer knows how they differ."""
