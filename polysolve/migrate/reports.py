"""The reports in a checkpoint of release 0.1."""

from polysolve.model.documents import Document
from polysolve.model.parts import Placement
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import unplaced_cubes
from polysolve.results.answers import Position, Proof, Solution
from polysolve.results.report import Report
from polysolve.results.verdicts import Verdicts, as_verdicts


def listed_verdicts(record: Document, puzzle: Puzzle) -> Verdicts:
    """Read a record that has a table for each position, in place of arrays."""
    placements = [
        Placement(piece, tuple(map(tuple, cells)), tuple(colours))
        for piece, cells, colours in record["placements"]
    ]
    positions = []
    for fields in record["positions"]:
        fields["cell"] = tuple(fields["cell"])
        if fields["solution"] is not None:
            fields["solution"] = Solution(puzzle, tuple(placements[n] for n in fields["solution"]))
        if fields["proof"]:
            kind, weights, modulus = fields["proof"]
            fields["proof"] = Proof(kind, tuple((tuple(c), w) for c, w in weights), modulus)
        positions.append(Position(**fields))
    return as_verdicts(puzzle, positions)


def moves_the_same_cube(report: Report) -> bool:
    """Say whether a report is about its puzzle's first single cube, which its key left out."""
    cube = unplaced_cubes(report.puzzle)[0]
    solved = [(each.cell, each.solution) for each in report.positions if each.solution]
    return bool(solved) and all(
        (cube, (cell,)) in [placement[:2] for placement in solution] for cell, solution in solved
    )
