"""polysolve shapes"""

import re
from json import dumps
from pathlib import Path

import click

from polysolve.api import boxes, random_shapes
from polysolve.base.errors import InputError
from polysolve.base.output import write_file
from polysolve.cli import options
from polysolve.cli.output import print_json
from polysolve.model.documents import PUZZLE_VERSION


@click.command()
@click.argument("volume", type=int, default=60)
@click.option("--random", type=int, metavar="N", help="Grow N random shapes in place of the boxes.")
@click.option("--flat/--solid", default=None, help="One layer, or several.", show_default="both")
@click.option("--ragged", is_flag=True, help="Grow on every face alike, not into hollows.")
@options.flag("seed")
@options.output("Save them: .jsonl.")
@click.option("--json", is_flag=True, help="Print one JSON document.")
def run(
    volume: int,
    random: int | None,
    flat: bool | None,
    ragged: bool,
    seed: int,
    output: Path | None,
    json: bool,
) -> None:
    """Print targets as JSON Lines for verify: every box of a volume, or random shapes.

    VOLUME is the number of cells in each shape, 60 by default.
    """
    if output and not re.search(r"(?i)\.(jsonl|ndjson)(\.gz|\.txt)?$", output.name):
        raise InputError(f"{output}: shapes are saved as JSON Lines; end the name with .jsonl")
    if random is None and ragged:
        raise InputError("--ragged goes with --random N")
    named = ((box, box) for box in boxes(volume, flat))
    if random is not None:
        grown = random_shapes(volume, random, flat=flat, ragged=ragged, seed=seed)
        named = ((shape.name, shape.drawing()) for shape in grown)
    shapes = ({"version": PUZZLE_VERSION, "name": name, "target": target} for name, target in named)
    if not (output or json):
        for shape in shapes:
            print_json(shape)
        return
    listed = list(shapes)
    if output:
        write_file(output, "".join(dumps(shape) + "\n" for shape in listed))
    if json:
        print_json({"version": PUZZLE_VERSION, "count": len(listed), "shapes": listed})
