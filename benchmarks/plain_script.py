"""The main job as a short script that knows nothing of polysolve, with miniexact for the search.

It reads a JSON file with the cells of `pieces` and of some `targets`, and exits with 0 if every
target can be built with the single cube on any of its cells. It gives miniexact the large pieces
first, and searches one of the cells that a target's rotations exchange. It checks no solution.
"""

import json
import sys
from itertools import permutations, product

import miniexact

FOUND = 10
ROTATIONS = [
    (axes, signs)
    for axes in permutations(range(3))
    for signs in product((1, -1), repeat=3)
    if ((axes[1] - axes[0]) % 3 == 1) == (signs[0] * signs[1] * signs[2] == 1)
]


def turned(cells, rotation, anchor=(0, 0, 0)):
    """Turn some cells, and slide them until the least is on the anchor."""
    (i, j, k), (a, b, c) = rotation
    images = [(a * cell[i], b * cell[j], c * cell[k]) for cell in cells]
    dx, dy, dz = (end - start for start, end in zip(min(images), anchor, strict=True))
    return [(x + dx, y + dy, z + dz) for x, y, z in images]


def placements(orientations, cells):
    """Yield the items of each: the numbers of its cells, and then that of its piece."""
    numbers = {cell: number for number, cell in enumerate(cells)}
    for piece, forms in enumerate(orientations, len(cells)):
        for form, (dx, dy, dz) in product(forms, cells):
            if all((x + dx, y + dy, z + dz) in numbers for x, y, z in form):
                yield [*(numbers[x + dx, y + dy, z + dz] for x, y, z in form), piece]


def can_be_built(options, items, position):
    solver = miniexact.miniexacts_x()
    numbers = [0 if item == position else solver.primary(f"i{item}") for item in range(items)]
    usable = [option for option in options if position not in option]
    if len(set().union(*usable)) < items - 1:  # miniexact refuses an item with no option
        return False
    for option in usable:
        solver.add([numbers[item] for item in option])
    return solver.solve() == FOUND


def keeps_the_promise(orientations, target):
    cells = sorted(map(tuple, target))
    images = (turned(cells, rotation, cells[0]) for rotation in ROTATIONS)
    symmetries = [image for image in images if sorted(image) == cells]
    leaders = {cells.index(min(orbit)) for orbit in zip(*symmetries, strict=True)}
    options = list(placements(orientations, cells))
    items = len(cells) + len(orientations)
    return all(can_be_built(options, items, position) for position in leaders)


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:  # noqa: PTH123 (pathlib is slow to import)
        job = json.load(file)
    pieces = sorted((piece for piece in job["pieces"] if len(piece) > 1), key=len, reverse=True)
    orientations = [
        sorted({tuple(sorted(turned(piece, rotation))) for rotation in ROTATIONS})
        for piece in pieces
    ]
    sys.exit(not all(keeps_the_promise(orientations, target) for target in job["targets"]))


if __name__ == "__main__":
    main()
