"""Search for new sets of pieces that keep the promise."""
