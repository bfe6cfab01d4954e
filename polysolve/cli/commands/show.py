"""polysolve show"""

from pathlib import Path
from typing import Any

import click

from polysolve.api import open_puzzle, save
from polysolve.cli import options
from polysolve.cli.output import console, print_result, say
from polysolve.making.measures import CLEARANCE, CUBE_SIZE
from polysolve.model.opening import position_name
from polysolve.model.puzzle import Puzzle
from polysolve.model.volume import volumes
from polysolve.render.terminal import pieces_text, solution_text, target_text
from polysolve.render.words import MOST_NAMED, box_lines, some_of, title_of
from polysolve.results.answers import Solution


@click.command()
@click.argument("puzzle")
@options.output("Save a sheet (.svg) or pieces to print (.stl).")
@options.view
@options.title
@click.option("--cube-size", default=CUBE_SIZE, metavar="MM", help="A cube's side, in an .stl.")
@click.option(
    "--clearance", default=CLEARANCE, metavar="MM", help="The gap between pieces, in an .stl."
)
@options.json
@options.flags_of(open_puzzle)
def run(
    puzzle: str,
    output: Path | None,
    view: str,
    title: str | None,
    cube_size: float,
    clearance: float,
    json: bool,
    **keywords: Any,
) -> None:
    """Show a puzzle, a shape or a piece set.

    PUZZLE is a file, a built-in puzzle or shape, or a box like 3x4x5.
    """
    opened = open_puzzle(puzzle, **keywords)
    if output:
        save(opened, output, view=view, title=title, cube_size=cube_size, clearance=clearance)
    if json:
        print_result(opened)
    elif not output:
        _print_puzzle(opened)


def _print_puzzle(puzzle: Puzzle) -> None:
    screen = console()
    say(f"{title_of(puzzle)}: {volumes(puzzle)} (moves: {puzzle.moves}).")
    screen.print("", target_text(puzzle.target, screen.width), "", sep="\n")
    for line in box_lines(puzzle):
        say(line)
    if isinstance(puzzle.open, tuple) or puzzle.skip:
        _print_promise(puzzle)
    if puzzle.placed:
        placed = solution_text(Solution(puzzle, puzzle.placed), screen.width)
        screen.print("Placed in advance:", placed, "", sep="\n")
    screen.print(pieces_text(puzzle.pieces, screen.width))


def _print_promise(puzzle: Puzzle) -> None:
    labels = dict(puzzle.target.labels)
    for group in puzzle.open if isinstance(puzzle.open, tuple) else ():
        say(f"One of: {position_name(group, labels)}")
    if puzzle.skip:
        skipped = (position_name(cells, labels) for cells in puzzle.skip)
        say(f"Not promised: {some_of(skipped, len(puzzle.skip), MOST_NAMED)}")
    say("")
