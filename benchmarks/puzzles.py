"""The puzzles that the benchmarks use."""

from itertools import product

import polysolve as ps

PENTOMINOES = {piece.name: piece.shape for piece in ps.Puzzle("pentominoes", "6x10").pieces}
ONE_SIDED = PENTOMINOES | {name.lower(): PENTOMINOES[name].mirrored() for name in "FLNPYZ"}
TETROMINOES = ["####", "##/##", "###/#..", "###/.#.", ".##/##."]
BEDLAM = [
    *("..#/###/.#.", ".#./###/.#.", "..#/.##/##.", ".##/##.//..#/...", "###/.#.//.#./..."),
    *(".##/##.//.../.#.", ".#./###//.#./...", "###/#..//#../...", "###/#..//..#/..."),
    *("###/..#//.../..#", ".#./##.//.##/...", "###/#..//.#./...", "##/#.//../#."),
]
NO_CORNERS = ".######./" + "########/" * 6 + ".######."

# Each with its published number of distinct solutions.
COUNTS = {
    "pentominoes 6x10": (ps.Puzzle(PENTOMINOES, "6x10"), 2339),
    "pentominoes 5x12": (ps.Puzzle(PENTOMINOES, "5x12"), 1010),
    "8x8 without corners": (ps.Puzzle(PENTOMINOES, NO_CORNERS), 2170),
    "8x8 with a square": (ps.Puzzle(PENTOMINOES | {"O": "##/##"}, "8x8"), 16146),
    "one-sided 3x30": (ps.Puzzle(ONE_SIDED, "3x30", moves="one-sided"), 46),
    "pentominoes 2x5x6": (ps.Puzzle(PENTOMINOES, "2x5x6"), 264),
    "pentominoes 3x4x5": (ps.Puzzle(PENTOMINOES, "3x4x5"), 3940),
    "Bedlam cube": (ps.Puzzle(BEDLAM, "4x4x4"), 19186),
}
# The same, for puzzles that no constant of the engines was fitted to.
HOLE = "########/" * 3 + "###..###/" * 2 + "/".join(["########"] * 3)
UNTUNED = {
    "pentominoes 4x15": (ps.Puzzle(PENTOMINOES, "4x15"), 368),
    "8x8 with a central hole": (ps.Puzzle(PENTOMINOES, HOLE), 65),
    "pentominoes 2x3x10": (ps.Puzzle(PENTOMINOES, "2x3x10"), 12),
    "Soma cube": (ps.Puzzle("soma", "3x3x3"), 240),
}


def loose_packing(side: int) -> ps.Puzzle:
    """Return as many pieces as a square has 3x3 blocks, each of which fits in one."""
    shapes = [
        "###/.#./###",
        "###/#../###",
        "###/##./#..",
        "##./.##/..#",
        "###/###/#..",
        "#.#/###/##.",
    ]
    copies = [len(range(first, (side // 3) ** 2, len(shapes))) for first in range(len(shapes))]
    return ps.Puzzle(list(map(ps.Piece, shapes, shapes, copies)), "/".join(["?" * side] * side))


def any_number(shapes: list[str], target: str) -> ps.Puzzle:
    return ps.Puzzle([ps.Piece(shape, shape, "any") for shape in shapes], target)


def pentacubes_in_a_cube() -> ps.Puzzle:
    pieces = ps.Puzzle("pentacubes", "5x5x5").pieces
    return ps.Puzzle([ps.Piece(piece.name, piece.shape, (0, 1)) for piece in pieces], "5x5x5")


def cage() -> ps.Puzzle:
    """Return a burr-like puzzle of 1,728 cells, 1,000 of them optional.

    Six plates make a hollow cube of side 12. Each has a peg that reaches in, and no two may meet.
    """
    cells = set(ps.Polycube("12x12x12"))
    inside, pieces = set(cells), []
    for number, (axis, side) in enumerate(product(range(3), (0, 11))):
        plate = {cell for cell in inside if cell[axis] == side}
        inside -= plate
        peg = {
            cell
            for cell in cells
            if 0 < abs(cell[axis] - side) <= 4
            and 1 <= cell[axis - 1] - number // 2 <= 4
            and 2 <= cell[axis - 2] - number % 2 <= 4
        }
        pieces.append(plate | peg)
    return ps.Puzzle(pieces, ps.Target(cells, optional=inside), name="cage")
