"""Puzzles, their answers, and the checker of those answers. Nothing here searches."""
