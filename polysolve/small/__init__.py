"""Kernels for *small* puzzles, whose cells fit in one word. They go from cells to an answer."""
