"""From a kernel to its machine code. This is the only package that imports numba."""
