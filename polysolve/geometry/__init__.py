"""Shapes on the cubic grid: their turns, their drawings and their enumeration."""
