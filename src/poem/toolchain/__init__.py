"""Finding compilers, and running child processes under time and memory limits."""
