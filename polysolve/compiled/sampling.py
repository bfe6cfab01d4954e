"""Keep a few nodes of a level of a search tree, to stand for all of them.

The nodes are dealt in turn to a row of *slots*. Each slot keeps one, drawn in proportion to its
*mass*, the number of nodes that it stands for. That one then carries the mass of all that were
dealt there, so estimates are unbiased.
"""

import numpy as np
from numpy.typing import NDArray

from polysolve.compiled.bits import random_fraction
from polysolve.compiled.jit import inline


@inline
def takes_over(
    masses: NDArray[np.float64], slot: int, mass: float, random: NDArray[np.uint64]
) -> bool:
    """Add a node's mass to a slot, and say whether it is now the node kept there."""
    masses[slot] += mass
    return bool(random_fraction(random) * masses[slot] <= mass)
