"""Tuning OpenCL kernels: coarsening factors, and labels from the user's own devices."""
