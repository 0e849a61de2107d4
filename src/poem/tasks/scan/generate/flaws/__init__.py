"""Planting flaws in real functions, to make labelled twins."""
