"""Ourselves against ourselves: kernels, threads, memory, size and start-up."""

import argparse
import tempfile
import tracemalloc
from collections.abc import Iterator

import polysolve as ps
from benchmarks import ours, puzzles
from benchmarks.harness import command_seconds, digits, fresh, hardware, median, table
from polysolve.clock import clock
from polysolve.solving.bench import time_engines
from polysolve.solving.settings import Settings

ENGINES = ("auto", "sliced", "bitset", "sweep", "memo", "dlx")
DOMINOES = ["##"]
Rows = Iterator[list[object]]


def kernels() -> Rows:
    yield ["count, s", *ENGINES]
    cases = {name: puzzles.COUNTS[name][0] for name in ("one-sided 3x30", "pentominoes 2x5x6")}
    cases["tetrominoes 8x8"] = puzzles.any_number(puzzles.TETROMINOES, "8x8")
    cases["cage of 1,728 cells"] = puzzles.cage()
    cases["2x2x2 cubes in 40x40x20"] = puzzles.any_number(["2x2x2"], "40x40x20")
    for name, puzzle in cases.items():
        timings = {t.engine: t for t in time_engines(puzzle, "distinct", Settings(time_limit=2))}
        cells = [timings.get(kernel) for kernel in ENGINES]
        yield [
            name,
            *(
                "unsuited" if not t else digits(t.seconds) if t.complete else "over 2"
                for t in cells
            ),
        ]


def threads() -> Rows:
    yield ["count", "one thread, s", "two threads, s", "gain"]
    cases = {
        "Bedlam cube": (puzzles.COUNTS["Bedlam cube"][0], "auto"),
        "pentominoes and a bent tromino in 3x3x7": (
            ps.Puzzle(puzzles.PENTOMINOES | {"D": "##/#."}, "3x3x7"),
            "auto",
        ),
        "60-cube set in 5x12, by the memo": (ps.Puzzle("60-cube", "5x12"), "auto"),
        "8x8 with a square, by DLX": (puzzles.COUNTS["8x8 with a square"][0], "dlx"),
    }
    for name, (puzzle, engine) in cases.items():
        pairs = [
            [fresh(ours.call, "count", puzzle, {"engine": engine, "threads": n}) for n in (1, 2)]
            for _ in range(3)
        ]
        one, two = map(median, zip(*pairs, strict=True))
        assert one.answer == two.answer
        yield [name, digits(one.seconds), digits(two.seconds), f"{one.seconds / two.seconds:.2f}×"]


def memo() -> Rows:
    yield ["without listing", "raw", "s", "distinct", "s", "peak MB"]
    cases = {
        "dominoes 4x4x4": (DOMINOES, "4x4x4"),
        "tetrominoes 8x8": (puzzles.TETROMINOES, "8x8"),
        "dominoes 12x12": (DOMINOES, "12x12"),
    }
    for name, case in cases.items():
        raw, distinct = (
            fresh(ours.call, "count", puzzles.any_number(*case), {"raw": raw})
            for raw in (True, False)
        )
        yield [
            name,
            f"{raw.answer:,}",
            digits(raw.seconds),
            f"{distinct.answer:,}",
            digits(distinct.seconds),
            f"{distinct.megabytes:.0f}",
        ]


def listing() -> Rows:
    yield ["solutions listed and checked", "s", "peak MB"]
    for limit in (10_000, 1_000_000):
        run = fresh(_list, limit)
        yield [f"{run.answer:,}", digits(run.seconds), f"{run.megabytes:.0f}"]


def placements() -> Rows:
    yield ["60-cube set in", "cells", "placements", "ms", "peak MB", "ns each", "bytes each"]
    _build("3x4x5")
    for target in ("3x4x5", "6x10x10", "15x20x20"):
        options, seconds = min((_build(target) for _ in range(9)), key=lambda run: run[1])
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
    for job in ("decide", "verify"):
        for name, puzzle in cases.items():
            run = fresh(ours.call, job, puzzle, {"time_limit": 30})
            pieces, seconds = sum(piece.least for piece in puzzle.pieces), digits(run.seconds)
            seconds = f"unknown at {seconds}" if run.answer == "unknown" else seconds
            yield [job + name, len(puzzle.target), pieces, seconds, f"{run.megabytes:.0f}"]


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
        first = median(fresh(ours.call, "decide", puzzle, {"seed": seed}) for seed in range(3))
        is_small = len(puzzle.target) < 100
        many = digits(fresh(_count_up_to, puzzle, 100_000).seconds) if is_small else ""
        yield [name, digits(1e3 * first.seconds), many]


def startup() -> Rows:
    yield ["command", "first run, s", "later runs, s"]
    for command in ("--help", "verify", "verify 2x30", "count pentominoes"):
        with tempfile.TemporaryDirectory() as cache:
            cold = {"NUMBA_CACHE_DIR": cache}
            first, *later = (command_seconds(*command.split(), environment=cold) for _ in range(4))
        yield [f"`polysolve {command}`", digits(first), digits(sorted(later)[1])]


def _list(limit: int) -> tuple[int, float]:
    began = clock.now()
    found = sum(1 for _ in ps.solutions(puzzles.any_number(DOMINOES, "8x8"), raw=True, limit=limit))
    return found, clock.now() - began


def _build(target: str) -> tuple[int, float]:
    puzzle, began = ps.Puzzle("60-cube", target), clock.now()
    cover = puzzle.exact_cover()
    seconds = clock.now() - began
    return len(cover.to_sparse()[0]) - 1, seconds


def _count_up_to(puzzle: ps.Puzzle, limit: int) -> tuple[int, float]:
    began = clock.now()
    try:
        found = ps.count(puzzle, limit=limit, threads=1)
    except ps.LimitReached as stop:
        found = stop.found
    return found, clock.now() - began


def main() -> None:
    sections = {
        each.__name__: each
        for each in (kernels, threads, memo, listing, placements, sizes, loose, startup)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="|".join(sections), help="all by default")
    for name in parser.parse_args().sections or sections:
        heads, *rows = sections[name]()
        print(table(list(map(str, heads)), rows), flush=True)
    print(hardware())


if __name__ == "__main__":
    main()
