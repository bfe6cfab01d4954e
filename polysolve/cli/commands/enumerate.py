"""polysolve enumerate"""

import click

from polysolve.api import polycubes
from polysolve.cli import options
from polysolve.cli.output import print_json, say
from polysolve.geometry.transforms import moves_name

ALWAYS_LISTED = 200  # shapes


@click.command()
@click.argument("size", metavar="N", type=int)
@click.option("--flat", is_flag=True, help="Only shapes of one layer.")
@click.option(
    "--moves",
    default="rotate",
    metavar="rotate|mirror|one-sided|fixed",
    help="What makes two the same.",
)
@click.option(
    "--list",
    "list_all",
    is_flag=True,
    help=f"List the shapes even if there are over {ALWAYS_LISTED}.",
)
@options.json
def run(size: int, flat: bool, moves: str, list_all: bool, json: bool) -> None:
    """Count and list the polycubes or polyominoes of a size.

    N is the number of cubes, from 1 to 10.
    """
    shapes, moves = polycubes(size, flat=flat, moves=moves), moves_name(moves)
    listed = list_all or len(shapes) <= ALWAYS_LISTED
    rows = (
        ({"shape": s.drawing(), "orientations": len(s.orientations(moves))} for s in shapes)
        if listed
        else ()
    )
    if json:
        listing = {"shapes": list(rows)} if listed else {}
        print_json({"count": len(shapes), "size": size, "flat": flat, "moves": moves, **listing})
        return
    one, many = ("polyomino", "polyominoes") if flat else ("polycube", "polycubes")
    say(f"{len(shapes):,} {one if len(shapes) == 1 else many} of size {size} (moves: {moves})")
    for row in rows:
        print(f"{row['orientations']:>3} ways  {row['shape']}")
