"""Ourselves against ourselves: kernels, threads, memory and size."""

import argparse
import tracemalloc
from collections.abc import Iterator
from functools import partial

import polysolve as ps
from benchmarks import puzzles
from polysolve.benchmark.compare import hardware
from polysolve.benchmark.race import race_calls
from polysolve.results.benchmark import digits, markdown

ENGINES = ("auto", "sliced", "bitset", "sweep", "memo", "halves", "dlx")
DOMINOES = ["##"]
ROUNDS, MILLION = 3, 1_000_000
Rows = Iterator[list[object]]


def kernels() -> Rows:
    yield ["count, s", *ENGINES]
    cases = {name: puzzles.COUNTS[name][0] for name in ("one-sided 3x30", "pentominoes 2x5x6")}
    cases["tetrominoes 8x8"] = puzzles.any_number(puzzles.TETROMINOES, "8x8")
    cases["cage of 1,728 cells"] = puzzles.cage()
    cases["2x2x2 cubes in 40x40x20"] = puzzles.any_number(["2x2x2"], "40x40x20")
    timings = iter(ps.bench(cases, ENGINES, threads=1, time_limit=2))
    for name in cases:
        own = (next(timings) for _ in ENGINES)
        words = {"unsuited": "unsuited", "timeout": "over 2"}
        yield [name, *(words.get(each.status) or digits(each.seconds) for each in own)]


def threads() -> Rows:
    yield ["count", "one thread, s", "two threads, s", "gain"]
    cases = {
        "Bedlam cube": (puzzles.COUNTS["Bedlam cube"][0], "auto"),
        "pentominoes and a bent tromino in 3x3x7": (
            ps.Puzzle(puzzles.PENTOMINOES | {"D": "##/#."}, "3x3x7"),
            "auto",
        ),
        "60-cube set in 5x12, by the memo": (ps.Puzzle("60-cube", "5x12"), "memo"),
        "8x8 with a square, by DLX": (puzzles.COUNTS["8x8 with a square"][0], "dlx"),
    }
    for name, (puzzle, engine) in cases.items():
        calls = {str(n): partial(ps.count, puzzle, engine=engine, threads=n) for n in (1, 2)}
        one, two = race_calls(calls, ROUNDS).values()
        assert one.last == two.last
        yield [name, digits(one.seconds), digits(two.seconds), f"{one.seconds / two.seconds:.2f}×"]


def memo() -> Rows:
    yield ["without listing", "raw", "s", "distinct", "s", "peak MB"]
    cases = {
        "dominoes 4x4x4": (DOMINOES, "4x4x4"),
        "tetrominoes 8x8": (puzzles.TETROMINOES, "8x8"),
        "dominoes 12x12": (DOMINOES, "12x12"),
    }
    for name, case in cases.items():
        count = partial(ps.count, puzzles.any_number(*case), threads=1)
        raw, distinct = race_calls({"raw": partial(count, raw=True), "": count}, ROUNDS).values()
        yield [
            name,
            f"{raw.last.answer:,}",
            digits(raw.seconds),
            f"{distinct.last.answer:,}",
            digits(distinct.seconds),
            f"{distinct.megabytes:.0f}",
        ]


def listing() -> Rows:
    yield ["a million solutions", "listed, s", "peak MB", "as an array, s", "peak MB", "ratio"]
    dominoes, box = puzzles.any_number(DOMINOES, "8x8"), ps.Puzzle("60-cube", "3x4x5")
    for name, puzzle in {"dominoes 8x8": dominoes, "60-cube set 3x4x5": box}.items():
        for raw in (True, False):
            calls = {each.__name__: partial(each, puzzle, raw) for each in (_list, _stack)}
            listed, stacked = race_calls(calls, ROUNDS).values()
            assert listed.last.answer == stacked.last.answer == MILLION
            yield [
                f"{name}, {'raw' if raw else 'distinct'}",
                *(digits(x) for runs in (listed, stacked) for x in (runs.seconds, runs.megabytes)),
                f"{digits(listed.seconds / stacked.seconds)}×",
            ]


