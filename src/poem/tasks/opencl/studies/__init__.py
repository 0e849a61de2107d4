"""The paper's two studies of OpenCL kernels."""
