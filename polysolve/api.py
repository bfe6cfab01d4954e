"""Everything that is public, and the one way in for the command line too.

The functions check their arguments and hand on; the solvers load only when one is called. A
puzzle is a Puzzle, a file, a built-in name, a box or a drawing, and `pieces` replaces its pieces.
`open` and `moving` replace those keys of its promise, and `at` fixes one position. docs/python.md
describes `engine`, `threads`, `seed` and `time_limit`; no count or status depends on the first
three.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any, overload

from polysolve.batch.settings import BatchSettings
from polysolve.batch.shapes import random_shapes
from polysolve.batch.sources import Entry, Sources, as_list
from polysolve.batch.verify import verify_batch
from polysolve.clock import Deadline, clock
from polysolve.cover.problem import ExactCover
from polysolve.design.findings import DEFAULT_SECONDS, DEFAULT_SETS, LARGEST_PIECE, Design, Findings
from polysolve.errors import InputError, LimitReached, WrongAnswer
from polysolve.formats import files
from polysolve.formats.disk import PathLike
from polysolve.formats.files import Saveable, load, stored_solutions
from polysolve.geometry.enumeration import polycubes
from polysolve.geometry.polycube import Polycube
from polysolve.inputs import (
    Amendment,
    At,
    Opening,
    Pieces,
    PuzzleLike,
    open_pieces,
    open_puzzle,
    open_subject,
)
from polysolve.puzzle.answers import (
    Answer,
    Certificate,
    Counted,
    Estimate,
    Position,
    Proof,
    Solution,
    Verdict,
    rests_on_search,
)
from polysolve.puzzle.model import Puzzle, Subject
from polysolve.puzzle.parts import Piece, Placement, Target
from polysolve.puzzle.positions import position_size
from polysolve.puzzle.report import BadInput, Report
from polysolve.puzzle.slide_checker import check_assembly
from polysolve.puzzle.slides import Disassembly, Slide
from polysolve.render.stl import CLEARANCE, CUBE_SIZE
from polysolve.solving.settings import (
    Convention,
    Settings,
    read_convention,
    read_limit,
    read_settings,
)

if TYPE_CHECKING:
    from polysolve.puzzle.promise import Promise
    from polysolve.solving.bench import Timing
    from polysolve.solving.count.tasks import Watcher

__all__ = [
    "BadInput",
    "Certificate",
    "Design",
    "Disassembly",
    "Estimate",
    "ExactCover",
    "InputError",
    "LimitReached",
    "Piece",
    "Placement",
    "Polycube",
    "Position",
    "Proof",
    "Puzzle",
    "Report",
    "Slide",
    "Solution",
    "Target",
    "Verdict",
    "WrongAnswer",
    "count",
    "count_by_position",
    "decide",
    "design_sets",
    "disassemble",
    "estimate",
    "estimate_by_position",
    "load",
    "polycubes",
    "random_shapes",
    "save",
    "solutions",
    "solve",
    "stored_solutions",
    "verify",
    "verify_many",
]


def verify(
    puzzle: PuzzleLike,
    *,
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    buildable: bool = False,
    confirm: bool = False,
    certify: bool = False,
    budget: int | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> Report:
    """Decide, for every position of a puzzle's promise, whether it can be solved there.

    A position is the cells that stay `open`. Without that key it is the place of the single
    cube, or the cell that stays empty if the target has one more than the pieces have cubes.
    CP-SAT takes over a position after `budget` steps of search. With `confirm` it decides every
    position again, and a disagreement raises WrongAnswer. Positions still open at the time limit
    are "unknown", and so is the report while any position is unconfirmed. With `certify`, an
    unsolvable position that has no proof gets a certificate of its search. With `buildable`, only
    a solution that comes apart will do.

    >>> report = verify("2x30")
    >>> report, sorted({p.cell[1] for p in report.positions if p.status == "unsolvable"})
    (<Report '2x30': 48 solvable, 12 unsolvable>, [0, 2, 3, 26, 27, 29])
    >>> verify("calendar", at="Feb,29").positions[0].labels
    ('Feb', '29')
    """
    settings = read_settings(
        engine,
        threads,
        seed,
        time_limit,
        budget,
        memory,
        confirm=confirm,
        certify=certify,
        buildable=buildable,
    )
    opened = open_puzzle(puzzle, pieces, None, Amendment(open, moving, at))
    return _verifier()(opened, settings, None)


def verify_many(
    puzzles: Iterable[PuzzleLike] | PuzzleLike,
    *,
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    buildable: bool = False,
    confirm: bool = False,
    certify: bool = False,
    budget: int | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    checkpoint: PathLike | None = None,
    client: Any = None,
    processes: bool = False,
) -> Iterator[Report | BadInput]:
    """Yield what `verify` says of each puzzle, lazily and in order; the time limit is for each.

    Beside all that `verify` takes, an item may be a file, a folder, a glob or a JSON Lines file.
    One that is wrong gives a BadInput, and the rest go on. A `checkpoint` file keeps finished
    work for the next call. The work runs on threads, on as many `processes`, or on the Dask
    cluster of a `client`.

    >>> [result.status for result in verify_many(["6x10", "2x30", "7x7"])]
    ['solvable', 'unsolvable', 'error']
    """
    settings = read_settings(
        engine,
        threads,
        seed,
        time_limit,
        budget,
        memory,
        confirm=confirm,
        certify=certify,
        buildable=buildable,
    )
    batch = BatchSettings(checkpoint, client, processes)
    sources = Sources(as_list(puzzles), open_pieces(pieces), amendment=Amendment(open, moving, at))
    return (result for _, result in run_verify(sources, settings, batch))


def decide(
    puzzle: PuzzleLike,
    *,
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    buildable: bool = False,
    hardest: bool = False,
    certify: bool = False,
    budget: int | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> Verdict:
    """Solve a puzzle, and say on what grounds if it has no solution. A limit gives "unknown".

    With `certify`, a search that finds none leaves a certificate.

    >>> decide("4x4", pieces="soma").reason
    'the volumes differ: the pieces have 27 cubes and the target has 16 cells'
    """
    settings = read_settings(
        engine,
        threads,
        seed,
        time_limit,
        budget,
        memory,
        certify=certify,
        buildable=buildable or hardest,
    )
    opened = open_puzzle(puzzle, pieces, None, Amendment(open, moving, at))
    return run_solve(opened, settings, hardest)[0]


@overload
def solve(puzzle: ExactCover, **keywords: Any) -> tuple[int, ...] | None: ...
@overload
def solve(puzzle: PuzzleLike, **keywords: Any) -> Solution | None: ...
def solve(  # type: ignore[misc]
    puzzle: PuzzleLike | ExactCover,
    *,
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    buildable: bool = False,
    hardest: bool = False,
    certify: bool = False,
    budget: int | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> Solution | tuple[int, ...] | None:
    """Return one solution, or None if there is none. Raise LimitReached if that is not known.

    With `buildable`, only a solution that comes apart will do, and it has its `disassembly`. With
    `hardest`, it is one of the highest level. With `certify`, the search behind a None is replayed
    by the checker, or else a warning is logged that says why not.

    >>> print(solve("2x2", pieces={"O": "##/##"}))
    O O
    O O
    """
    settings = read_settings(
        engine,
        threads,
        seed,
        time_limit,
        budget,
        memory,
        certify=certify,
        buildable=buildable or hardest,
    )
    subject = open_subject(puzzle, pieces, None, Amendment(open, moving, at))
    verdict, answer = run_solve(subject, settings, hardest)
    if verdict.status == "unknown":
        raise LimitReached(str(verdict.reason))
    if certify and rests_on_search(verdict):
        with clock.paused():
            from polysolve.solving.certifier import check_or_warn
        check_or_warn(verdict)
    return answer


@overload
def solutions(puzzle: ExactCover, **keywords: Any) -> Iterator[tuple[int, ...]]: ...
@overload
def solutions(puzzle: PuzzleLike, **keywords: Any) -> Iterator[Solution]: ...
def solutions(  # type: ignore[misc]
    puzzle: PuzzleLike | ExactCover,
    *,
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    raw: bool = False,
    rotations_only: bool = False,
    buildable: bool = False,
    limit: int | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> Iterator[Solution | tuple[int, ...]]:
    """Yield, lazily and in constant memory, the solutions that `count` counts; `limit` at most.

    >>> len(list(solutions("3x20", pieces="pentominoes")))
    2
    """
    settings = read_settings(engine, threads, seed, time_limit, memory=memory, buildable=buildable)
    convention, limit = read_convention(raw, rotations_only), read_limit(limit)
    subject = open_subject(puzzle, pieces, None, Amendment(open, moving, at))
    with clock.paused():
        from polysolve.solving.solve import solve_all
    return islice(solve_all(subject, convention, settings, settings.deadline()), limit)


def count(
    puzzle: PuzzleLike | ExactCover,
    *,
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    raw: bool = False,
    rotations_only: bool = False,
    buildable: bool = False,
    limit: int | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    checkpoint: PathLike | None = None,
    client: Any = None,
) -> int:
    """Count the distinct solutions: two are one if a symmetry of the target makes them so.

    `rotations_only` leaves reflections out, and `raw` all symmetries. Raise LimitReached on
    finding `limit` solutions, or at the time limit. `memory` bounds the memo, in megabytes.
    A `checkpoint` file keeps finished work for the next call, and a Dask `client`, or a
    scheduler's address, spreads the work over a cluster. With `buildable`, only the solutions
    that come apart count.

    >>> count("soma"), count("soma", rotations_only=True), count("soma", raw=True)
    (240, 480, 11520)
    """
    settings = read_settings(engine, threads, seed, time_limit, memory=memory, buildable=buildable)
    convention, limit = read_convention(raw, rotations_only), read_limit(limit)
    subject = open_subject(puzzle, pieces, None, Amendment(open, moving, at))
    batch = BatchSettings(checkpoint, client)
    found, complete, *_, obstacle = run_count(subject, convention, settings, batch, limit)
    if obstacle:
        raise LimitReached(f"{obstacle}; {found:,} solutions were found", found)
    if not complete:
        which = "the limit" if found == limit else "the time limit"
        raise LimitReached(f"{which} was reached with {found:,} solutions found", found)
    return found


def disassemble(
    solution: Solution, *, memory: int | None = None, time_limit: float | None = None
) -> Disassembly | None:
    """Take a solution apart by slides, with the fewest moves to the first separation.

    Return None if it does not come apart, and raise LimitReached if that is not known.

    >>> print(disassemble(solve("2x1x1", pieces={"A": "#", "B": "#"})).level)
    [1]
    """
    settings = read_settings(time_limit=time_limit, memory=memory)
    check_assembly(solution)
    with clock.paused():
        from polysolve.disassembly.dismantler import disassembled
    with settings.deadline().heeded():
        found = disassembled(solution, settings.memory)
        return found.disassembly if found else None
    raise LimitReached("the time limit was reached")


def estimate(
    puzzle: PuzzleLike | ExactCover,
    *,
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    raw: bool = False,
    rotations_only: bool = False,
    seed: int = 0,
    time_limit: float | None = None,
) -> Estimate:
    """Estimate `count` from a second or two of sampling, or from as much as `time_limit` allows.

    A distinct count is taken as the raw one over the number of symmetries, which is a little
    low where solutions are symmetric themselves.
    """
    settings = read_settings(seed=seed, time_limit=time_limit)
    convention = read_convention(raw, rotations_only)
    with clock.paused():
        from polysolve.solving.count.estimate import estimate_count
    subject = open_subject(puzzle, pieces, None, Amendment(open, moving, at))
    return estimate_count(subject, convention, settings)


def count_by_position(
    puzzle: PuzzleLike,
    *,
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> dict[Any, int]:
    """Return the raw number of solutions at each position: a cell, or a sorted tuple of several.

    >>> list(count_by_position("5x1", pieces={"A": "#", "B": {"shape": "##", "count": 2}}).values())
    [1, 0, 1, 0, 1]
    """
    settings = read_settings(engine, threads, seed, time_limit, memory=memory)
    opened = open_puzzle(puzzle, pieces, None, Amendment(open, moving, at))
    promise, results = run_by_position(opened, settings, estimate=False)
    return dict(zip(promise.keys(), results, strict=True))


def estimate_by_position(
    puzzle: PuzzleLike,
    *,
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> dict[Any, Estimate]:
    """Estimate `count_by_position`, or if that is as quick, give it with errors of 0.

    The fewer solutions a position has, the harder it is.
    """
    settings = read_settings(threads=threads, seed=seed, time_limit=time_limit)
    opened = open_puzzle(puzzle, pieces, None, Amendment(open, moving, at))
    promise, results = run_by_position(opened, settings, estimate=True)
    return dict(zip(promise.keys(), results, strict=True))


def design_sets(
    shapes: Iterable[PuzzleLike] | PuzzleLike,
    *,
    open: Opening = None,
    at: At = None,
    sizes: Iterable[int] = range(1, LARGEST_PIECE + 1),
    count: int | None = None,
    flat: bool = False,
    all_different: bool = True,
    sets: int = DEFAULT_SETS,
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = DEFAULT_SECONDS,
    checkpoint: PathLike | None = None,
    client: Any = None,
    processes: bool = False,
) -> list[Design]:
    """Find up to `sets` sets that keep the promise on every shape, the hardest first.

    A set has `count` pieces, with one single cube unless the shapes leave cells `open`. `sizes`
    are those that a piece may have or, if one is repeated, those of all the pieces. An empty list
    proves that no such set keeps the promise; if that is not known, raise LimitReached.

    >>> [hardest, *_] = design_sets(["3x4", "2x2x3"], count=4)
    >>> len(hardest.pieces), sum(len(piece.shape) for piece in hardest.pieces)
    (4, 12)
    """
    settings = read_settings(threads=threads, seed=seed, time_limit=time_limit)
    batch = BatchSettings(checkpoint, client, processes)
    sources = Sources(as_list(shapes), amendment=Amendment(open))
    findings = run_design(sources, at, sizes, count, flat, all_different, sets, settings, batch)
    if not (findings.designs or findings.complete):
        raise LimitReached(f"none of the {findings.tried.total():,} sets tried keeps the promise")
    return findings.ranked()


def save(
    thing: Saveable,
    path: PathLike,
    solutions: Iterable[Solution] = (),
    *,
    cube_size: float = CUBE_SIZE,
    clearance: float = CLEARANCE,
) -> None:
    """Write a picture (.svg), a page (.html), pieces to print (.stl) or a puzzle file.

    `cube_size` and `clearance`, the gap between neighbouring pieces, are millimetres in an .stl.
    A BurrTools file stores a puzzle's `solutions` with it. The file is written whole or not at all.
    A report with several open cells may take some seconds, to find its hardest positions.
    A Verdict or a Position is saved as its solution, or drawn with its proof.
    """
    if isinstance(thing, Verdict) and thing.solution:
        thing = thing.solution
    if isinstance(thing, Report):
        files.check_destination(Report, path)
        thing = run_grade(thing, Settings())
    files.save(thing, path, solutions, cube_size=cube_size, clearance=clearance)


# The functions above and the command line share those below, which are not public. They take
# checked arguments, can be watched, and return all that is known.


def run_verify(
    entries: Iterable[Entry], settings: Settings, batch: BatchSettings
) -> Generator[tuple[str, Report | BadInput], None, None]:
    return verify_batch(entries, _verify_entry, settings, batch)


def run_solve(subject: Subject, settings: Settings, hardest: bool) -> tuple[Verdict, Answer | None]:
    with clock.paused():
        from polysolve.solving.solve import solve_one
    return solve_one(subject, settings, hardest)


def run_count(
    subject: Subject,
    convention: Convention,
    settings: Settings,
    batch: BatchSettings,
    limit: int | None,
    watch: "Watcher" = lambda _: None,
) -> Counted:
    with clock.paused():
        from polysolve.batch.count import batch_runner
        from polysolve.solving.count.driver import count_solutions
    if batch == BatchSettings():
        return count_solutions(subject, convention, settings, None, limit, watch)
    with batch_runner(subject, convention, settings.buildable, batch) as runner:
        return count_solutions(subject, convention, settings, runner, limit, watch)


def run_by_position(
    puzzle: Puzzle, settings: Settings, estimate: bool
) -> tuple["Promise", list[Any]]:
    """Return the positions, and a count or an Estimate for each."""
    with clock.paused():
        from polysolve.puzzle.promise import Promise
        from polysolve.solving.verify.by_position import count_positions, estimate_positions
    with (deadline := settings.deadline()).heeded():
        promise = Promise(puzzle)
        if estimate:
            return promise, estimate_positions(promise, settings)
        return promise, count_positions(promise, settings, deadline).tolist()
    raise LimitReached("the time limit was reached before any was counted")


def run_grade(report: Report, settings: Settings) -> Report:
    if position_size(report.puzzle) == 1 or report.buildable:  # the grades count all assemblies
        return report
    with clock.paused():
        from polysolve.solving.verify.by_position import graded
    return graded(report, settings)


def run_bench(subject: Subject, convention: Convention, settings: Settings) -> Iterator["Timing"]:
    with clock.paused():
        from polysolve.solving.bench import time_engines
    return time_engines(subject, convention, settings)


def run_design(
    shapes: Iterable[Entry],
    at: At,
    sizes: Iterable[int],
    count: int | None,
    flat: bool,
    all_different: bool,
    sets: int,
    settings: Settings,
    batch: BatchSettings,
    watch: Callable[[Findings], None] = lambda _: None,
) -> Findings:
    with clock.paused():
        from polysolve.design.search import candidates_for, read_shapes, search
    targets = read_shapes(shapes, at)
    candidates = candidates_for(targets, sizes, count, flat, all_different)
    return search(targets, candidates, sets, settings, batch, watch)


def _verify_entry(settings: Settings, entry: Entry, cancel: Deadline) -> Report | BadInput:
    """Run on a worker, so that a process that only hands out work never loads the solvers."""
    assert isinstance(entry.puzzle, Puzzle)
    verify_puzzle = _verifier()
    try:
        return verify_puzzle(entry.puzzle, settings, cancel)
    except InputError as error:
        return BadInput(entry.source, f"{entry.source}: {error}")


@cache  # pausing the clock for each puzzle would take time from other threads' deadlines
def _verifier() -> Callable[[Puzzle, Settings, Deadline | None], Report]:
    with clock.paused():
        from polysolve.solving.verify.verifier import verify_puzzle
    return verify_puzzle
