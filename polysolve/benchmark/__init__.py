"""Benchmarks: `race` times anything, and `compare` sets solvers against each other."""
