"""Search for sets of pieces that keep a promise. `search.py` leads to all the rest."""
