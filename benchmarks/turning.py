"""Take apart puzzles that need a turn, and count the solutions of boxes with and without turns.

All runs are on one thread. Each cube was made by `cut --goal turns`, in 15 seconds.
"""

from functools import partial

import polysolve as ps
from polysolve.benchmark.compare import hardware
from polysolve.benchmark.race import race_calls
from polysolve.geometry.drawing.letters import read_letters
from polysolve.results.benchmark import digits, markdown

ROUNDS = 3
CUBES = {  # each with a dot on its holes
    "3x3x3 in 3": "CCB/BCC/AAC//BBB/B.C/AAA//BBB/CCC/CCC",
    "4x4x4 in 4": "DDDD/CDDD/CDDD/CDDD//DDAD/C..D/C.DD/DDDD//DCAB/D.AA/CBAA/CBBA//"
    "CCCB/CCBB/CCBA/CCBB",
    "4x4x4 in 5": "EAEE/EEEE/EEAD/DDDD//EAEE/DAAE/DAAD/DDEE//BBBE/BA.E/D.CC/DCCE//"
    "BCBB/BCEE/BCEE/CCCE",
    "4x4x4 in 6": "FFFF/FCCF/BCFF/BBFF//EEFF/CC.D/B.DD/FBFF//EEFF/C.DA/BBDF/FFFF//"
    "EEEF/CEDA/FDDA/FAAA",
    "5x5x5 in 5": "AEEDE/AEEEE/AEEEC/AEEEC/AEEEC//AABDD/EAA.D/E.ACC/E...E/EEEEE//"
    "ABBDD/EEBDD/EE.CD/EEEED/EEEEE//ABBDD/ABDDD/ECCCD/EBCCC/EEEEC//BDDDD/BBDDD/BBCCC/EBCCC/EECEC",
    "5x5x5 in 6": "EEEFF/DDFFF/DDFFF/FFFFF/FFBBF//EAAFA/DDAAA/D.F.F/FFBBF/CFBBF//"
    "EAAEE/DDAAA/DFFAF/FBB.F/CCBBF//EEEEE/DDDEE/CBDEE/CBDDF/CDDBF//CEEEE/CCDDE/CDDEE/CBDDE/CCCCE",
}
_FIVE = {"L": {"shape": "###/#..", "count": 2}, "V": {"shape": "##/#.", "count": 2}, "S": "##./.##"}
BOXES = {
    "five pieces in 3x3x2": ps.Puzzle(
        _FIVE, "3x3x2", openings={"top": "##./##./##.", "front": [(0, 0, 1)]}
    ),
    "Soma cube, 2x2 window": ps.Puzzle("soma", "3x3x3", openings={"top": "##/##"}),
}


def cube_of(drawing: str) -> ps.Puzzle:
    pieces = read_letters(drawing)
    return ps.Puzzle(pieces, [cell for cells in pieces.values() for cell in cells])


def cube_row(name: str) -> list[str]:
    puzzle = cube_of(CUBES[name])
    moves = ps.solve(puzzle, turns=True).disassembly
    calls = {
        "turns": partial(_status, puzzle, turns=True),
        "slides": partial(_status, puzzle, buildable=True),
    }
    turns, slides = race_calls(calls, ROUNDS).values()
    cells = [name, moves.level_text, str(len(moves.turns)), f"{moves.play:g}"]
    return [*cells, digits(turns.seconds), f"{digits(turns.seconds / slides.seconds)}×"]


def box_row(name: str) -> list[str]:
    puzzle = BOXES[name]
    calls = {
        "turns": partial(ps.count, puzzle, turns=True, threads=1),
        "slides": partial(ps.count, puzzle, buildable=True, threads=1),
    }
    turns, slides = race_calls(calls, ROUNDS).values()
    counts = ps.count(puzzle), *(each.counted[0].reply.answer for each in (slides, turns))
    seconds = digits(turns.seconds), f"{digits(turns.seconds / slides.seconds)}×"
    return [name, *(f"{count:,}" for count in counts), *seconds]


def _status(puzzle: ps.Puzzle, **rule: bool) -> str:
    return ps.decide(puzzle, threads=1, **rule).status


def main() -> None:
    heads = ["cube", "level", "turns", "play", "seconds", "over slides alone"]
    print(markdown(heads, map(cube_row, CUBES)))
    heads = ["box", "assemblies", "by slides", "with turns", "seconds", "over slides alone"]
    print(markdown(heads, map(box_row, BOXES)), hardware())


if __name__ == "__main__":
    main()
