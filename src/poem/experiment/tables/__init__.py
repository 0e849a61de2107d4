"""Labelled tables, public data sets and splits."""
