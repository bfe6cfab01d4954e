"""Advice on a half-finished board: the next piece, or the fewest pieces to take back."""
