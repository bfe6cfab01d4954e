"""Blocking: share the pieces, then leave the opponent no room."""
