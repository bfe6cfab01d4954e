"""Everything that is public, and the one way in for the command line too.

The functions check their arguments and hand on; the solvers load only when one is called. A
puzzle is a Puzzle, a file, a built-in name, a box or a drawing, and `pieces` replaces its pieces.
`open` and `moving` replace those keys of its promise, and `at` fixes one position. docs/python.md
describes `engine`, `threads`, `seed` and `time_limit`; no count or status depends on the first
three.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline, clock
from polysolve.base.display import Gallery
from polysolve.base.errors import InputError, LimitReached, OutOfTime, Unsuited, WrongAnswer
from polysolve.base.limits import MAX_CHALLENGES, MAX_SAMPLES
from polysolve.base.uses import PathLike, guarding_inputs, reserve
from polysolve.base.values import one_of, whole
from polysolve.batch.sources import Sources, as_list
from polysolve.batch.verify import verify_batch
from polysolve.checkers.slides import check_assembly
from polysolve.cover.problem import ExactCover
from polysolve.cover.registry import AUTO, CHOICES
from polysolve.cover.subject import Subject
from polysolve.design.shapes import random_shapes
from polysolve.formats import files
from polysolve.formats.checking import Checkable, audit_anything
from polysolve.formats.files import Saveable, stored_solutions
from polysolve.formats.reloading import load_anything
from polysolve.geometry.enumeration import polycubes
from polysolve.geometry.polycube import Polycube
from polysolve.inputs import (
    Amendment,
    Opening,
    Pieces,
    PuzzleLike,
    open_pieces,
    open_puzzle,
    open_subject,
)
from polysolve.making.stl import CLEARANCE, CUBE_SIZE
from polysolve.model.opening import At
from polysolve.model.parts import Piece, Placement, Target
from polysolve.model.positions import position_size
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, read_convention, read_limit, read_settings
from polysolve.parallel.settings import BatchSettings
from polysolve.render.look import USUAL, read_look
from polysolve.results.answers import (
    Answer,
    Certificate,
    Position,
    Proof,
    Solution,
    Verdict,
    rests_on_search,
)
from polysolve.results.audit import Audit
from polysolve.results.benchmark import DEFAULT_LIMIT, DEFAULT_ROUNDS, Benchmark
from polysolve.results.challenge import DEFAULT_NUMBER, GRADES, Challenge
from polysolve.results.counts import Convention, Count, Estimate
from polysolve.results.designs import DEFAULT_SECONDS, DEFAULT_SETS, LARGEST_PIECE, Design, Findings
from polysolve.results.disassembly import Disassembly, Slide
from polysolve.results.packing import MEASURES, Packing, loosened
from polysolve.results.report import BadInput, Entry, Report
from polysolve.solving.page_moves import MoveFinder

if TYPE_CHECKING:
    from polysolve.design.challenges import Made
    from polysolve.encode.promise import Promise
    from polysolve.solving.count.tasks import Watcher

__all__ = [
    "Audit",
    "BadInput",
    "Benchmark",
    "Certificate",
    "Challenge",
    "Design",
    "Disassembly",
    "Estimate",
    "ExactCover",
    "InputError",
    "LimitReached",
    "Packing",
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
    "Unsuited",
    "Verdict",
    "WrongAnswer",
    "bench",
    "challenges",
    "check",
    "count",
    "count_by_position",
    "decide",
    "design_sets",
    "disassemble",
    "estimate",
    "estimate_by_position",
    "load",
    "pack",
    "polycubes",
    "random_shapes",
    "sample",
    "save",
    "solution_array",
    "solutions",
    "solve",
    "stored_solutions",
    "verify",
    "verify_many",
]


Benched = PuzzleLike | ExactCover
Solver = str | Callable[[ExactCover], Any]


def verify(
    puzzle: PuzzleLike,
    *,
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    buildable: bool | None = None,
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
    unsolvable position that has no proof gets a certificate of its search. `buildable` is as
    for `decide`.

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
    buildable: bool | None = None,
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
    buildable: bool | None = None,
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

    A solution comes apart by slides. If the pieces fit but no way is found to take them apart, the
    verdict is "unknown" and has that assembly. With `buildable=True`, a solution has its moves, and
    it is "unsolvable" if none comes apart. With `buildable=False`, any assembly will do. With
    `certify`, a search that finds none leaves a certificate.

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
        buildable=buildable,
        hardest=hardest,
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
    buildable: bool | None = None,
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

    It is one that comes apart. If none is found, an assembly is returned with no `disassembly`, and
    a warning is logged; `buildable` is as for `decide`. With `hardest`, it is one of the highest
    level. With `certify`, the search behind a None is replayed by the checker, or else a warning is
    logged that says why not.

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
        buildable=buildable,
        hardest=hardest,
    )
    subject = open_subject(puzzle, pieces, None, Amendment(open, moving, at))
    verdict, answer = run_solve(subject, settings, hardest)
    if verdict.comes_apart is False:
        logging.getLogger("polysolve").warning("note: %s", verdict.reason)
    elif verdict.status == "unknown":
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
    settings = read_settings(
        engine, threads, seed, time_limit, memory=memory, buildable=bool(buildable)
    )
    convention, limit = read_convention(raw, rotations_only), read_limit(limit)
    subject = open_subject(puzzle, pieces, None, Amendment(open, moving, at))
    with clock.paused():
        from polysolve.solving.solve import solve_all
    return islice(solve_all(subject, convention, settings, settings.deadline()), limit)


def solution_array(
    puzzle: PuzzleLike | ExactCover,
    *,
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    raw: bool = False,
    rotations_only: bool = False,
    limit: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> NDArray[np.signedinteger[Any]]:
    """Return what `solutions` yields as one array, checked in bulk; it suits millions.

    Entry n is the `to_array()` of solution n. For an exact cover it is a row of option numbers,
    padded with -1.

    >>> solution_array("soma").shape
    (240, 3, 3, 3)
    """
    settings = read_settings(engine, threads, seed, time_limit)
    convention, limit = read_convention(raw, rotations_only), read_limit(limit)
    subject = open_subject(puzzle, pieces, None, Amendment(open, moving, at))
    with clock.paused():
        from polysolve.solving.arrays import stack_solutions
    return stack_solutions(subject, convention, settings, limit)


@overload
def sample(puzzle: ExactCover, n: int = 1, **keywords: Any) -> list[tuple[int, ...]]: ...
@overload
def sample(puzzle: PuzzleLike, n: int = 1, **keywords: Any) -> list[Solution]: ...
def sample(  # type: ignore[misc]
    puzzle: PuzzleLike | ExactCover,
    n: int = 1,
    *,
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    raw: bool = False,
    rotations_only: bool = False,
    buildable: bool = False,
    memory: int | None = None,
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> list[Any]:
    """Draw `n` of the solutions that `count` counts, all exactly alike in their chances.

    The draws are independent, so one may come twice. The list is empty if there is no solution.

    >>> [len(each) for each in sample("12x12", 2, pieces={"D": {"shape": "##", "count": 72}})]
    [72, 72]
    """
    settings = read_settings(
        AUTO, threads, seed, time_limit, memory=memory, buildable=bool(buildable)
    )
    convention, n = read_convention(raw, rotations_only), whole("n", n, 0, MAX_SAMPLES)
    subject = open_subject(puzzle, pieces, None, Amendment(open, moving, at))
    with clock.paused():
        from polysolve.solving.sample import sample_solutions
    return Gallery(sample_solutions(subject, n, convention, settings))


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
    settings = read_settings(
        engine,
        threads,
        seed,
        time_limit,
        memory=memory,
        buildable=bool(buildable),
        only_counts=True,
    )
    convention, limit = read_convention(raw, rotations_only), read_limit(limit)
    subject = open_subject(puzzle, pieces, None, Amendment(open, moving, at))
    batch = BatchSettings(checkpoint, client)
    result = run_count(subject, convention, settings, batch, limit)
    found, complete, obstacle = result.found, result.complete, result.obstacle
    if obstacle:
        raise LimitReached(f"{obstacle}; {found:,} solutions were found", found)
    if not complete:
        which = "the limit" if found == limit else "the time limit"
        raise LimitReached(f"{which} was reached with {found:,} solutions found", found)
    return found


def pack(
    puzzle: PuzzleLike,
    *,
    most: str = "cubes",
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> Packing:
    """Fit the `most` "cubes" or "pieces". Counts are upper limits, and any cell may stay empty.

    At the time limit, return the best so far; its `optimal` and `bound` say what is proven.

    >>> pack("10x10", pieces={"X": {"shape": ".#./###/.#.", "count": "any"}})
    <Packing '10x10': 65 cubes, 13 pieces; proven to be the most cubes>
    """
    settings = read_settings(threads=threads, seed=seed, time_limit=time_limit)
    opened = open_puzzle(puzzle, pieces, None, Amendment(open, moving))
    return run_pack(opened, at, most, settings)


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
        from polysolve.disassembly.slides.dismantler import disassembled
    with suppress(OutOfTime), settings.deadline():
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


def challenges(
    puzzle: PuzzleLike,
    number: int = DEFAULT_NUMBER,
    *,
    grade: str | None = None,
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    buildable: bool | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> list[Challenge]:
    """Place pieces in advance so that exactly one solution remains, in `number` different ways.

    They are "easy", "fair" and "hard" in equal shares as far as the puzzle allows, unless `grade`
    chooses. No two have the same solution, and `buildable` is as for `decide`. If there are too few
    solutions or too little time, the list is shorter, and a warning is logged. An empty list proves
    that the puzzle has no solution; if that is not known, raise LimitReached.

    >>> [each.grade for each in challenges("3x4x5", 3)]
    ['easy', 'fair', 'hard']
    """
    settings = read_settings(seed=seed, time_limit=time_limit, buildable=buildable)
    opened = open_puzzle(puzzle, pieces, None, Amendment(open, moving, at))
    made, shortfall, is_unsolvable = run_challenges(opened, number, grade, settings)
    if shortfall and not (made or is_unsolvable):
        raise LimitReached(shortfall)
    if shortfall and made:
        logging.getLogger("polysolve").warning("note: %s", shortfall)
    return Gallery(made)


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
    return Gallery(findings.ranked())


def bench(
    puzzles: Benched | Iterable[Benched] | Mapping[str, Benched] | None = None,
    solvers: Solver | Iterable[Solver] | Mapping[str, Solver] | None = None,
    *,
    job: str | None = None,
    pieces: Pieces = None,
    open: Opening = None,
    moving: str | None = None,
    at: At = None,
    raw: bool = False,
    rotations_only: bool = False,
    rounds: int = DEFAULT_ROUNDS,
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = DEFAULT_LIMIT,
) -> Benchmark:
    """Time solvers side by side at a `job`: "count", "solve" or "verify". Compare their answers.

    A solver is the name of an engine or a peer, or a function of an ExactCover that returns the
    count, or a solution or None, or yields every solution; it may raise Unsuited to decline. The
    time limit is for each run, and holds for any solver. With no puzzles, the standard suite runs;
    with no solvers, every engine and every installed peer.

    >>> [(each.solver, each.status) for each in bench("soma", {"guess": lambda cover: 0})]
    [('auto', 'ok'), ('guess', 'wrong')]
    """
    opening = pieces, None, Amendment(open, moving, at)
    convention = read_convention(raw, rotations_only)
    return run_bench(puzzles, solvers, job, opening, convention, rounds, threads, seed, time_limit)


def check(thing: Checkable, *, strict: bool = True, problem: int | None = None) -> Audit:
    """Check a result's solutions and evidence again without solving, as `polysolve check` does.

    It is a solution, a verdict, a report, a packing, a challenge, a list of those, or a file. The
    audit is true if nothing is wrong, unchecked or unknown; `strict=False` minds only the wrong.

    >>> check(verify("heart"))
    <Audit: 60 solutions and 0 proofs passed>
    """
    return replace(audit_anything(thing, problem), strict=bool(strict))


def load(path: PathLike, problem: int | None = None) -> Any:
    """Read a file of docs/formats.md: as a Puzzle, as an ExactCover, or as the results saved.

    Reports and challenges come back as they were saved, once they have passed `check`. A CSV file
    has only totals, and gives a list of its rows. `problem` picks one of a file's problems, from
    1. Without it the first is read, and a note on the logger "polysolve" names the others.
    """
    return load_anything(path, problem)


def save(
    thing: Saveable,
    path: PathLike,
    solutions: Iterable[Solution] = (),
    *,
    view: str = USUAL.view,
    title: str | None = None,
    cube_size: float = CUBE_SIZE,
    clearance: float = CLEARANCE,
) -> None:
    """Write a picture (.svg), a page (.html), pieces to print (.stl), a puzzle file or results.

    A picture's `view` is "both", "layers", or the solid alone: "solid", "back" or "below".
    `cube_size` and `clearance`, the gap between neighbouring pieces, are millimetres in an .stl.
    A BurrTools file stores a puzzle's `solutions` with it. The file is written whole or not at all.
    A report with several open cells may take some seconds to draw, to find its hardest positions.
    A Packing, a Verdict or a Position is a result in .json, and elsewhere its solution or proof.
    The pieces to print of a puzzle are those of a solution, which is searched for.
    """
    look = read_look(view, title)
    with guarding_inputs():
        reserve(path)  # before a lazy batch begins to read
        if isinstance(thing, Report) and not files.check_destination(Report, path).stream:
            thing = run_grade(thing, Settings())
        if isinstance(thing, Puzzle) and files.check_destination(Puzzle, path).ending == ".stl":
            with clock.paused():
                from polysolve.solving.printing import pieces_to_print

            thing = pieces_to_print(thing)
        files.save(
            thing,
            path,
            solutions,
            look=look,
            moves_of=MoveFinder(),
            cube_size=cube_size,
            clearance=clearance,
        )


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
    watch: Watcher = lambda _: None,
) -> Count:
    with clock.paused():
        from polysolve.batch.count import batch_runner
        from polysolve.solving.count.driver import count_solutions
    if batch == BatchSettings():
        return count_solutions(subject, convention, settings, None, limit, watch)
    with batch_runner(subject, convention, settings.buildable, batch) as runner:
        return count_solutions(subject, convention, settings, runner, limit, watch)


def run_by_position(
    puzzle: Puzzle, settings: Settings, estimate: bool
) -> tuple[Promise, list[Any]]:
    """Return the positions, and a count or an Estimate for each."""
    with clock.paused():
        from polysolve.encode.promise import Promise
        from polysolve.solving.verify.by_position import count_positions, estimate_positions
    with suppress(OutOfTime), (deadline := settings.deadline()):
        promise = Promise(puzzle)
        if estimate:
            return promise, estimate_positions(promise, settings)
        return promise, count_positions(promise, settings, deadline).tolist()
    raise LimitReached("the time limit was reached before any was counted")


def run_pack(
    puzzle: Puzzle,
    at: At,
    most: str,
    settings: Settings,
    watch: Callable[[Packing], None] = lambda _: None,
) -> Packing:
    with clock.paused():
        from polysolve.solving.pack import pack_most
    return pack_most(loosened(puzzle, at), one_of("measure", most, MEASURES), settings, watch)


def run_grade(report: Report, settings: Settings) -> Report:
    if position_size(report.puzzle) == 1 or report.buildable:  # the grades count all assemblies
        return report
    with clock.paused():
        from polysolve.solving.verify.by_position import graded
    return graded(report, settings)


def run_bench(
    puzzles: Any,
    solvers: Any,
    job: str | None,
    opening: tuple[Pieces, int | None, Amendment],
    convention: Convention,
    rounds: int,
    threads: int | None,
    seed: int,
    time_limit: float | None,
    watch: Callable[[str, float], None] = lambda *_: None,
) -> Benchmark:
    with clock.paused():
        from polysolve.benchmark.cases import read_cases
        from polysolve.benchmark.compare import compare, read_solvers
    named, rounds = read_solvers(solvers), whole("rounds", rounds, 1)
    threads = 1 if threads is None and named.keys() - CHOICES else threads  # as the others have
    settings = read_settings(threads=threads, seed=seed, time_limit=time_limit)
    return compare(read_cases(puzzles, job, convention, *opening), named, rounds, settings, watch)


def run_challenges(
    puzzle: Puzzle,
    number: int,
    grade: str | None,
    settings: Settings,
    watch: Callable[[int], None] = lambda _: None,
) -> Made:
    with clock.paused():
        from polysolve.design.challenges import make_challenges
    number = whole("the number of challenges", number, 1, MAX_CHALLENGES)
    return make_challenges(
        puzzle, number, None if grade is None else one_of("grade", grade, GRADES), settings, watch
    )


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
    targets, deadline = read_shapes(shapes, at), settings.deadline()
    candidates = candidates_for(targets, sizes, count, flat, all_different)
    return search(targets, candidates, sets, settings, batch, deadline, watch)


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
