"""polysolve cut"""

from pathlib import Path
from typing import Any

import click

from polysolve.api import check_destination, cut, save
from polysolve.base.errors import LimitReached
from polysolve.base.output import numbered_paths
from polysolve.base.values import whole
from polysolve.base.words import counted
from polysolve.cli import options
from polysolve.cli.designs import sizes_in
from polysolve.cli.exits import Exit, complain
from polysolve.cli.output import console, print_result, say
from polysolve.cli.progress import Latest, progress_bar
from polysolve.model.puzzle import is_flat
from polysolve.render.terminal import pieces_text, solution_text
from polysolve.render.words import box_lines, level_words
from polysolve.results.cuts import GOALS, UNIQUE, Cut, Cuts


@click.command()
@click.argument("target")
@click.option("--count", type=int, metavar="K", help="How many pieces.")
@click.option("--holes", type=int, metavar="N", help="How many hidden cells stay empty.")
@click.option(
    "--sizes",
    metavar="LIST",
    help="Sizes allowed, as 8-20; or of every piece, as 4,4,5,5.",
    show_default="from half the mean",
)
@click.option(
    "--goal",
    default=UNIQUE,
    metavar="|".join(GOALS),
    help="A solution that is hard to find, many moves, a need to turn, or a box for a puzzle.",
)
@click.option("--keep", metavar="NAMES", help="Leave these of the puzzle's pieces as they are.")
@click.option("--rounds", type=int, metavar="N", help="Search for so many rounds.")
@click.option("--best", default=1, metavar="N", help="Keep the N best, as FILE, FILE-2 and so on.")
@click.option(
    "--output",
    "-o",
    "outputs",
    type=Path,
    multiple=True,
    metavar="FILE",
    help="Save the puzzle (.toml, .xmpuzzle), its moves (.html), ... May be repeated.",
)
@options.json
@options.flags_of(cut)
def run(
    target: str,
    sizes: str | None,
    best: int,
    outputs: tuple[Path, ...],
    json: bool,
    **keywords: Any,
) -> Exit:
    """Cut a shape into the pieces of a puzzle with one solution. Ctrl-C keeps the best so far.

    TARGET is a box like 4x4x4, a built-in shape or a file. Without --count, it is a puzzle to
    improve.
    """
    paths = [numbered_paths(output, whole("--best", best, 1)) for output in outputs]
    for path in (path for numbered in paths for path in numbered):
        check_destination(Cut, path)
    listed = None if sizes is None else sizes_in(sizes)
    with progress_bar() as bar:
        latest = Latest(bar)
        try:
            designs = cut(target, sizes=listed, best=best, progress=latest, **keywords)
            status = Exit.YES
        except KeyboardInterrupt:
            designs, status = latest.so_far or Cuts(), Exit.INTERRUPTED
        except LimitReached as limit:
            complain(limit)
            designs, status = Cuts() if latest.so_far is None else latest.so_far, Exit.UNKNOWN
    saved = []
    try:
        # First, in case nobody reads to the end of the output.
        for numbered in paths:
            for path, design in zip(numbered, designs, strict=False):
                save(design, path)
                saved.append(path)
    finally:
        if json:
            print_result(designs, files=saved)
        else:
            _print(designs, saved)
    return status


def _print(designs: Cuts, saved: list[Path]) -> None:
    screen = console()
    for design in designs:
        screen.print(pieces_text(design.puzzle.pieces, screen.width))
        screen.print()
        screen.print(solution_text(design.solution, screen.width))
        tries = (
            f"; a complete search makes {counted(design.tries, 'try', 'tries')}"
            if design.tries
            else ""
        )
        boxed = " that goes in the box" if design.puzzle.walls else ""
        say(f"{design.puzzle.name}: one assembly{boxed}{tries}.")
        for line in box_lines(design.puzzle):
            say(line)
        if not is_flat(design.puzzle):
            say(f"{level_words(design.disassembly)}.")
        if design.shortcut:
            say(f"A turn shortens that. {level_words(design.shortcut)}.")
    for path in saved:
        say(f"wrote {path}")
