"""polysolve design"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from polysolve.api import check_destination, design_sets, open_puzzle, save
from polysolve.base.errors import InputError, LimitReached, located
from polysolve.base.output import numbered_paths
from polysolve.base.values import whole
from polysolve.base.words import counted
from polysolve.cli import options
from polysolve.cli.designs import sizes_in
from polysolve.cli.exits import Exit
from polysolve.cli.output import print_result, say
from polysolve.cli.progress import Latest, progress_bar
from polysolve.model.parts import Piece
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import without_promise
from polysolve.results.designs import DEFAULT_SETS, Designs, makes_promise

BURRTOOLS = (".xmpuzzle", ".xml")
ENDINGS = (".toml", ".json", *BURRTOOLS)
MOST_LISTED = 5


@click.command()
@click.argument("shapes", nargs=-1, metavar="SHAPE...", required=True)
@options.output("Save the hardest: .toml, .json, .xmpuzzle.")
@click.option(
    "--sizes",
    default="1-6",
    metavar="LIST",
    help="Sizes allowed, as 3-5; or of every piece, as 1,3,4,4.",
)
@click.option("--count", type=int, metavar="N", help="How many pieces.", show_default="any")
@click.option("--flat", is_flag=True, help="Only pieces of one layer.")
@click.option("--all-different/--repeats", default=True, help="Whether a piece may come twice.")
@click.option(
    "--single-cube/--no-single-cube",
    default=None,
    help="Whether a set has one.",
    show_default="if it adds up",
)
@click.option(
    "--keep", metavar="SET", help="Keep these: a set, or names of the shape's own pieces."
)
@click.option(
    "--sets", default=DEFAULT_SETS, metavar="N", help="Stop once N sets keep the promise."
)
@click.option(
    "--best", default=1, metavar="N", help="Save the N hardest, as FILE, FILE-2 and so on."
)
@options.json
@options.flags_of(design_sets)
def run(
    shapes: tuple[str, ...],
    output: Path | None,
    sizes: str,
    count: int | None,
    flat: bool,
    all_different: bool,
    single_cube: bool | None,
    keep: str | None,
    sets: int,
    best: int,
    json: bool,
    **keywords: Any,
) -> Exit:
    """Find sets of pieces that keep the promise on every shape, and rank them by difficulty.

    The shapes have one volume, and are given as to verify.
    """
    sets = max(whole("the number of sets", sets, 1), whole("--best", best, 1))
    paths = _paths(output, best) if output else []
    if output and output.suffix.lower() in BURRTOOLS:
        _refuse_a_promise(shapes[0], keywords["open"], output)
    with progress_bar() as bar, suppress(LimitReached):
        latest = Latest(bar)
        design_sets(
            shapes,
            sizes=sizes_in(sizes),
            count=count,
            flat=flat,
            all_different=all_different,
            single_cube=single_cube,
            keep=keep,
            sets=sets,
            progress=latest,
            **keywords,
        )
    designs: Designs = latest.so_far
    saved = []
    try:
        # First, in case nobody reads to the end of the output.
        for path, design in zip(paths, designs, strict=False):
            save(design.puzzles[0], path)
            saved.append(path)
    finally:
        if json:
            print_result(designs, files=saved)
        else:
            _print(designs, max(best, MOST_LISTED), saved)
    if designs:
        return Exit.YES
    return Exit.NO if designs.complete else Exit.UNKNOWN


def _refuse_a_promise(shape: str, open_cells: int | None, output: Path) -> None:
    """Refuse now, and not after the search, positions that a BurrTools file cannot hold."""
    try:
        puzzle = open_puzzle(shape, open=open_cells)
    except InputError:  # it may be a folder, and otherwise the search will say what is wrong
        return
    with located(output):
        without_promise(puzzle)


def _paths(output: Path, best: int) -> list[Path]:
    if output.suffix.lower() not in ENDINGS:
        raise InputError(f"{output}: a set is saved as one of {', '.join(ENDINGS)}")
    paths = numbered_paths(output, best)
    for path in paths:
        check_destination(Puzzle, path)
    return paths


def _print(designs: Designs, most: int, saved: list[Path]) -> None:
    ending = "; there are no others" if designs.complete else ""
    if designs.undecided:
        ending = f", and {designs.undecided:,} were left undecided"
    say(f"{designs.summary}{ending}.")
    for rank, design in enumerate(designs[:most], 1):
        pieces = counted(sum(piece.least for piece in design.pieces), "piece")
        each = "a position" if makes_promise(design.puzzles[0]) else "a shape"
        about = float(f"{design.solutions_per_position:.2g}")
        say(f"{rank}. {pieces}, about {about:,.9g} solutions {each}")
        _print_pieces(design.pieces)
    if designs.cause:
        say(f"None can: {designs.cause}.")
    if designs.nearest:
        say(f"T{designs.nearest.summary[1:]}:")
        _print_pieces(designs.nearest.pieces)
    for path in saved:
        say(f"wrote {path}")


def _print_pieces(pieces: tuple[Piece, ...]) -> None:
    drawings = [piece.shape.drawing() for piece in pieces for _ in range(piece.least)]
    say("   " + "  ".join(drawings))
