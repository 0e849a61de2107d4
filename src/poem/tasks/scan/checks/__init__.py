"""Checkers that read the program's statements: released, null and leaked values, and flaws of one function."""
