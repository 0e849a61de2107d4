"""A scan's results for a terminal, for programs and for code hosts."""
