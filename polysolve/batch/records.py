"""Reports as a checkpoint keeps them: a table of placements, which the solutions share."""

from itertools import chain

from polysolve.puzzle.answers import Position, Proof, Report, Solution
from polysolve.puzzle.documents import Document
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.parts import Placement


def record_of(report: Report) -> Document:
    every = chain.from_iterable(position.solution or () for position in report.positions)
    numbers = {placement: number for number, placement in enumerate(dict.fromkeys(every))}
    positions = [
        {
            "cell": each.cell,
            "status": each.status,
            "engine": each.engine,
            "reason": each.reason,
            "confirmed": each.confirmed,
            "solution": each.solution and [numbers[placement] for placement in each.solution],
            "proof": each.proof and [each.proof.kind, each.proof.weights, each.proof.modulus],
        }
        for each in report.positions
    ]
    return {"seconds": report.seconds, "placements": list(numbers), "positions": positions}


def report_of(record: Document, puzzle: Puzzle) -> Report:
    placements = [
        Placement(piece, tuple(map(tuple, cells)), tuple(colours))
        for piece, cells, colours in record["placements"]
    ]

    def position(fields: Document) -> Position:
        fields["cell"] = tuple(fields["cell"])
        if (numbers := fields["solution"]) is not None:
            fields["solution"] = Solution(puzzle, tuple([placements[each] for each in numbers]))
        if fields["proof"]:
            kind, weights, modulus = fields["proof"]
            fields["proof"] = Proof(kind, tuple((tuple(c), w) for c, w in weights), modulus)
        return Position(**fields)

    return Report(puzzle, tuple(map(position, record["positions"])), record["seconds"])
