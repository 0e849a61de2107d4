"""The default network on the CPU as compiled loops, for batches that are large enough to repay loading Numba."""
