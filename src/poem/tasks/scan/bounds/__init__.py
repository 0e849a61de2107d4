"""Accesses in C that the checks of their own function do not keep inside a buffer."""
