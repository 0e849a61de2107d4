"""Probes that are put into the sources of a program for a while, to measure its loops as it runs."""
