"""Tower: stack pieces and stones in a hollow chimney without toppling it."""
