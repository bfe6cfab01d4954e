"""Judge one candidate set after another, on the workers and the checkpoint of a batch."""

from bisect import insort
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from operator import le

from polysolve.base.deadline import Deadline
from polysolve.base.errors import InputError, located, quoted
from polysolve.base.progress import Progress
from polysolve.base.values import is_list, whole
from polysolve.checkers.solutions import Checker
from polysolve.design.candidates import Candidate, Candidates, quotas_of
from polysolve.design.judge import Judgement, judge, pieces_of
from polysolve.geometry.enumeration import polycubes
from polysolve.geometry.polycube import Polycube
from polysolve.migrate.designs import stored_judgement
from polysolve.model import catalogue
from polysolve.model.opening import At
from polysolve.model.parts import Piece
from polysolve.model.positions import every_position
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import cells_to_fill, fixed_at
from polysolve.options import Settings, for_worker
from polysolve.parallel.checkpoint import content_key, open_checkpoint
from polysolve.parallel.choice import workers_for
from polysolve.parallel.workers import Slot, one_by_one
from polysolve.results.counts import Estimate
from polysolve.results.designs import LARGEST_PIECE, Design, Designs
from polysolve.results.report import Entry

MOST_CELLS = 500
SHAPE_SECONDS = 2  # after which a set is passed over, unproven

Puzzles = tuple[Puzzle, ...]


def read_shapes(entries: Iterable[Entry], at: At) -> Puzzles:
    """Keep the name, the target and the positions of each. One set must suit them all."""
    shapes: list[Puzzle] = []
    for source, puzzle in entries:
        if isinstance(puzzle, InputError):
            raise puzzle
        cells = len(puzzle.target)
        if puzzle.target.optional:
            raise InputError(f"{source}: a set is designed for shapes with no optional cells")
        if cells > MOST_CELLS:
            raise InputError(f"{source}: {cells:,} cells are past the limit of {MOST_CELLS}")
        with located(source):
            shapes.append(_with_any_pieces(puzzle, at))
            every_position(shapes[-1])
        if (volume := _volume(shapes[-1])) != _volume(shapes[0]):
            raise InputError(
                f"{source} has {volume} cells{' to fill' * (volume < cells)} but the first shape "
                f"has {_volume(shapes[0])}; one set fills only shapes of one volume"
            )
    if not shapes:
        raise InputError("there are no shapes to design a set for")
    return tuple(shapes)


def candidates_for(
    shapes: Puzzles, sizes: Iterable[int], count: int | None, flat: bool, all_different: bool
) -> Candidates:
    if not is_list(sizes):
        raise InputError(f"sizes are a list of numbers, not {quoted(sizes)}")
    listed = [whole("a piece's size", size, 1, LARGEST_PIECE) for size in sizes]
    count = None if count is None else whole("the number of pieces", count, 1)
    needs_cube = any(_volume(shape) == len(shape.target) for shape in shapes)
    stock = {
        size: [shape for shape in polycubes(size, flat=flat) if _fits(shape, shapes)]
        for size in ({1, *listed} if needs_cube else set(listed))
    }
    volume, quotas = _volume(shapes[0]), quotas_of(listed, needs_cube)
    candidates = Candidates(stock, volume, quotas, count, not all_different)
    if not (candidates.total and volume):
        supply = ", ".join(f"{len(stock[size])} of size {size}" for size in sorted(stock))
        pieces = "different pieces" if all_different else "pieces"
        cube = ", with one single cube," if needs_cube else ""
        raise InputError(
            f"no set of {f'{count} ' if count else ''}{pieces} of those sizes{cube} has {volume} "
            f"cubes; the kinds that fit in every shape are {supply}"
        )
    return candidates


def search(
    shapes: Puzzles, candidates: Candidates, sets: int, settings: Settings, deadline: Deadline
) -> Designs:
    """Go on until `sets` keep the promise, all are tried, or the time is up."""
    sets, designs = whole("the number of sets", sets, 1), Designs()
    share = for_worker(settings) | {"threads": 1, "time_limit": SHAPE_SECONDS}
    work = one_by_one(partial(judge, share))
    settings["watch"].show(lambda: Progress(designs.summary, len(designs) / sets, designs))
    with open_checkpoint(settings["checkpoint"]) as checkpoint, ExitStack() as stack:
        checkpoint.claim(command="design", list_of_shapes=list(map(content_key, shapes)))

        def slot(candidate: Candidate) -> Slot[Puzzles, Judgement]:
            pieces = pieces_of(candidate)
            puzzles = tuple(shape.replace(pieces=pieces) for shape in shapes)
            kept = stored_judgement(checkpoint.get(content_key(puzzles[0])), shapes)
            return Slot(puzzles, Judgement(*kept) if kept else None)

        def keep(puzzles: Puzzles, judgement: Judgement) -> None:
            checkpoint.put(content_key(puzzles[0]), judgement)

        workers = stack.enter_context(workers_for(settings))
        slots = map(slot, candidates.in_order(settings["seed"]))
        for puzzles, (status, solutions, _) in workers.fill(work, slots, keep, deadline):
            designs.tried += 1
            designs.undecided += status == "unknown"
            if status == "solvable":
                design = Design(puzzles, tuple(Estimate(*each) for each in solutions))
                insort(designs, design, key=lambda each: each.solutions_per_position)
            if len(designs) == sets:
                break
    designs.complete = designs.tried - designs.undecided == candidates.total
    return designs


def _with_any_pieces(puzzle: Puzzle, at: At) -> Puzzle:
    """Keep a shape's promise. The default set stands in: its single cube comes first too."""
    shape = Puzzle(catalogue.DEFAULT_SET, puzzle.target, name=puzzle.name)
    has_cube = bool(puzzle.moving) if puzzle.open is not None else at is not None
    shape = shape.replace(open=puzzle.open, skip=puzzle.skip, moving="A" if has_cube else None)
    return shape if at is None else fixed_at(shape, at)


def _volume(shape: Puzzle) -> int:
    return len(shape.target) if shape.open is None else cells_to_fill(shape)


def _fits(shape: Polycube, shapes: Puzzles) -> bool:
    piece = Piece("piece", shape)
    sides = sorted(shape.size)
    return all(
        all(map(le, sides, sorted(puzzle.target.shape.size)))
        and any(Checker(puzzle).ways_to_place(piece))
        for puzzle in shapes
    )
