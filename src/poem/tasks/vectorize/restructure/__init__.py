"""Reshaping loop nests: interchange, splitting and unroll-and-jam, each proved with the integer set library."""
