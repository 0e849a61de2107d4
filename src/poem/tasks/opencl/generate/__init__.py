"""OpenCL kernels with their launch descriptions."""
