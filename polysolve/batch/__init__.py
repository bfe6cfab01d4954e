"""Work made of many solves: batches, checkpoints and clusters."""
