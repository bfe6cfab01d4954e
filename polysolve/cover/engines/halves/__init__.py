"""Count by meeting in the middle. It suits long counts in which the pieces are all different.

A sweep that forgets which pieces it has used has far fewer nodes, which `graph` collects. For each
vertex there, `sets` lists the sets of pieces that lead to it, or on from it. A solution is two
sets that meet at a vertex half way, and together have every piece once. `search` has the phases.
"""
