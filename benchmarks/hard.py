"""Hard puzzles that people post: first solutions, a long count, and counts by position."""

from collections.abc import Iterator
from functools import partial

import polysolve as ps
from benchmarks.counts import weekday_calendar
from benchmarks.puzzles import ONE_SIDED
from polysolve.benchmark.compare import hardware
from polysolve.benchmark.race import race_calls
from polysolve.results.benchmark import digits, markdown

SQUARED_SQUARE = [50, 42, 37, 35, 33, 29, 27, 25, 24, 19, 18, 17, 16, 15, 11, 9, 8, 7, 6, 4, 2]
SEEDS, LIMIT, ROUNDS = range(3), 30, 3
Rows = Iterator[list[object]]


def box(*sides: int) -> str:
    return "x".join(map(str, sides))


def partridge(largest: int) -> ps.Puzzle:
    side = largest * (largest + 1) // 2
    squares = [ps.Piece(str(each), box(each, each), each) for each in range(1, largest + 1)]
    return ps.Puzzle(squares, box(side, side))


def hoffman(*sides: int) -> ps.Puzzle:
    cube = box(*[sum(sides)] * 3)
    return ps.Puzzle([ps.Piece("B", box(*sides), 27)], ps.Target(cube, optional=cube))


def tiling(shape: str, target: str, cubes: int = 0) -> ps.Puzzle:
    copies = (len(ps.Polycube(target)) - cubes) // len(ps.Polycube(shape))
    return ps.Puzzle([ps.Piece("A", shape, copies), ps.Piece("o", "#", cubes)], target)


def six_squares() -> ps.Puzzle:
    hexominoes = [piece.shape for piece in ps.open_puzzle("hexominoes").pieces]
    return ps.Puzzle([*hexominoes, "###", "##/#."], "/".join([".".join(["######"] * 6)] * 6))


def first_solutions() -> Rows:
    yield ["puzzle", "answer", "by", "least, s", "most, s"]
    puzzles = {
        **{f"partridge, squares up to {n}": partridge(n) for n in (7, 8)},
        "21 squares in 112x112": ps.Puzzle([box(n, n) for n in SQUARED_SQUARE], "112x112"),
        **{f"Hoffman's {box(*s)}": hoffman(*s) for s in ((4, 5, 6), (13, 15, 17), (3, 4, 5))},
        **{f"T and 5 single cells, {n}x{n}": tiling("###/.#.", box(n, n), 5) for n in (21, 25, 33)},
        "Y pentominoes in 50x50": tiling("####/.#..", "50x50"),
        "N pentacubes in 10x10x10": tiling("###./..##", "10x10x10"),
        "hexominoes and trominoes in six 6x6": six_squares(),
    }
    for name, puzzle in puzzles.items():
        decide = partial(ps.decide, puzzle, threads=1, time_limit=LIMIT)
        decide(time_limit=1)  # so that its kernels are loaded
        runs = race_calls({str(seed): partial(_told, decide, seed) for seed in SEEDS}, 1).values()
        answers, engines = zip(*(each.last.answer for each in runs), strict=True)
        seconds = [each.seconds for each in runs]
        words = (", ".join(sorted(set(map(str, each)))) for each in (answers, engines))
        yield [name, *words, digits(min(seconds)), digits(max(seconds))]


def _told(decide, seed: int) -> tuple[str, str | None]:
    verdict = decide(seed=seed)
    return verdict.status, verdict.engine


def by_halves() -> Rows:
    yield ["distinct count", "solutions", "s", "peak MB"]
    puzzles = {
        "one-sided pentominoes 6x15": ps.Puzzle(ONE_SIDED, "6x15", moves="one-sided"),
        "one-sided pentominoes 9x10": ps.Puzzle(ONE_SIDED, "9x10", moves="one-sided"),
        "60-cube set 6x10": ps.open_puzzle("6x10"),
    }
    for name, puzzle in puzzles.items():
        [timing] = ps.bench(puzzle, "auto", rounds=1, threads=1, time_limit=None)
        yield [name, f"{timing.answer:,}", digits(timing.seconds), f"{timing.megabytes:,.0f}"]


def by_position() -> Rows:
    yield ["promise", "raw count, s", "by position, s", "ratio", "two threads, s"]
    cases = {
        "weekday calendar": (weekday_calendar(), {}),
        "the same in 16 MB": (weekday_calendar(), {"memory": 16}),
        "60-cube set 4x15": (ps.open_puzzle("4x15"), {}),
    }
    for name, (puzzle, options) in cases.items():
        count = partial(ps.count_details, puzzle, raw=True, **options)
        calls = {
            "raw": partial(_found, count, threads=1),
            "one": partial(_found, count, threads=1, by_position=True),
            "two": partial(_found, count, threads=2, by_position=True),
        }
        raw, one, two = race_calls(calls, ROUNDS).values()
        assert raw.last.answer == one.last.answer == two.last.answer
        ratio = f"{one.seconds / raw.seconds:.1f}×"
        yield [name, digits(raw.seconds), digits(one.seconds), ratio, digits(two.seconds)]


def _found(count, **options) -> int:
    return count(**options).found


def main() -> None:
    for table in (first_solutions, by_halves, by_position):
        heads, *rows = table()
        print(markdown(heads, rows), flush=True)
    print(hardware())


if __name__ == "__main__":
    main()
