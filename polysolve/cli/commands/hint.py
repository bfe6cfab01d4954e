"""polysolve hint"""

from typing import Any

import click

from polysolve.api import hint
from polysolve.base.deadline import clock
from polysolve.base.words import in_words
from polysolve.cli import options
from polysolve.cli.exits import EXIT_OF_STATUS, Exit
from polysolve.cli.output import console, print_result, say
from polysolve.cli.progress import progress_bar
from polysolve.model.parts import Placement
from polysolve.render.terminal import solution_text
from polysolve.render.words import why
from polysolve.results.answers import Solution
from polysolve.results.hints import Hint

_FORCED = {
    True: "It is forced: every way to finish has it there.",
    False: "It is not forced: there is also a way to finish without it there.",
    None: "Whether it is forced was not found out in time.",
}


@click.command()
@click.argument("puzzle")
@options.json
@options.flags_of(hint)
def run(puzzle: str, json: bool, **keywords: Any) -> Exit:
    """Give the next piece for a half-finished board, or the fewest pieces to take back.

    PUZZLE is a file, a built-in puzzle or shape, or a box like 3x4x5. The board is --placed, or
    else the pieces that the file has placed.
    """
    began = clock.now()
    with progress_bar() as bar:
        advice = hint(puzzle, progress=bar, **keywords)
    if json:
        print_result(advice, seconds=clock.now() - began)
    elif advice:
        _print_next_piece(advice)
    else:
        _print_trouble(advice)
    return EXIT_OF_STATUS[advice.status]


def _print_next_piece(advice: Hint) -> None:
    assert advice.puzzle is not None
    if advice.place is None:
        say("The board is finished.")
        return
    board = Solution(advice.puzzle, (*advice.puzzle.placed, advice.place))
    say(f"It can be finished. Put {board.labels()[-1]} here:")
    _print_board(board, (advice.place,))
    say(_FORCED[advice.forced])


def _print_trouble(advice: Hint) -> None:
    assert advice.puzzle is not None
    news = "Unknown" if advice.finishable is None else "It cannot be finished like this"
    say(f"{news}: {why(advice)}.")
    board = Solution(advice.puzzle, advice.puzzle.placed)
    if advice.blockers:
        labelled = zip(board.labels(), board, strict=True)
        names = in_words([label for label, each in labelled if each in advice.blockers])
        doubt = "" if advice.fewest else " Fewer may do; that was not found out in time."
        say(f"Take back {names}, and it can be finished.{doubt}")
        _print_board(board, advice.blockers)
    elif advice.fewest:
        say("Taking pieces back does not help.")
    elif advice.fewest is False:
        say("No pieces to take back were found in time.")


def _print_board(board: Solution, stressed: tuple[Placement, ...]) -> None:
    console().print(solution_text(board, console().width, stressed))
