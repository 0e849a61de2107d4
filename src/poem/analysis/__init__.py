"""What can be computed about a program: value flow, constants, and summaries of functions."""
