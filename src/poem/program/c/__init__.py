"""C and OpenCL C: preprocessing, types, symbols, and what their expressions mean."""
