"""polysolve make"""

import atexit
import gc
from pathlib import Path
from typing import Any

import click

from polysolve.api import make
from polysolve.cli import options
from polysolve.cli.output import print_json, say
from polysolve.cli.progress import progress_bar
from polysolve.making.measures import BEVEL, CLEARANCE, CUBE_SIZE, JOINT_GAP, KERF, WALL
from polysolve.results.saved import RESULT_VERSION


@click.command()
@click.argument("puzzle", required=False)
@click.option(
    "--output",
    "-o",
    type=Path,
    required=True,
    metavar="FILE",
    help="To print (.3mf, .stl), to cut (.svg, .dxf), or for puzzlecad (.scad).",
)
@click.option("--cube-size", default=CUBE_SIZE, metavar="MM", help="The side of a cell.")
@click.option("--clearance", default=CLEARANCE, metavar="MM", help="The gap between two pieces.")
@click.option("--bevel", default=BEVEL, metavar="MM", help="How far a printed edge is cut back.")
@click.option(
    "--plate",
    metavar="WxD",
    show_default="180x180; to cut, 300x200",
    help="The size of a plate or sheet, in mm.",
)
@click.option(
    "--joints/--no-joints", default=True, help="Split what would need support, or keep it whole."
)
@click.option("--joint-gap", default=JOINT_GAP, metavar="MM", help="The gap round a joint's peg.")
@click.option(
    "--box/--no-box",
    default=None,
    show_default="if it is flat or has openings",
    help="Make a box or tray too.",
)
@click.option(
    "--wall",
    type=float,
    metavar="MM",
    show_default=f"{WALL:g}; to cut, a cube",
    help="The thickness of a wall, or the width of a frame.",
)
@click.option("--kerf", default=KERF, metavar="MM", help="The width that a laser burns away.")
@click.option("--title", metavar="TEXT", show_default="its name", help="The title on the box.")
@click.option("--font", type=Path, metavar="FILE", help="A .ttf or .otf for labels and the title.")
@click.option("--test-fit", is_flag=True, help="Make a few small parts to test the sizes with.")
@options.json
@options.flags_of(make)
def run(puzzle: str | None, output: Path, json: bool, **keywords: Any) -> None:
    """Make the files to print a puzzle or to cut it, one for each plate.

    PUZZLE is a file, a built-in puzzle, shape or piece set, or a box like 3x4x5.
    """
    atexit.register(gc.collect)  # Manifold would complain of solids that are left uncollected
    with progress_bar() as bar:
        written = make(puzzle, output, progress=bar, **keywords)
    if json:
        print_json({"version": RESULT_VERSION, "files": list(map(str, written))})
        return
    for path in written:
        say(f"wrote {path}")
