"""Solve, count and verify: the choice of engine, proofs of impossibility, and threads."""
