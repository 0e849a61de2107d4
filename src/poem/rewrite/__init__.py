"""Edits to source code."""
