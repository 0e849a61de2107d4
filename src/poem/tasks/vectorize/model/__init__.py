"""The model of loops, and its training."""
