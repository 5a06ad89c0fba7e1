"""Finding the gold for a prediction, and the report on the two."""
