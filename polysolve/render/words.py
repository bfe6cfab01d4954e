"""The phrases that pictures and pages share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polysolve.base.words import counted
from polysolve.model.box import outer_cells
from polysolve.model.opening import position_name
from polysolve.model.parts import Piece
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Solution, Verdict
from polysolve.results.disassembly import Disassembly
from polysolve.results.reasons import SEARCHED
from polysolve.results.report import Report, remarks_on
from polysolve.results.verdicts import Verdicts

STATUS_SIGNS = {"solvable": "✓", "unsolvable": "✕", "unknown": "?"}
FEW, MOST_NAMED, MOST_EXPLAINED = 5, 12, 1_000  # positions
UNGRADED = (
    "The hardest and easiest positions are left out, as their solutions would take long to count; "
    "a count by position finds them."
)


def title_of(puzzle: Puzzle) -> str:
    return puzzle.name.strip() or "Puzzle"


def box_lines(puzzle: Puzzle) -> list[str]:
    """Say where a puzzle's box is open, if it has one."""
    if not puzzle.walls:
        return []
    lines = [] if puzzle.openings else ["The box has no opening."]
    for side, cells in puzzle.openings or ():
        where = f"at {some_of((str(list(cell)) for cell in cells), len(cells), MOST_NAMED)}"
        is_whole = cells == outer_cells(puzzle.target.cells, side)
        lines.append(f"The {side} of the box is open{'' if is_whole else f' {where}'}.")
    return lines


def copies_of(piece: Piece) -> str:
    if piece.least == piece.most:
        return "" if piece.least == 1 else f" × {piece.least}"
    if piece.most is None:
        return f" × {piece.least} or more" if piece.least else " × any"
    return f" × {piece.least}–{piece.most}"


def solution_summary(solution: Solution) -> str:
    cells = len(solution.puzzle.target)
    empty = cells - sum(len(placement.cells) for placement in solution)
    summary = f"{counted(len(solution), 'piece')} in {counted(cells, 'cell')}"
    return f"{summary}, of which {empty:,} left empty" if empty else summary


def assembly_summary(assembly: Solution, verdict: Verdict) -> str:
    doubt = "; no way was found to take them apart" if verdict.comes_apart is False else ""
    return solution_summary(assembly) + doubt


def level_words(disassembly: Disassembly) -> str:
    """
    >>> level_words(Disassembly(()))
    'Nothing has to come apart'
    """
    if not disassembly.steps:
        return "Nothing has to come apart"
    moves = counted(len(disassembly.steps), "move")
    if turns := len(disassembly.turns):
        need = "is a turn that needs" if turns == 1 else "are turns that need"
        moves += f", of which {turns} {need} a play of {disassembly.play:g}"
    return f"Level {disassembly.level_text}: it comes apart in {moves}"


def report_summary(report: Report) -> str:
    return "; ".join([positions_summary(report.positions.tally), *remarks_on(report)])


def why(verdict: Verdict) -> str:
    """Say why a puzzle is not solvable, and whether a search for it can be checked."""
    searched = "searched every possibility, and found no solution"
    reason = searched if verdict.reason == SEARCHED else verdict.reason or verdict.status
    if verdict.uncertified:
        return f"{reason}; this stays unchecked, as {verdict.uncertified}"
    return f"{reason}; a certificate records the search" if verdict.certificate else reason


def positions_summary(tally: Counter[str]) -> str:
    parts = [f"{number:,} {status}" for status, number in sorted(tally.items())]
    total = counted(tally.total(), "position")
    if tally.keys() == {"solvable"}:
        return f"{total}, all solvable"
    return f"{total}: {', '.join(parts)}" if parts else total


def _reason_lines(verdicts: Verdicts, name: Callable[[int], str]) -> list[str]:
    """Say why positions are not solvable, with a line for each of the commonest reasons."""
    failures = verdicts.failures()
    most = MOST_NAMED if verdicts.rows.shape[1] == 1 else FEW
    names = defaultdict(list)
    for number in failures[:MOST_EXPLAINED].tolist():
        names[why(verdicts.verdict(number))].append(name(number))
    lines = []
    for reason, each in sorted(names.items(), key=lambda pair: -len(pair[1])):
        is_a_share = 1 < len(each) < len(failures) <= MOST_EXPLAINED
        share = f" ({len(each):,} of the {len(failures):,} failures)" if is_a_share else ""
        lines.append(f"{some_of(each, len(each), most)}{share}: {reason}")
    if len(failures) > MOST_EXPLAINED:
        among = f"the first {MOST_EXPLAINED:,} of {len(failures):,}"
        lines[MOST_NAMED:] = [f"Those are among {among}; the JSON has all."]
    elif len(lines) > MOST_NAMED:
        lines[MOST_NAMED:] = ["The JSON gives the other reasons."]
    return lines


def some_of(names: Iterable[str], total: int, most: int = FEW) -> str:
    """
    >>> some_of("abcdefg", 7, 2)
    'a, b and 5 more'
    """
    return ", ".join(islice(names, most)) + (f" and {total - most:,} more" if total > most else "")


def extremes(counts: NDArray[Any]) -> dict[str, list[int]]:
    """Return a few solvable positions with the fewest solutions, and a few with the most."""
    ranked = np.argsort(counts, kind="stable")[np.count_nonzero(counts == 0) :]
    few = min(FEW, len(ranked) // 2)
    return {"Hardest": ranked[:few].tolist(), "Easiest": ranked[::-1][:few].tolist()} if few else {}


def grading_lines(counts: NDArray[Any] | None, name: Callable[[int], str]) -> list[str]:
    """Name the extremes, by a function from a position's number, with their solutions."""
    if counts is None:
        return []
    style = ",.6g" if counts.dtype.kind == "f" else ","
    listed = {
        heading: ", ".join(f"{name(number)} ({counts[number]:{style}})" for number in numbers)
        for heading, numbers in extremes(counts).items()
    }
    return [f"{heading}, by solutions: {names}." for heading, names in listed.items()]


def findings_of(verdicts: Verdicts) -> list[str]:
    """Say what a map cannot show of positions with several cells."""
    labels = dict(verdicts.puzzle.target.labels)

    def name(number: int) -> str:
        return position_name(verdicts.cells(number), labels)

    grading = [UNGRADED] if verdicts.is_ungraded else grading_lines(verdicts.counts, name)
    return _reason_lines(verdicts, name) + grading
