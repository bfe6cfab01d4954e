"""Cut a target into the pieces of a puzzle. `search.py` leads to all the rest."""
