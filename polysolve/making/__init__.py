"""Pieces to print."""
