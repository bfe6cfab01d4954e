"""What the public functions give back, and its JSON."""
