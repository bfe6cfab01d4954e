"""Shapes as text: drawings, labels and grids of letters."""
