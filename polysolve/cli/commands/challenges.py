"""polysolve challenges"""

from pathlib import Path
from typing import Annotated

import typer

from polysolve.api import run_challenges, save
from polysolve.base.words import counted
from polysolve.cli import options
from polysolve.cli.exits import Exit, complain
from polysolve.cli.output import console, print_json, say
from polysolve.cli.progress import progress_bar
from polysolve.formats.files import check_destination
from polysolve.inputs import Amendment, open_puzzle
from polysolve.model.opening import position_name
from polysolve.model.positions import only_position
from polysolve.options import read_settings
from polysolve.render.look import BOTH, read_look
from polysolve.render.terminal import solution_text
from polysolve.render.words import copies_of
from polysolve.results.answers import Solution
from polysolve.results.challenge import DEFAULT_NUMBER, Challenge
from polysolve.results.documents import challenges_document


def run(
    puzzle: options.PuzzleArgument,
    number: Annotated[int, typer.Option(metavar="N", help="How many.")] = DEFAULT_NUMBER,
    grade: Annotated[
        str | None,
        typer.Option(metavar="easy|fair|hard", help="Only this.", show_default="equal shares"),
    ] = None,
    pieces: options.Pieces = None,
    problem: options.ProblemNumber = None,
    open_cells: options.Open = None,
    moving: options.Moving = None,
    at: options.At = None,
    buildable: options.Buildable = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Save a booklet (.html), .svg or .json."
        ),
    ] = None,
    view: options.View = BOTH,
    title: options.Title = None,
    seed: options.Seed = 0,
    time_limit: options.TimeLimit = None,
    json: options.Json = False,
) -> None:
    """Place pieces in advance so that exactly one solution remains, for the box's booklet."""
    settings = read_settings(seed=seed, time_limit=time_limit, buildable=buildable)
    look = read_look(view, title)
    opened = open_puzzle(puzzle, pieces, problem, Amendment(open_cells, moving, at))
    if output:
        check_destination(Challenge, output)
    with progress_bar() as update:
        made, shortfall, is_unsolvable = run_challenges(
            opened, number, grade, settings, lambda n: update(counted(n, "challenge"), n / number)
        )
    if output and made:
        save(made, output, **look._asdict())
    if json:
        print_json(challenges_document(made))
    elif output and made:
        say(f"Saved {counted(len(made), 'challenge')} in {output}.")
    else:
        for each in enumerate(made, 1):
            _print_challenge(*each)
    if shortfall:
        complain(shortfall)
    raise typer.Exit(Exit.NO if is_unsolvable else Exit.UNKNOWN if shortfall else Exit.YES)


def _print_challenge(number: int, challenge: Challenge) -> None:
    puzzle = challenge.puzzle
    left = ", ".join(piece.name + copies_of(piece) for piece in challenge.to_place)
    position = position_name(only_position(puzzle) or (), dict(puzzle.target.labels))
    task = f"leave {position} open, and place" if position else "place"
    tries = counted(challenge.tries, "try", "tries")
    spare = challenge.cells_to_spare
    ending = f"; {counted(spare, 'cell')} will stay empty" if spare else ""
    say(f"Challenge {number}, {challenge.grade} ({tries}): {task} {left}{ending}")
    console().print(solution_text(Solution(puzzle, puzzle.placed), console().width), end="\n\n")
