"""C and OpenCL C."""
