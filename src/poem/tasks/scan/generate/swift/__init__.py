"""Vulnerable and safe twins of Swift functions, labelled by construction."""
