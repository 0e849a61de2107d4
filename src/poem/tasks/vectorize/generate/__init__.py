"""A generator of C loops to measure."""
