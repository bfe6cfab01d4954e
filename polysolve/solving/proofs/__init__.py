"""The search for proofs of impossibility. Each is a weighting of the cells: see docs/proofs.md."""
