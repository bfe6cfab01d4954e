"""What every kernel is made with. Importing a module of this package loads numba."""
