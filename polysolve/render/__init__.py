"""Pictures of puzzles and answers, one module for each kind."""
