"""Things to draw, made without a search, so that no picture depends on an engine."""

import polysolve as ps

SCREW = ps.Polycube([(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)])  # the smallest chiral piece
HOSTILE_NAMES = [
    "</script><script>window.ran = 1</script>",
    '"><img src=x onerror="window.ran = 1">',
    "<!--<script>",
    "<&]]>",
    "$data ${x}",
]


def packing(pieces, empty=(), name="example"):
    """Make the solution that puts each named piece on the cells given for it."""
    shapes = {key: ps.Polycube(cells) for key, cells in pieces.items()}
    cells = [cell for shape in shapes.values() for cell in shape]
    puzzle = ps.Puzzle(shapes, ps.Target([*cells, *empty], optional=empty), name=name)
    return ps.Solution(puzzle, tuple(ps.Placement(key, tuple(s)) for key, s in shapes.items()))


def lettered(drawing, name="example"):
    """Make a solution from a drawing that has each piece's letter on its cells."""
    pieces = {}
    for z, layer in enumerate(drawing.split("//")):
        for y, row in enumerate(reversed(layer.split("/"))):
            for x, letter in enumerate(row):
                pieces.setdefault(letter, []).append((x, y, z))
    pieces.pop(".", None)
    empty = pieces.pop("_", ())
    return packing(dict(sorted(pieces.items())), empty, name)


def mixed_report(name="strip", piece="B"):
    """Report on a cube and a domino in a row of three, with one position of each status."""
    solution = packing({"A": [(0, 0, 0)], piece: [(1, 0, 0), (2, 0, 0)]}, name=name)
    positions = (
        ps.Position(cell=(0, 0, 0), status="solvable", engine="dlx", solution=solution),
        ps.Position(cell=(1, 0, 0), status="unsolvable", reason=f"{piece} fits nowhere"),
        ps.Position(cell=(2, 0, 0), status="unknown"),
    )
    return ps.Report(solution.puzzle, positions, 0.0)


def rings():
    """Return two linked rings, which nothing can take apart."""
    ring = [(a, b) for a in range(3) for b in range(3) if (a, b) != (1, 1)]
    return {"R": [(a, b, 1) for a, b in ring], "S": [(a + 1, 1, b) for a, b in ring]}
