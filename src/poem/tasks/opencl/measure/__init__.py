"""Timing kernels on your own devices."""
