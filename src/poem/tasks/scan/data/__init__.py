"""Vulnerable and safe functions, from published sets and from fix commits."""
