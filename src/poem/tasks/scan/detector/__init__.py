"""Training a detector of flaws, and reading its verdicts."""
