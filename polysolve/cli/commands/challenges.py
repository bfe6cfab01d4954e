"""polysolve challenges"""

from pathlib import Path
from typing import Any

import click

from polysolve.api import challenges, check_destination, save
from polysolve.base.errors import LimitReached
from polysolve.base.words import counted
from polysolve.cli import options
from polysolve.cli.exits import Exit, complain
from polysolve.cli.output import console, print_result, say
from polysolve.cli.progress import progress_bar
from polysolve.model.opening import position_name
from polysolve.model.positions import only_position
from polysolve.render.look import read_look
from polysolve.render.terminal import solution_text
from polysolve.render.words import copies_of
from polysolve.results.answers import Solution
from polysolve.results.challenge import DEFAULT_NUMBER, Challenge


@click.command()
@click.argument("puzzle")
@click.option("--number", default=DEFAULT_NUMBER, metavar="N", help="How many.")
@click.option("--grade", metavar="easy|fair|hard", help="Only this.", show_default="equal shares")
@options.output("Save a booklet (.html), .svg or .json.")
@options.view
@options.title
@options.json
@options.flags_of(challenges)
def run(
    puzzle: str,
    number: int,
    grade: str | None,
    output: Path | None,
    view: str,
    title: str | None,
    json: bool,
    **keywords: Any,
) -> Exit:
    """Place pieces in advance so that exactly one solution remains, for the box's booklet.

    PUZZLE is a file, a built-in puzzle or shape, or a box like 3x4x5.
    """
    read_look(view, title)
    if output:
        check_destination(Challenge, output)
    try:
        with progress_bar() as bar:
            made = challenges(puzzle, number, grade=grade, progress=bar, **keywords)
    except LimitReached:
        if json:
            print_result([])
        raise
    if output and made:
        save(made, output, view=view, title=title)
    if json:
        print_result(made)
    elif output and made:
        say(f"Saved {counted(len(made), 'challenge')} in {output}.")
    else:
        for each in enumerate(made, 1):
            _print_challenge(*each)
    if not made:
        complain("the puzzle has no solution")
        return Exit.NO
    return Exit.YES if len(made) == number else Exit.UNKNOWN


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
