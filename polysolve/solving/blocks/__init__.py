"""First solutions for *blocks*: pieces that are boxes, however large. None lists every placement.

`shapes` reads a puzzle as blocks, `skyline` searches a flat one, `coarse` makes a small exact
cover of any, and `attempts` gives both their turns.
"""
