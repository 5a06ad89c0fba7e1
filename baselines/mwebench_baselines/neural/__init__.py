"""The training loop that all neural systems share. Only this and its users import torch."""
