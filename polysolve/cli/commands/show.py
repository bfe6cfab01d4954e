"""polysolve show"""

from pathlib import Path
from typing import Annotated

import typer
from rich.columns import Columns
from rich.text import Text

from polysolve.api import save
from polysolve.base.values import printable
from polysolve.cli import options
from polysolve.cli.output import console, print_json, say
from polysolve.inputs import Amendment, open_puzzle
from polysolve.making.stl import CLEARANCE, CUBE_SIZE
from polysolve.model.documents import puzzle_document
from polysolve.model.opening import position_name
from polysolve.model.parts import Piece, Target
from polysolve.model.puzzle import Puzzle
from polysolve.model.volume import volumes
from polysolve.render.look import BOTH
from polysolve.render.terminal import solution_text, target_text
from polysolve.render.words import MOST_NAMED, copies_of, some_of, title_of
from polysolve.results.answers import Solution


def run(
    puzzle: options.PuzzleArgument,
    pieces: options.Pieces = None,
    problem: options.ProblemNumber = None,
    open_cells: options.Open = None,
    moving: options.Moving = None,
    at: options.At = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Save a sheet (.svg) or pieces to print (.stl)."
        ),
    ] = None,
    view: options.View = BOTH,
    title: options.Title = None,
    cube_size: Annotated[
        float, typer.Option(metavar="MM", help="A cube's side, in an .stl.")
    ] = CUBE_SIZE,
    clearance: Annotated[
        float, typer.Option(metavar="MM", help="The gap between pieces, in an .stl.")
    ] = CLEARANCE,
    json: options.Json = False,
) -> None:
    """Show a puzzle, a shape or a piece set."""
    opened = open_puzzle(puzzle, pieces, problem, Amendment(open_cells, moving, at))
    if output:
        save(opened, output, view=view, title=title, cube_size=cube_size, clearance=clearance)
    if json:
        print_json(puzzle_document(opened))
    elif not output:
        _print_puzzle(opened)


def _print_puzzle(puzzle: Puzzle) -> None:
    screen = console()
    say(f"{title_of(puzzle)}: {volumes(puzzle)} (moves: {puzzle.moves}).")
    screen.print("", target_text(puzzle.target, screen.width), "", sep="\n")
    if isinstance(puzzle.open, tuple) or puzzle.skip:
        _print_promise(puzzle)
    if puzzle.placed:
        screen.print(
            "Placed in advance:",
            solution_text(Solution(puzzle, puzzle.placed), screen.width),
            "",
            sep="\n",
        )
    screen.print(
        Columns([_piece_text(piece, screen.width) for piece in puzzle.pieces], padding=(1, 4))
    )


def _print_promise(puzzle: Puzzle) -> None:
    labels = dict(puzzle.target.labels)
    for group in puzzle.open if isinstance(puzzle.open, tuple) else ():
        say(f"One of: {position_name(group, labels)}")
    if puzzle.skip:
        skipped = (position_name(cells, labels) for cells in puzzle.skip)
        say(f"Not promised: {some_of(skipped, len(puzzle.skip), MOST_NAMED)}")
    say("")


def _piece_text(piece: Piece, width: int) -> Text:
    return Text.assemble(
        (printable(piece.name), "bold"),
        copies_of(piece),
        "\n",
        target_text(Target(piece.shape), width),
    )
