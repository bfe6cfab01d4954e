"""polysolve solve"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from polysolve.api import check_destination, decide, save, solutions
from polysolve.base.deadline import clock
from polysolve.base.errors import InputError, LimitReached
from polysolve.base.words import counted
from polysolve.cli import options
from polysolve.cli.exits import EXIT_OF_STATUS, Exit, complain
from polysolve.cli.output import console, print_result, say
from polysolve.cli.progress import progress_bar
from polysolve.cli.reports import print_argument
from polysolve.model.puzzle import is_flat
from polysolve.render.arguments import argument_of
from polysolve.render.look import read_look
from polysolve.render.terminal import solution_text
from polysolve.render.words import box_lines, level_words, why
from polysolve.results.answers import Solution, Verdict
from polysolve.results.build_order import build_order
from polysolve.results.reasons import UNPRINTED

MOST_COMPLETIONS, COUNTING_SECONDS = 100, 0.25


@click.command()
@click.argument("puzzle")
@options.output("Save the result (.json), or .svg, .html, .stl, ...")
@options.view
@options.title
@options.json
@options.flags_of(decide)
def run(
    puzzle: str, output: Path | None, view: str, title: str | None, json: bool, **keywords: Any
) -> Exit:
    """Find one solution, or show that there is none.

    PUZZLE is a file, a built-in puzzle or shape, or a box like 3x4x5.
    """
    read_look(view, title)
    ending = check_destination(Solution, output) if output else None
    began = clock.now()
    with progress_bar() as bar:
        verdict = decide(puzzle, progress=bar, **keywords)
    if json:
        print_result(verdict, seconds=clock.now() - began)
    else:
        _print_verdict(verdict)
        _print_completions(verdict)
    if output and verdict.puzzle is None:
        raise InputError(f"{output}: an exact cover's solution has no shapes to save; use --json")
    if ending and (obstacle := _why_not_saved(verdict, ending)):
        complain(f"{output} was not written, as {obstacle}")
    elif output:
        save(verdict, output, view=view, title=title)
    return EXIT_OF_STATUS[verdict.status]


def _why_not_saved(verdict: Verdict, ending: str) -> str | None:
    if verdict.comes_apart is False and ending == ".stl":
        return UNPRINTED
    is_drawn = ending in (".svg", ".html") and argument_of(verdict)
    if verdict.solution or is_drawn or ending == ".json":
        return None
    return "there is no solution to save"


def _print_verdict(verdict: Verdict) -> None:
    for items in (verdict.options or {}).values():
        say(" ".join(map(str, items)))
    if verdict.solution:
        _print_solution(verdict.solution)
    if not verdict:
        say(f"{verdict.status.capitalize()}: {why(verdict)}.")
        if verdict.certificate:
            say("--json prints the certificate, for polysolve check.")
        print_argument(argument_of(verdict))


def _print_completions(verdict: Verdict) -> None:
    """Say how many ways a half-finished board has, if a moment is enough to tell."""
    board = verdict.puzzle
    if not (verdict.solution and board and 0 < len(board.placed) < len(verdict.solution)):
        return
    with suppress(LimitReached, InputError):  # the matrix may be past its limits
        listed = solutions(board, raw=True, limit=MOST_COMPLETIONS + 1, time_limit=COUNTING_SECONDS)
        found = len(list(listed))
        nouns = ("completion", "completions") if is_flat(board) else ("assembly", "assemblies")
        ways = "over " * (found > MOST_COMPLETIONS) + counted(min(found, MOST_COMPLETIONS), *nouns)
        say(f"With the {counted(len(board.placed), 'piece')} on it, the board has {ways}.")


def _print_solution(solution: Solution) -> None:
    console().print(solution_text(solution, console().width))
    for line in box_lines(solution.puzzle):
        say(line)
    if disassembly := solution.disassembly:
        say(f"{level_words(disassembly)}.")
        _print_steps(disassembly.steps)
        say("To build it:")
        _print_steps(build_order(disassembly, solution.labels()))


def _print_steps(steps: Sequence[object]) -> None:
    width = max(len(str(len(steps))), 2)
    for number, step in enumerate(steps, 1):
        say(f"{number:>{width}}. {step}")
