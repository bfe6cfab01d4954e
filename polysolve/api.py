"""Everything that is public, and the one way in for the command line and the server too.

The functions check their arguments and hand on; the solvers load only when one is called. A
puzzle is a Puzzle, a file, a built-in name, a box or a drawing. options.py declares the keywords.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, Unpack, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polysolve import inputs
from polysolve.base.deadline import check_time, clock
from polysolve.base.display import Gallery
from polysolve.base.errors import InputError, LimitReached, Unsuited, WrongAnswer
from polysolve.base.limits import MAX_CHALLENGES, MAX_SAMPLES
from polysolve.base.progress import Progress
from polysolve.base.uses import PathLike, guarding_inputs, reserve
from polysolve.base.values import one_of, whole
from polysolve.cover.exact_cover import ExactCover
from polysolve.design.shapes import boxes, random_shapes
from polysolve.formats import files
from polysolve.formats.files import Checkable, Saveable, stored_solutions
from polysolve.geometry import enumeration
from polysolve.geometry.polycube import Polycube
from polysolve.inputs import PuzzleLike, open_subject
from polysolve.making.measures import BEVEL, CLEARANCE, CUBE_SIZE, JOINT_GAP, KERF, PlateLike
from polysolve.model.parts import Piece, Placement, Target
from polysolve.model.positions import position_keys, position_size
from polysolve.model.puzzle import PiecesLike, Puzzle
from polysolve.options import (
    ArrayOptions,
    BatchOptions,
    CountOptions,
    CutOptions,
    DesignOptions,
    EstimateOptions,
    ListOptions,
    MoveOptions,
    Options,
    PositionOptions,
    PuzzleOptions,
    RunOptions,
    SampleOptions,
    SearchOptions,
    Settings,
    SolveOptions,
    VerifyOptions,
    WatchOptions,
    deadline_of,
    plays_of,
    settings_for_assemblies,
    settings_of,
    takes,
)
from polysolve.render.look import USUAL, read_look
from polysolve.results.answers import (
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
from polysolve.results.counts import Count, Estimate
from polysolve.results.cuts import GOALS, OPENING, TURNS, UNIQUE, Cut, Cuts
from polysolve.results.designs import (
    DEFAULT_SECONDS,
    DEFAULT_SETS,
    DEFAULT_SIZES,
    Design,
    Designs,
    NearMiss,
)
from polysolve.results.disassembly import Disassembly
from polysolve.results.hints import Hint
from polysolve.results.moves import Slide, Turn
from polysolve.results.packing import MEASURES, Packing, loosened
from polysolve.results.report import BadInput, Report
from polysolve.results.table import Table
from polysolve.solving.page_moves import MoveFinder

__all__ = [
    "Audit",
    "BadInput",
    "Benchmark",
    "Certificate",
    "Challenge",
    "Count",
    "Cut",
    "Cuts",
    "Design",
    "Designs",
    "Disassembly",
    "Estimate",
    "ExactCover",
    "Hint",
    "InputError",
    "LimitReached",
    "NearMiss",
    "Packing",
    "Piece",
    "Placement",
    "Polycube",
    "Position",
    "Progress",
    "Proof",
    "Puzzle",
    "Report",
    "Slide",
    "Solution",
    "Table",
    "Target",
    "Turn",
    "Unsuited",
    "Verdict",
    "WrongAnswer",
    "bench",
    "boxes",
    "challenges",
    "check",
    "check_destination",
    "compile",
    "convert",
    "count",
    "count_by_position",
    "count_details",
    "cut",
    "decide",
    "design_sets",
    "disassemble",
    "estimate",
    "estimate_by_position",
    "graded",
    "hint",
    "is_unique",
    "load",
    "make",
    "open_puzzle",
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
    "verify_array",
    "verify_many",
]

Solvable = PuzzleLike | ExactCover
Solver = str | Callable[[ExactCover], Any]

_notes = logging.getLogger("polysolve")


@takes(PuzzleOptions)
def open_puzzle(puzzle: PuzzleLike, **options: Unpack[PuzzleOptions]) -> Puzzle:
    """Return the Puzzle that the other functions would make of these arguments.

    >>> open_puzzle("6x10", pieces="pentominoes")
    <Puzzle '6x10': 12 kinds of piece, 60 cells>
    """
    return inputs.open_puzzle(puzzle, options)


@takes(VerifyOptions)
def verify(puzzle: PuzzleLike, **options: Unpack[VerifyOptions]) -> Report:
    """Decide, for every position of a puzzle's promise, whether it can be solved there.

    A position is the cells that stay `open`. Without that key it is the place of the single
    cube, or the cell that stays empty if the target has one more than the pieces have cubes.

    Positions still open at the time limit are "unknown". With `confirm`, so is the report while
    any position is unconfirmed, and a disagreement raises WrongAnswer. `buildable` is as for
    `decide`.

    >>> report = verify("2x30")
    >>> report, sorted({p.cell[1] for p in report.positions if p.status == "unsolvable"})
    (<Report '2x30': 48 solvable, 12 unsolvable>, [0, 2, 3, 26, 27, 29])
    >>> verify("calendar", at="Feb,29").positions[0].labels
    ('Feb', '29')
    """
    from polysolve.solving.verify.driver import verify_puzzle

    settings = settings_of(options)
    return verify_puzzle(inputs.open_puzzle(puzzle, settings), settings)


@takes(BatchOptions)
def verify_many(
    puzzles: Iterable[PuzzleLike] | PuzzleLike, **options: Unpack[BatchOptions]
) -> Generator[Report | BadInput, None, None]:
    """Yield what `verify` says of each puzzle, lazily and in order; the time limit is for each.

    An item may also be a folder, a glob or a JSON Lines file. One that is wrong gives a BadInput,
    and the rest go on. A batch that is cancelled raises LimitReached.

    >>> [result.status for result in verify_many(["6x10", "2x30", "7x7"])]
    ['solvable', 'unsolvable', 'error']
    """
    from polysolve.batch.sources import Sources
    from polysolve.batch.verify import verify_batch

    settings = settings_of(options)
    return verify_batch(Sources(puzzles, settings), settings)


@takes(ArrayOptions)
def verify_array(shapes: ArrayLike, **options: Unpack[ArrayOptions]) -> Table:
    """Verify an array of shapes with one set of pieces, and keep only each position's status.

    The array has whole numbers indexed [shape, cell, axis], or truth values indexed [shape, x, y]
    or [shape, x, y, z]. All shapes have the same number of cells. The time limit is for each.

    >>> table = verify_array([list(Polycube("6x10")), list(Polycube("2x30"))])
    >>> table.ok.tolist(), table.unsolvable.tolist()
    ([True, False], [0, 12])
    """
    from polysolve.batch.table import verify_stack

    return verify_stack(shapes, settings_of(options))


@takes(RunOptions)
def graded(report: Report, **options: Unpack[RunOptions]) -> Report:
    """Return a report with what a reader wants beside the verdicts, as far as that is quick.

    Failures get their small causes. Positions of several cells, which no map can show, get the
    counts that name the hardest and the easiest. It takes a few seconds at most.
    """
    from polysolve.solving.verify.small_causes import with_small_causes

    settings = settings_for_assemblies(options)
    report = with_small_causes(report, deadline_of(settings))
    if position_size(report.puzzle) == 1 or report.buildable:  # the grades count all assemblies
        return report
    from polysolve.solving.verify.by_position import with_counts

    return with_counts(report, settings)


@takes(SolveOptions)
def decide(puzzle: Solvable, **options: Unpack[SolveOptions]) -> Verdict:
    """Solve a puzzle, and say why if it has no solution. A limit gives "unknown".

    A solution comes apart by slides, or failing that, with turns. If the pieces fit but no way is
    found to take them apart, the verdict is "unknown" and has that assembly. With `buildable=True`,
    a solution has its slides, and it is "unsolvable" if none has any. With `turns=True`, it has the
    fewest moves of both kinds. With `buildable=False`, any assembly will do.

    >>> decide("4x4", pieces="soma").reason
    'the volumes differ: the pieces have 27 cubes and the target has 16 cells'
    """
    with clock.paused():  # the command line times this call
        from polysolve.solving.solve import solve_one

    settings = settings_of(options)
    return solve_one(open_subject(puzzle, settings), settings)


@overload
def solve(puzzle: ExactCover, **options: Unpack[SolveOptions]) -> tuple[int, ...] | None: ...
@overload
def solve(puzzle: PuzzleLike, **options: Unpack[SolveOptions]) -> Solution | None: ...
@takes(SolveOptions)
def solve(puzzle: Solvable, **options: Unpack[SolveOptions]) -> Solution | tuple[int, ...] | None:
    """Return one solution, or None if there is none. Raise LimitReached if that is not known.

    The solution comes apart. If no such one is found, an assembly is returned with no
    `disassembly`, and a warning is logged; but with `turns=True`, LimitReached is raised.
    `buildable` is as for `decide`. With `certify`, the checker replays the search behind a None, or
    else a warning says why it could not.

    >>> print(solve("2x2", pieces={"O": "##/##"}))
    O O
    O O
    """
    from polysolve.solving.solve import solve_one

    settings = settings_of(options)
    settings["wants_reason"] = False
    verdict = solve_one(open_subject(puzzle, settings), settings)
    if verdict.comes_apart is False and not settings["turns"]:
        _notes.warning("note: %s", verdict.reason)
    elif verdict.status == "unknown":
        raise LimitReached(str(verdict.reason))
    if options.get("certify") and rests_on_search(verdict):
        from polysolve.solving.certifier import check_or_warn

        check_or_warn(verdict, settings)
    return verdict.solution if verdict.options is None else tuple(verdict.options)


@takes(SearchOptions)
def hint(puzzle: PuzzleLike, **options: Unpack[SearchOptions]) -> Hint:
    """Give the next piece for a half-finished board, or else the fewest pieces to take back.

    The board is `placed`, and any pieces that the puzzle itself has placed then stay where they
    are. Without that keyword, they are the board. `buildable` is as for `decide`.

    >>> rods = {"A": "#", "B": "##", "C": "###"}
    >>> hint("6x1", pieces=rods, placed="..A..."), hint("6x1", pieces=rods, placed=".A....")
    (<Hint: place C, which is forced>, <Hint: take back A>)
    """
    with clock.paused():  # the command line times this call
        from polysolve.solving.hints.advice import find_hint

    settings = settings_of(options)
    return find_hint(*inputs.open_board(puzzle, settings), settings)


@overload
def solutions(puzzle: ExactCover, **options: Unpack[ListOptions]) -> Iterator[tuple[int, ...]]: ...
@overload
def solutions(puzzle: PuzzleLike, **options: Unpack[ListOptions]) -> Iterator[Solution]: ...
@takes(ListOptions, buildable=False)
def solutions(puzzle: Solvable, **options: Unpack[ListOptions]) -> Iterator[Any]:
    """Yield, lazily and in constant memory, the solutions that `count` counts.

    >>> len(list(solutions("3x20", pieces="pentominoes")))
    2
    """
    from polysolve.solving.solve import solve_all

    settings = settings_for_assemblies(options)
    listed = solve_all(open_subject(puzzle, settings), settings, deadline_of(settings))
    return islice(listed, settings["limit"])


@takes(ListOptions, buildable=False)
def solution_array(
    puzzle: Solvable, **options: Unpack[ListOptions]
) -> NDArray[np.signedinteger[Any]]:
    """Return what `solutions` yields as one array, checked in bulk; it suits millions.

    Entry n is the `to_array()` of solution n. For an exact cover it is a row of option numbers,
    padded with -1.

    >>> solution_array("soma").shape
    (240, 3, 3, 3)
    """
    from polysolve.solving.arrays import stack_solutions

    settings = settings_for_assemblies(options)
    return stack_solutions(open_subject(puzzle, settings), settings)


@overload
def sample(
    puzzle: ExactCover, n: int = 1, **options: Unpack[SampleOptions]
) -> list[tuple[int, ...]]: ...
@overload
def sample(puzzle: PuzzleLike, n: int = 1, **options: Unpack[SampleOptions]) -> list[Solution]: ...
@takes(SampleOptions, buildable=False)
def sample(puzzle: Solvable, n: int = 1, **options: Unpack[SampleOptions]) -> list[Any]:
    """Draw `n` of the solutions that `count` counts, all exactly alike in their chances.

    The draws are independent, so one may come twice. The list is empty if there is no solution.

    >>> [len(each) for each in sample("12x12", 2, pieces={"D": {"shape": "##", "count": 72}})]
    [72, 72]
    """
    from polysolve.solving.sample import sample_solutions

    settings = settings_for_assemblies(options)
    number = whole("n", n, 0, MAX_SAMPLES)
    return Gallery(sample_solutions(open_subject(puzzle, settings), number, settings))


@takes(CountOptions, buildable=False)
def count(puzzle: Solvable, **options: Unpack[CountOptions]) -> int:
    """Count the distinct solutions: two are one if a symmetry of the target makes them so.

    Raise LimitReached on finding `limit` solutions, or at the time limit.

    >>> count("soma"), count("soma", rotations_only=True), count("soma", raw=True)
    (240, 480, 11520)
    """
    settings = settings_for_assemblies(options, only_counts=True)
    return _found(puzzle, settings, is_limit_enough=False)


@takes(SampleOptions, buildable=False)
def is_unique(puzzle: Solvable, **options: Unpack[SampleOptions]) -> bool:
    """Say whether `count` would give 1, and stop at the second solution.

    Raise LimitReached only if that stays unknown, as it may at the time limit.

    >>> is_unique("3x5", pieces=["###/#.#", "##/##/#.", "###/#../#.."]), is_unique("soma")
    (True, False)
    """
    settings = settings_for_assemblies(options, only_counts=True)
    settings["limit"] = 2
    return _found(puzzle, settings, is_limit_enough=True) == 1


def _found(puzzle: Solvable, settings: Settings, is_limit_enough: bool) -> int:
    from polysolve.batch.details import exact_count

    settings["wants_reason"] = False
    result = exact_count(open_subject(puzzle, settings), settings)
    found, is_at_limit = result.found, result.found == settings["limit"]
    if result.obstacle:
        raise LimitReached(f"{result.obstacle}; {found:,} solutions were found", found)
    if not (result.complete or (is_at_limit and is_limit_enough)):
        which = "the limit" if is_at_limit else "the time limit"
        raise LimitReached(f"{which} was reached with {found:,} solutions found", found)
    return found


@takes(CountOptions, buildable=False)
def count_details(
    puzzle: Solvable,
    *,
    estimate: bool = False,
    by_position: bool = False,
    **options: Unpack[CountOptions],
) -> Count:
    """Count or `estimate`, in all or `by_position`, and return all that is known, even at a limit.

    >>> details = count_details("soma", limit=2)
    >>> details.found, details.complete
    (2, False)
    """
    from polysolve.batch.details import details_of

    settings = settings_for_assemblies(options, only_counts=not (by_position and estimate))
    return details_of(open_subject(puzzle, settings), estimate, by_position, settings)


@takes(EstimateOptions)
def estimate(puzzle: Solvable, **options: Unpack[EstimateOptions]) -> Estimate:
    """Estimate `count` from a second or two of sampling, or from as much as `time_limit` allows.

    A distinct count is taken as the raw one over the number of symmetries, which is a little
    low where solutions are symmetric themselves.
    """
    from polysolve.solving.count.estimate import estimate_count

    settings = settings_for_assemblies(options)
    return estimate_count(open_subject(puzzle, settings), settings)


@takes(PositionOptions)
def count_by_position(puzzle: PuzzleLike, **options: Unpack[PositionOptions]) -> dict[Any, int]:
    """Return the raw number of solutions at each position: a cell, or a sorted tuple of several.

    >>> list(count_by_position("5x1", pieces={"A": "#", "B": {"shape": "##", "count": 2}}).values())
    [1, 0, 1, 0, 1]
    """
    from polysolve.batch.details import count_at_positions

    settings = settings_for_assemblies(options, only_counts=True)
    opened = inputs.open_puzzle(puzzle, settings)
    counted = count_at_positions(opened, settings)
    if counted.obstacle:
        raise LimitReached(counted.obstacle, counted.found)
    counts = cast(list[int], counted.by_position)
    return dict(zip(position_keys(opened), counts, strict=True))


@takes(Options)
def estimate_by_position(puzzle: PuzzleLike, **options: Unpack[Options]) -> dict[Any, Estimate]:
    """Estimate `count_by_position`, or if that is as quick, give it with errors of 0.

    The fewer solutions a position has, the harder it is.
    """
    from polysolve.solving.verify.by_position import estimate_positions

    settings = settings_for_assemblies(options)
    opened = inputs.open_puzzle(puzzle, settings)
    estimates = estimate_positions(opened, settings)
    return dict(zip(position_keys(opened), estimates, strict=True))


@takes(Options)
def pack(puzzle: PuzzleLike, *, most: str = "cubes", **options: Unpack[Options]) -> Packing:
    """Fit the `most` "cubes" or "pieces". Counts are upper limits, and any cell may stay empty.

    At the time limit, return the best so far; its `optimal` and `bound` say what is proven.

    >>> pack("10x10", pieces={"X": {"shape": ".#./###/.#.", "count": "any"}})
    <Packing '10x10': 65 cubes, 13 pieces; proven to be the most cubes>
    """
    with clock.paused():  # the command line times this call
        from polysolve.solving.pack import pack_most

    settings = settings_for_assemblies(options)
    opened = inputs.open_puzzle(puzzle, settings | {"at": None})
    return pack_most(loosened(opened, settings["at"]), one_of("measure", most, MEASURES), settings)


@takes(MoveOptions)
def disassemble(solution: Solution, **options: Unpack[MoveOptions]) -> Disassembly | None:
    """Take a solution apart by slides, with the fewest moves to the first separation.

    Return None if it does not come apart, and raise LimitReached if that is not known. With
    `turns`, pieces may turn too, and None says only that no way was found.

    >>> print(disassemble(solve("2x1x1", pieces={"A": "#", "B": "#"})).level)
    [1]
    """
    from polysolve.checkers.moves import check_assembly
    from polysolve.disassembly.shortest import disassembled

    settings = settings_of({**options, "buildable": True})
    check_assembly(solution)
    with deadline_of(settings):
        found = disassembled(solution, settings["memory"], plays_of(settings))
    return found.disassembly if found else None


@takes(SearchOptions)
def challenges(
    puzzle: PuzzleLike,
    number: int = DEFAULT_NUMBER,
    *,
    grade: str | None = None,
    **options: Unpack[SearchOptions],
) -> list[Challenge]:
    """Place pieces in advance so that exactly one solution remains, in `number` different ways.

    They are "easy", "fair" and "hard" in equal shares as far as the puzzle allows, unless `grade`
    chooses. No two have the same solution, and `buildable` is as for `decide`. If there are too few
    solutions or too little time, the list is shorter, and a warning is logged. An empty list proves
    that the puzzle has no solution; if that is not known, raise LimitReached.

    >>> [each.grade for each in challenges("3x4x5", 3)]
    ['easy', 'fair', 'hard']
    """
    from polysolve.design.challenges import make_challenges

    settings = settings_of(options)
    number = whole("the number of challenges", number, 1, MAX_CHALLENGES)
    wanted = None if grade is None else one_of("grade", grade, GRADES)
    return Gallery(make_challenges(inputs.open_puzzle(puzzle, settings), number, wanted, settings))


@takes(CutOptions)
def cut(
    target: PuzzleLike,
    count: int | None = None,
    *,
    holes: int | None = None,
    sizes: Iterable[int] | None = None,
    goal: str = UNIQUE,
    keep: str | Iterable[str] | None = None,
    best: int = 1,
    rounds: int | None = None,
    **options: Unpack[CutOptions],
) -> Cuts:
    """Cut a target into `count` connected pieces with one assembly, and return the `best` designs.

    The `goal` "unique" prefers a solution that is hard to find. The goal "level" interlocks, with
    as many moves as can be before anything comes out, and "turns" needs a piece to turn. The goal
    "opening" keeps a puzzle's pieces, and finds a box that lets just one solution in. Moves are
    slides unless `turns` is true, but a design has any `shortcut` that a turn gives.

    `holes` are hidden cells that stay empty.
    `sizes` are as for `design_sets`; by default no piece has under half the mean. With no `count`,
    or with the names of pieces to `keep`, the target is a puzzle, whose solution is the start.

    More `rounds` give better designs, and but for "unique" they use any time limit. If none
    is found, raise LimitReached.

    >>> [design] = cut("3x3x3", 6)
    >>> len(design.solution), is_unique(design.puzzle)
    (6, True)
    """
    with clock.paused():
        from polysolve.design.cutting.brief import Wishes, read_box_brief, read_brief
        from polysolve.design.cutting.search import search

    goal = one_of("goal", goal, GOALS)
    if goal == TURNS and options.get("turns") is False:
        raise InputError("the goal 'turns' needs them; drop `turns=False`")
    settings = settings_of({**options, "turns": True} if goal == TURNS else options)
    settings["buildable"] = False  # the searches say where they want more than assemblies
    deadline, best = deadline_of(settings), whole("`best=`", best, 1)
    rounds = None if rounds is None else whole("the number of rounds", rounds, 1)
    wishes = Wishes(count, holes, sizes, goal, keep)
    read = read_box_brief if goal == OPENING else read_brief
    brief = read(inputs.open_puzzle(target, settings), wishes, settings)
    return search(brief, best, rounds, settings, deadline)


@takes(DesignOptions, time_limit=DEFAULT_SECONDS)
def design_sets(
    shapes: Iterable[PuzzleLike] | PuzzleLike,
    *,
    sizes: Iterable[int] = DEFAULT_SIZES,
    count: int | None = None,
    flat: bool = False,
    all_different: bool = True,
    single_cube: bool | None = None,
    keep: PiecesLike | PathLike | None = None,
    sets: int = DEFAULT_SETS,
    **options: Unpack[DesignOptions],
) -> Designs:
    """Find up to `sets` sets that keep the promise on every shape, the hardest first.

    A set has `count` pieces, among them those to `keep`. `sizes` are those that another piece may
    have or, if one is repeated, those of all the pieces. It has one `single_cube` unless the shapes
    leave cells `open` or the sizes cannot add up so; with none, it only has to fill each shape.

    An empty list proves that no such set keeps the promise, and has the `cause` or the `nearest`
    miss. If that is not known, raise LimitReached.

    >>> [hardest, *_] = design_sets(["3x4", "2x2x3"], count=4)
    >>> len(hardest.pieces), sum(len(piece.shape) for piece in hardest.pieces)
    (4, 12)
    """
    from polysolve.batch.sources import Sources
    from polysolve.design.sets.brief import Wishes, read_brief
    from polysolve.design.sets.search import search

    settings = settings_of(options)
    deadline = deadline_of(settings)
    wishes = Wishes(sizes, count, flat, all_different, single_cube, keep)
    brief = read_brief(Sources(shapes, settings | {"at": None}), settings["at"], wishes)
    designs = search(brief, sets, settings, deadline)
    if not (designs or designs.complete):
        nearest = f"; {designs.nearest.summary}" if designs.nearest else ""
        raise LimitReached(f"none of the {designs.tried:,} sets tried keeps the promise{nearest}")
    return designs


@takes(EstimateOptions, time_limit=DEFAULT_LIMIT)
def bench(
    puzzles: Solvable | Iterable[Solvable] | Mapping[str, Solvable] | None = None,
    solvers: Solver | Iterable[Solver] | Mapping[str, Solver] | None = None,
    *,
    job: str | None = None,
    rounds: int = DEFAULT_ROUNDS,
    **options: Unpack[EstimateOptions],
) -> Benchmark:
    """Time solvers side by side at a `job`: "count", "solve" or "verify". Compare their answers.

    A solver is the name of an engine or a peer, or a function of an ExactCover that returns the
    count, or a solution or None, or yields every solution; it may raise Unsuited to decline. The
    time limit is for each run, and holds for any solver. With no puzzles, the standard suite runs;
    with no solvers, every engine and every installed peer. Beside a peer, `threads` defaults to 1.

    >>> [(each.solver, each.status) for each in bench("soma", {"guess": lambda cover: 0})]
    [('auto', 'ok'), ('guess', 'wrong')]
    """
    from polysolve.benchmark.cases import read_cases
    from polysolve.benchmark.compare import compare, has_a_peer, read_solvers

    named = read_solvers(solvers)
    if has_a_peer(named) and options.get("threads") is None:
        options["threads"] = 1
    settings = settings_for_assemblies(options)
    return compare(read_cases(puzzles, job, settings), named, whole("rounds", rounds, 1), settings)


@takes(WatchOptions)
def polycubes(
    size: int, *, flat: bool = False, moves: str = "rotate", **options: Unpack[WatchOptions]
) -> Sequence[Polycube]:
    """Return every connected shape of `size` cubes, once up to `moves`, in canonical form.

    `flat` keeps those that lie in one layer. The size is at most 10.

    >>> len(polycubes(5)), len(polycubes(5, flat=True))
    (29, 12)
    """
    with deadline_of(settings_of(options)):
        return enumeration.polycubes(size, flat=flat, moves=moves)


@takes(WatchOptions)
def check(
    thing: Checkable,
    *,
    strict: bool = True,
    problem: int | None = None,
    **options: Unpack[WatchOptions],
) -> Audit:
    """Check a result's solutions and evidence again without solving, as `polysolve check` does.

    It is a solution, a verdict, a report, a packing, a challenge, a list of those, or a file. The
    audit is true if nothing is wrong, unchecked or unknown; `strict=False` minds only the wrong.

    >>> check(verify("heart"))
    <Audit: 60 solutions and 0 proofs passed>
    """
    from polysolve.formats.checking import audit_anything

    settings = settings_of(options)

    def show(audit: Audit, share: float) -> None:
        check_time()
        settings["watch"].show(lambda: Progress(f"{audit.solutions:,} solutions passed", share))

    with deadline_of(settings):
        return replace(audit_anything(thing, problem, show), strict=bool(strict))


@takes(WatchOptions)
def load(path: PathLike, problem: int | None = None, **options: Unpack[WatchOptions]) -> Any:
    """Read a file of docs/formats.md: as a Puzzle, as an ExactCover, or as the results saved.

    Reports and challenges come back as they were saved, once they have passed `check`. A CSV file
    has only totals, and gives a list of its rows. `problem` picks one of a file's problems, from
    1. Without it the first is read, and a note on the logger "polysolve" names the others.
    """
    with deadline_of(settings_of(options)):
        if not files.may_hold_results(path):
            return files.load(path, problem)
        from polysolve.formats.reloading import load_anything

        return load_anything(path, problem)


@takes(WatchOptions)
def save(
    thing: Saveable,
    path: PathLike,
    solutions: Iterable[Solution] = (),
    *,
    view: str = USUAL.view,
    title: str | None = None,
    cube_size: float = CUBE_SIZE,
    clearance: float = CLEARANCE,
    **options: Unpack[WatchOptions],
) -> None:
    """Write a picture (.svg), a page (.html), pieces to print (.stl), a puzzle file or results.

    A picture's `view` is "both", "layers", or the solid alone: "solid", "back" or "below".
    `cube_size` and `clearance`, the gap between neighbouring pieces, are millimetres in an .stl
    or a .scad; `make` does more for printing.
    A BurrTools file stores a puzzle's `solutions` with it. The file is written whole or not at all.
    A Packing, a Verdict or a Position is a result in .json, and elsewhere its solution or proof.
    A Cut is its puzzle in .toml, .json and .dlx, and elsewhere its solution.

    Three things take a search: a page's moves, the picture of a report that is not yet `graded`,
    and the pieces to print of a puzzle, which are those of a solution.
    """
    settings = settings_of(options)
    look = read_look(view, title)
    with guarding_inputs():
        reserve(path)  # before a lazy batch begins to read
        if isinstance(thing, Report) and check_destination(Report, path) in (".svg", ".html"):
            thing = graded(thing, **options)
        if isinstance(thing, Puzzle) and check_destination(Puzzle, path) == ".stl":
            from polysolve.solving.printing import pieces_to_print

            thing, _ = pieces_to_print(thing, settings)
        files.save(
            thing,
            path,
            solutions,
            look=look,
            moves_of=MoveFinder(parent=deadline_of(settings)),
            cube_size=cube_size,
            clearance=clearance,
        )


@takes(SearchOptions)
def make(
    puzzle: PuzzleLike | Solution | Cut | None,
    path: PathLike,
    *,
    cube_size: float = CUBE_SIZE,
    clearance: float = CLEARANCE,
    bevel: float = BEVEL,
    plate: PlateLike | None = None,
    joints: bool = True,
    joint_gap: float = JOINT_GAP,
    box: bool | None = None,
    wall: float | None = None,
    kerf: float = KERF,
    title: str | None = None,
    font: PathLike | None = None,
    test_fit: bool = False,
    **options: Unpack[SearchOptions],
) -> list[Path]:
    """Write the files to print a puzzle (.3mf, .stl) or cut it (.svg, .dxf), or a .scad model.

    Return them: one for each `plate`, as x.3mf, x-2.3mf and so on. Sizes are millimetres. A piece
    that would need support is split into parts with `joints`. A puzzle gets its `box` if it is flat
    or has openings. The pieces are those of a solution, as for `save`, or all those of a set.

    `test_fit` makes a few small parts in place of a puzzle, to try the sizes with.
    """
    from polysolve.formats.making import (
        TEST_OF_FIT,
        Order,
        ending_to_make,
        measures_for,
        write_plates,
    )
    from polysolve.making.measures import read_plate
    from polysolve.solving.printing import pieces_to_print, warn_of_tight_moves

    settings = settings_of(options)
    if puzzle is None and not test_fit:
        raise InputError("name a puzzle to make, or pass `test_fit=` to try the sizes")
    with guarding_inputs():
        reserve(path)
        given = TEST_OF_FIT if test_fit or puzzle is None else puzzle
        given = given.solution if isinstance(given, Cut) else given
        if isinstance(given, Solution):
            opened, has_target = given.puzzle, True
        else:
            opened, has_target = inputs.open_puzzle_or_set(given, {} if test_fit else settings)
        ending = ending_to_make(path)
        measures = measures_for(ending, cube_size, clearance, bevel, joint_gap, wall, kerf)
        order = Order(
            ending=ending,
            measures=measures,
            plate=None if plate is None else read_plate(plate),
            has_joints=joints,
            has_box=box,
            title=read_look(USUAL.view, title).title,
            font=font,
            has_target=has_target,
            is_a_test=test_fit,
        )
        thing: Puzzle | Solution = opened
        solution: Solution | None = None
        if isinstance(given, Solution):
            thing = solution = given
        elif has_target and not test_fit:
            thing, solution = pieces_to_print(opened, settings)
        written = write_plates(thing, order, path)
    if solution:
        warn_of_tight_moves(solution, measures.play, order.gives_a_box(opened))
    return written


def check_destination(kind: type, path: PathLike) -> str:
    """Refuse now, before a long search, a file that `save` would refuse for such a result.

    Return the ending that names the file's format.

    >>> check_destination(Report, "report.jsonl.gz")
    '.jsonl'
    """
    return files.check_destination(kind, path).ending


@takes(PuzzleOptions)
def convert(source: Solvable, path: PathLike, **options: Unpack[PuzzleOptions]) -> None:
    """Write a puzzle in another format. What that format cannot hold is an error."""
    with guarding_inputs():
        if inputs.is_file(source) and files.is_burrtools(source):
            from polysolve.formats.burrtools import converting

            converting.convert(source, path, options.get("problem"), inputs.change_of(options))
        else:
            save(open_subject(source, options), path)


@takes(WatchOptions)
def compile(**options: Unpack[WatchOptions]) -> int:
    """Compile every kernel that the cache lacks, on all cores, and return how many those were.

    No later call on this processor then has to. A cache that cannot be written is an error.
    """
    from polysolve.native.building import build_all

    settings = settings_of(options)
    with deadline_of(settings):
        return build_all(lambda progress: settings["watch"].show(lambda: progress))
