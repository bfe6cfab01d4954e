"""polysolve solve"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from polysolve.api import run_solve, save
from polysolve.base.deadline import clock
from polysolve.base.errors import InputError
from polysolve.cli import options
from polysolve.cli.exits import EXIT_OF_STATUS, complain
from polysolve.cli.output import console, print_json, say
from polysolve.cli.reports import print_argument
from polysolve.cover.problem import ExactCover
from polysolve.formats.files import check_destination
from polysolve.formats.registry import Format
from polysolve.inputs import Amendment, open_subject
from polysolve.model.documents import Document
from polysolve.options import DEFAULT_MEMORY, read_settings
from polysolve.render.arguments import argument_of
from polysolve.render.look import BOTH, read_look
from polysolve.render.terminal import solution_text
from polysolve.render.words import level_words, why
from polysolve.results.answers import Solution, Verdict
from polysolve.results.build_order import build_order
from polysolve.results.documents import result_document, verdict_document
from polysolve.results.reasons import UNPRINTED


def run(
    puzzle: options.PuzzleArgument,
    pieces: options.Pieces = None,
    problem: options.ProblemNumber = None,
    open_cells: options.Open = None,
    moving: options.Moving = None,
    at: options.At = None,
    buildable: options.Buildable = None,
    hardest: Annotated[
        bool, typer.Option("--hardest", help="Take the buildable solution of the highest level.")
    ] = False,
    certify: options.Certify = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Save the result (.json), or .svg, .html, .stl, ...",
        ),
    ] = None,
    view: options.View = BOTH,
    title: options.Title = None,
    engine: options.Engine = "auto",
    threads: options.Threads = None,
    seed: options.Seed = 0,
    time_limit: options.TimeLimit = None,
    budget: options.Budget = None,
    memory: options.Memory = DEFAULT_MEMORY,
    json: options.Json = False,
) -> None:
    """Find one solution, or show that there is none."""
    settings = read_settings(
        engine,
        threads,
        seed,
        time_limit,
        budget,
        memory,
        certify=certify,
        buildable=buildable,
        hardest=hardest,
    )
    look = read_look(view, title)
    subject = open_subject(puzzle, pieces, problem, Amendment(open_cells, moving, at))
    if output and isinstance(subject, ExactCover):
        raise InputError(f"{output}: an exact cover's solution has no shapes to save; use --json")
    kind = check_destination(Solution, output) if output else None
    began = clock.now()
    verdict, answer = run_solve(subject, settings, hardest)
    fields = verdict_document(verdict) | {"seconds": round(clock.now() - began, 6)}
    if isinstance(answer, Solution):
        if not json:
            _present(answer)
        if not (json or verdict):
            _explain(verdict)
    elif answer is not None and isinstance(subject, ExactCover):
        fields |= _present_cover(subject, answer, quiet=json)
    elif not json:
        _explain(verdict)
    if json:
        print_json(result_document(subject, fields))
    if output and kind and (obstacle := _why_not_saved(verdict, kind)):
        complain(f"{output} was not written, as {obstacle}")
    elif output:
        save(verdict, output, **look._asdict())
    raise typer.Exit(EXIT_OF_STATUS[verdict.status])


def _why_not_saved(verdict: Verdict, kind: Format) -> str | None:
    if verdict.comes_apart is False and kind.ending == ".stl":
        return UNPRINTED
    is_drawn = Verdict in kind.holds and argument_of(verdict)
    if verdict.solution or is_drawn or kind.ending == ".json":
        return None
    return "there is no solution to save"


def _explain(verdict: Verdict) -> None:
    say(f"{verdict.status.capitalize()}: {why(verdict)}.")
    if verdict.certificate:
        say("--json prints the certificate, for polysolve check.")
    print_argument(argument_of(verdict))


def _present(solution: Solution) -> None:
    console().print(solution_text(solution, console().width))
    if disassembly := solution.disassembly:
        say(f"{level_words(disassembly)}.")
        _print_steps(disassembly.steps)
        say("To build it:")
        _print_steps(build_order(disassembly, solution.labels()))


def _print_steps(steps: Sequence[object]) -> None:
    for number, step in enumerate(steps, 1):
        say(f"{number:>{max(len(str(len(steps))), 2)}}. {step}")


def _present_cover(cover: ExactCover, chosen: tuple[int, ...], quiet: bool) -> Document:
    every_option = cover.options
    rows = [list(map(str, every_option[number])) for number in chosen]
    for row in () if quiet else rows:
        say(" ".join(row))
    return {
        "solution": [
            {"option": number, "items": row} for number, row in zip(chosen, rows, strict=True)
        ]
    }
