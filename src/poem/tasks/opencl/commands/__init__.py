"""The commands for OpenCL kernels."""
