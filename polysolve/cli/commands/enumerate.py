"""polysolve enumerate"""

from typing import Annotated

import typer

from polysolve.api import polycubes
from polysolve.base.limits import MAX_ENUMERATED
from polysolve.cli import options
from polysolve.cli.output import print_json, say
from polysolve.geometry.transforms import moves_name

ALWAYS_LISTED = 200  # shapes


def run(
    size: Annotated[int, typer.Argument(metavar="N", help=f"Cubes, from 1 to {MAX_ENUMERATED}.")],
    flat: Annotated[bool, typer.Option("--flat", help="Only shapes of one layer.")] = False,
    moves: Annotated[
        str, typer.Option(metavar="rotate|mirror|one-sided|fixed", help="What makes two the same.")
    ] = "rotate",
    list_all: Annotated[
        bool,
        typer.Option("--list", help=f"List the shapes even if there are over {ALWAYS_LISTED}."),
    ] = False,
    json: options.Json = False,
) -> None:
    """Count and list the polycubes or polyominoes of a size."""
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
