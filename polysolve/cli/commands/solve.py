"""polysolve solve"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from polysolve.api import check_destination, decide, save
from polysolve.base.deadline import clock
from polysolve.base.errors import InputError
from polysolve.cli import options
from polysolve.cli.exits import EXIT_OF_STATUS, complain
from polysolve.cli.output import console, say
from polysolve.cli.progress import progress_bar
from polysolve.cli.reports import print_argument
from polysolve.render.arguments import argument_of
from polysolve.render.look import BOTH, read_look
from polysolve.render.terminal import solution_text
from polysolve.render.words import level_words, why
from polysolve.results.answers import Solution, Verdict
from polysolve.results.build_order import build_order
from polysolve.results.reasons import UNPRINTED
from polysolve.results.schema import to_json


@options.flags_of(decide)
def run(
    puzzle: options.PuzzleArgument,
    output: Annotated[
        Path | None, options.output("Save the result (.json), or .svg, .html, .stl, ...")
    ] = None,
    view: options.View = BOTH,
    title: options.Title = None,
    json: options.Json = False,
    **keywords: Any,
) -> None:
    """Find one solution, or show that there is none."""
    read_look(view, title)
    ending = check_destination(Solution, output) if output else None
    began = clock.now()
    with progress_bar() as bar:
        verdict = decide(puzzle, progress=bar, **keywords)
    if json:
        print(to_json(verdict, seconds=clock.now() - began))
    else:
        _print_verdict(verdict)
    if output and verdict.puzzle is None:
        raise InputError(f"{output}: an exact cover's solution has no shapes to save; use --json")
    if ending and (obstacle := _why_not_saved(verdict, ending)):
        complain(f"{output} was not written, as {obstacle}")
    elif output:
        save(verdict, output, view=view, title=title)
    raise typer.Exit(EXIT_OF_STATUS[verdict.status])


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


def _print_solution(solution: Solution) -> None:
    console().print(solution_text(solution, console().width))
    if disassembly := solution.disassembly:
        say(f"{level_words(disassembly)}.")
        _print_steps(disassembly.steps)
        say("To build it:")
        _print_steps(build_order(disassembly, solution.labels()))


def _print_steps(steps: Sequence[object]) -> None:
    width = max(len(str(len(steps))), 2)
    for number, step in enumerate(steps, 1):
        say(f"{number:>{width}}. {step}")
