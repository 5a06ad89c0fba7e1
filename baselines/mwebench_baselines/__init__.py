"""Systems for both tasks, their one training loop, and experiments."""
