"""Timing of loops and of whole programs."""
