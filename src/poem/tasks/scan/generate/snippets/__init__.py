"""Common flaws of C and Java as a few statements, each with its fix. Mature code has no place to plant these."""
