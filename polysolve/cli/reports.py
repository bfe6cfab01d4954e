"""Reports and proofs, for people at a terminal."""

import shlex
from itertools import islice

from rich.text import Text

from polysolve.base.values import printable
from polysolve.base.words import counted
from polysolve.cli.output import console, say
from polysolve.cli.progress import duration
from polysolve.model.opening import position_name
from polysolve.render.arguments import MOST_WEIGHED, Argument, arguments_in
from polysolve.render.terminal import (
    STATUS_MARKS,
    argument_text,
    pieces_text,
    solution_text,
    status_map,
)
from polysolve.render.words import MOST_NAMED, findings_of, report_summary, title_of
from polysolve.results.report import Report, Summary

HEADLINES = {
    "solvable": ("proven ", "green"),
    "unsolvable": ("refuted", "bold red"),
    "unknown": ("unknown", "bold yellow"),
}


def print_report(report: Report, alone: bool, all_solutions: bool, with_map: bool) -> None:
    """Print a line for a shape; and its first solution if it is the only one."""
    screen = console()
    title, details = printable(title_of(report.puzzle)), report_summary(report)
    screen.print(
        Text.assemble(HEADLINES[report.status], f" {title}: {details} ({duration(report.seconds)})")
    )
    verdicts, labels = report.positions, dict(report.puzzle.target.labels)
    has_one_cell = verdicts.rows.shape[1] == 1
    if with_map and has_one_cell:
        key = "   ".join(f"{mark} {status}" for status, (mark, _) in STATUS_MARKS.items())
        screen.print("", status_map(report, screen.width), Text(key, "dim"), sep="\n")
    for line in [*findings_of(verdicts), ""] if with_map else ():
        say(line)
    for _, argument in islice(arguments_in(verdicts), int(alone)):
        print_argument(argument, ending="\n")
    solved = verdicts.having("solvable")
    caption = "With {} left empty" if report.note else "With the single cube on {}"
    held = verdicts.where(lambda verdict: verdict.comes_apart is False)
    for numbers, doubt in ((held, ", and no way found to take it apart"), (solved, "")):
        for number in numbers if all_solutions else numbers[:alone]:
            say(caption.format(position_name(verdicts.cells(number), labels)) + f"{doubt}:")
            drawn = solution_text(verdicts.solution(number), screen.width)
            screen.print(drawn, end="\n\n" if all_solutions else "\n")
    if alone and not has_one_cell and len(solved) > 1 and not all_solutions:
        say(picking_hint(position_name(verdicts.cells(solved[-1]), labels)))


def print_argument(argument: Argument | None, ending: str = "") -> None:
    if argument and len(argument.puzzle.target) <= MOST_WEIGHED:
        say(f"{argument.headline}:")
        screen = console()
        screen.print(argument_text(argument, screen.width))
        for title, pieces in argument.exhibits:
            if len(pieces) <= MOST_NAMED:
                screen.print(printable(title), pieces_text(pieces, screen.width), sep="\n")
        print(end=ending)


def picking_hint(example: str) -> str:
    return f"To see one position, add for example: --at {shlex.quote(example)}"


def summary_text(summary: Summary, slowest: tuple[float, str] | None) -> str:
    shapes, positions = summary.shapes, summary.positions
    verified = counted(shapes.total() - shapes["error"], "shape")
    tally = ", ".join(f"{number:,} {status}" for status, number in sorted(positions.items()))
    tally = ", all solvable" if positions.keys() == {"solvable"} else tally and f": {tally}"
    lines = [
        f"The promise is proven for {shapes['solvable']:,} of {verified}; "
        f"{counted(positions.total(), 'position')}{tally}."
    ]
    if slowest:
        seconds, source = slowest
        lines.append(f"The slowest was {printable(source)} ({duration(seconds)}).")
    if shapes["error"]:
        lines.append(f"{counted(shapes['error'], 'input')} could not be verified.")
    return "\n".join(lines)
