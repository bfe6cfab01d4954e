"""Pieces, targets, puzzles and their positions: plain values, with no kernels."""
