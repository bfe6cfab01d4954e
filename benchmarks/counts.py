"""Counts of many kinds, for the planner. It is fitted to one half, and judged on both."""

from itertools import combinations, product

import polysolve as ps
from benchmarks.puzzles import COUNTS, ONE_SIDED, PENTOMINOES, TETROMINOES, any_number

MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905
WEEKDAYS = "Mon Tue Wed Thu Fri Sat Sun".split()  # noqa: SIM905
WEEKDAY_BOARD = """
Jan Feb Mar Apr May Jun .
Jul Aug Sep Oct Nov Dec .
1   2   3   4   5   6   7
8   9   10  11  12  13  14
15  16  17  18  19  20  21
22  23  24  25  26  27  28
29  30  31  Mon Tue Wed Thu
.   .   .   .   Fri Sat Sun
"""


def weekday_calendar() -> ps.Puzzle:
    pieces = ["####", "##./.##", "###/#..", *(PENTOMINOES[name] for name in "LNPUVTZ")]
    return ps.Puzzle(
        pieces,
        {"labels": WEEKDAY_BOARD},
        open=[MONTHS, list(range(1, 32)), WEEKDAYS],
        skip=[["Feb", 30], *([month, 31] for month in ("Feb", "Apr", "Jun", "Sep", "Nov"))],
    )


def copies(shapes, count, target: str) -> ps.Puzzle:
    pieces = [ps.Piece(str(number), shape, count) for number, shape in enumerate(shapes)]
    return ps.Puzzle(pieces, target)


def some_of(piece_set: str, target: str) -> ps.Puzzle:
    return copies([each.shape for each in ps.Puzzle(piece_set, target).pieces], (0, 1), target)


def oblongs(side: int) -> ps.Puzzle:
    """Return a square to be cut into different rectangles, none of them a square."""
    shapes = [f"{short}x{long}" for short, long in combinations(range(1, side + 1), 2)]
    return copies(shapes, (0, 1), f"{side}x{side}")


def loose(shapes, size: str) -> ps.Puzzle:
    return ps.Puzzle(list(shapes), ps.Target(size, optional=size))


def queens(side: int) -> ps.ExactCover:
    cells = list(product(range(side), repeat=2))
    options = [[("row", y), ("file", x), ("up", x + y), ("down", x - y)] for x, y in cells]
    return ps.ExactCover(options, optional={item for each in options for item in each[2:]})


def langford(pairs: int) -> ps.ExactCover:
    gaps = range(1, pairs + 1)
    return ps.ExactCover(
        [-gap, at, at + gap + 1] for gap in gaps for at in range(2 * pairs - gap - 1)
    )


def pentominoes(names: str) -> list[ps.Polycube]:
    return [PENTOMINOES[name] for name in names]


def fitted() -> dict[str, ps.Puzzle | ps.ExactCover]:
    return {
        "pentominoes 6x10": COUNTS["pentominoes 6x10"][0],
        "8x8 with a square": COUNTS["8x8 with a square"][0],
        "pentominoes 2x5x6": COUNTS["pentominoes 2x5x6"][0],
        "pentominoes 3x4x5": COUNTS["pentominoes 3x4x5"][0],
        "one-sided 5x18": ps.Puzzle(ONE_SIDED, "5x18", moves="one-sided"),
        "60-cube set 4x15": ps.Puzzle("60-cube", "4x15"),
        "any tetrominoes 8x8": any_number(TETROMINOES, "8x8"),
        "weekday calendar": weekday_calendar(),
        "oblongs 8x8": oblongs(8),
        "hexominoes 6x6": some_of("hexominoes", "6x6"),
        "9 pentominoes loose in 7x7": loose(pentominoes("FILNTUVWZ"), "7x7"),
        "12 queens": queens(12),
    }


def set_aside() -> dict[str, ps.Puzzle | ps.ExactCover]:
    no_corners = ".#####./" + "#######/" * 7 + ".#####."
    return {
        "pentominoes and a tromino 7x9": ps.Puzzle(PENTOMINOES | {"D": "##/#."}, "7x9"),
        "pentominoes and a domino, no corners": ps.Puzzle(
            [*pentominoes("FILNPTUVWYZ"), "##", "##"], no_corners
        ),
        "tetracubes 2x4x4": ps.Puzzle("tetracubes", "2x4x4"),
        "Soma tetracubes, once or twice, 3x3x4": copies(
            [each.shape for each in ps.open_puzzle("soma").pieces][1:], (1, 2), "3x3x4"
        ),
        "one-sided 3x30": COUNTS["one-sided 3x30"][0],
        "60-cube set 3x20": ps.Puzzle("60-cube", "3x20"),
        "tetrominoes four times 8x10": copies(TETROMINOES, 4, "8x10"),
        "any L trominoes 3x3x4": any_number(["##/#."], "3x3x4"),
        "calendar": ps.open_puzzle("calendar"),
        "pentacubes 2x3x5": some_of("pentacubes", "2x3x5"),
        "Y pentominoes 10x20": any_number(["####/.#.."], "10x20"),
        "12 Langford pairs": langford(12),
    }
