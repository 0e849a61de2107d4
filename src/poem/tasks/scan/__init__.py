"""Vulnerability detection: the case study, and the scanner."""
