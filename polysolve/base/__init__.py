"""What all the rest shares: errors, limits, deadlines, memory and files."""
