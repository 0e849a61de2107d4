"""The commands that scan, and that make data and scanners."""
