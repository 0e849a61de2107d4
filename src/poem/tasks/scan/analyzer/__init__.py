"""Clang's static analyzer and its surest warnings, for C and C++ that was never configured or built."""
