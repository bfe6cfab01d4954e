"""What every kernel is made with. Of its modules, only those in `compiler` import numba."""
