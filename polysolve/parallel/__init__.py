"""Threads, workers and checkpoints."""