def jobs() -> Rows:
    yield ["job", "s", "peak MB"]
    crosses, dominoes = (
        puzzles.any_number([".#./###/.#."], "10x10"),
        puzzles.any_number(DOMINOES, "12x12"),
    )
    calls = {
        "20 challenges for 3x4x5": lambda: len(ps.challenges("3x4x5", 20)),
        "pack X pentominoes in 10x10": lambda: ps.pack(crosses, threads=1).bound,
        "pack the 35 hexominoes in 14x15": lambda: (
            ps.pack("14x15", pieces="hexominoes", threads=1).bound
        ),
        "pack 2x30, with the single cube in a corner": lambda: (
            ps.pack("2x30", at="0,0", threads=1).bound
        ),
        "1,000 samples of dominoes in 12x12, raw": lambda: len(
            ps.sample(dominoes, 1000, raw=True, threads=1)
        ),
        "1,000 samples of the 60-cube set in 4x15": lambda: len(ps.sample("4x15", 1000, threads=1)),
    }
    for name, runs in race_calls(calls, ROUNDS).items():
        yield [name, digits(runs.seconds), f"{runs.megabytes:.0f}"]


def placements() -> Rows:
    yield ["60-cube set in", "cells", "placements", "ms", "peak MB", "ns each", "bytes each"]
    for target in ("3x4x5", "6x10x10", "15x20x20"):
        [runs] = race_calls({target: partial(_build, target)}, 9).values()
        options, seconds = runs.last.answer, runs.seconds
        _build(target)  # so that no import is traced
        tracemalloc.start()
        _build(target)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield [
            target,
            len(ps.Polycube(target)),
            f"{options:,}",
            *map(digits, (1e3 * seconds, peak / 1e6, 1e9 * seconds / options, peak / options)),
        ]


def sizes() -> Rows:
    """The usual job, and one with ten times the target and ten times the copies or kinds."""
    yield ["job", "cells", "pieces", "s", "peak MB"]
    usual = ps.Puzzle("60-cube", "3x4x5")
    copies = [ps.Piece(piece.name, piece.shape, 10) for piece in usual.pieces]
    kinds = [ps.Piece(f"{piece.name}{n}", piece.shape) for piece in usual.pieces for n in range(10)]
    cases = {"": usual, ", ten copies": ps.Puzzle(copies, "6x10x10")}
    cases[", ten times the kinds"] = ps.Puzzle(kinds, "6x10x10")
    for job in ("solve", "verify"):
        named = {job + name: puzzle for name, puzzle in cases.items()}
        for run in ps.bench(named, "auto", job=job, threads=1, time_limit=30):
            puzzle, over = named[run.puzzle], "over " * (run.status == "timeout")
            sizes = len(puzzle.target), sum(piece.least for piece in puzzle.pieces)
            yield [run.puzzle, *sizes, over + digits(run.seconds), f"{run.megabytes:.0f}"]


def loose() -> Rows:
    yield ["packing", "first solution, ms", "first 100,000 counted, s"]
    cases = {
        "12 pentominoes in 8x8": ps.Puzzle("pentominoes", "/".join(["?" * 8] * 8)),
        "the same with four single cubes": ps.Puzzle(
            puzzles.PENTOMINOES | {"cube": {"shape": "#", "count": 4}}, "8x8"
        ),
        "144 pieces in 36x36": puzzles.loose_packing(36),
        "400 pieces in 60x60": puzzles.loose_packing(60),
    }
    for name, puzzle in cases.items():
        [first] = ps.bench(puzzle, "auto", job="solve", threads=1)
        calls = {name: partial(_count_up_to, puzzle, 100_000)} if len(puzzle.target) < 100 else {}
        many = "".join(digits(runs.seconds) for runs in race_calls(calls, ROUNDS).values())
        yield [name, digits(1e3 * first.seconds), many]


def _list(puzzle: ps.Puzzle, raw: bool) -> int:
    return sum(1 for _ in ps.solutions(puzzle, raw=raw, limit=MILLION))


def _stack(puzzle: ps.Puzzle, raw: bool) -> int:
    return len(ps.solution_array(puzzle, raw=raw, limit=MILLION))


def _build(target: str) -> int:
    return len(ps.Puzzle("60-cube", target).exact_cover().to_sparse()[0]) - 1


def _count_up_to(puzzle: ps.Puzzle, limit: int) -> int:
    try:
        return ps.count(puzzle, limit=limit, threads=1)
    except ps.LimitReached as stop:
        return stop.found


def main() -> None:
    sections = {
        each.__name__: each
        for each in (kernels, threads, memo, listing, jobs, placements, sizes, loose)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="|".join(sections), help="all by default")
    for name in parser.parse_args().sections or sections:
        heads, *rows = sections[name]()
        print(markdown(list(map(str, heads)), rows), flush=True)
    print(hardware())


if __name__ == "__main__":
    main()
