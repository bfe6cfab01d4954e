"""Divide the solutions into two families: those with a mirror image, and those with none."""

import numpy as np

from polysolve.cover.group import SymmetryGroup
from polysolve.cover.problem import Matrix, with_tally
from polysolve.encode.symmetry import NO_IMAGE, Symmetry, group_of


def families_of(symmetries: list[Symmetry]) -> list[tuple[Matrix, SymmetryGroup]]:
    """Return two matrices that share out the solutions, each with its symmetry group.

    That needs half of the symmetries to serve every solution, and the others just those with no
    *stray*: a placement that has no image. Otherwise return nothing.
    """
    group, encoding = group_of(symmetries), symmetries[0].encoding
    partial = [each for each in symmetries if each.pieces is None]
    if len(partial) != group.size or any(each.chained for each in partial):
        return []
    maps = np.vstack([group.options, *(each.options() for each in partial)])
    is_stray = maps[-1] == NO_IMAGE
    paired = np.flatnonzero(~is_stray)
    leaves_the_paired = np.append(is_stray, True)[maps[:, paired]].any()
    if leaves_the_paired or (maps[group.size :, is_stray] >= 0).any():
        return []
    matrix, items = encoding.matrix.take(paired), []
    placements = paired[paired < encoding.placement_count]
    pieces = encoding.piece[placements]
    partial_last = sorted(symmetries, key=lambda each: each.pieces is None)
    for symmetry, images in zip(partial_last, maps, strict=True):
        twins = encoding.tables.unmoved.copy()
        twins[pieces] = encoding.piece[images[placements]]
        image = symmetry._replace(pieces=twins).items()
        is_alike = (matrix.least[image] == matrix.least) & (matrix.most[image] == matrix.most)
        if (twins[pieces] != encoding.piece[images[placements]]).any() or not is_alike.all():
            return []
        items.append(image)
    whole = SymmetryGroup((np.cumsum(~is_stray) - 1)[maps[:, paired]], np.array(items))

    tally = np.full((group.size, 1), matrix.item_count)
    stray_sizes = encoding.tables.sizes[encoding.piece[is_stray[: encoding.placement_count]]]
    most = len(encoding.cells) // stray_sizes.min(initial=1 + len(encoding.cells))
    strays = with_tally(encoding.matrix, is_stray, least=1, most=max(most, 1))
    return [(strays, group._replace(items=np.hstack((group.items, tally)))), (matrix, whole)]
