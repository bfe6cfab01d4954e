"""polysolve convert"""

from typing import Annotated, Any

from typer import Argument

from polysolve.api import check_destination, convert
from polysolve.cli import options
from polysolve.cli.output import print_json, say
from polysolve.model.puzzle import Puzzle
from polysolve.results.saved import RESULT_VERSION


@options.flags_of(convert)
def run(
    source: Annotated[
        str, Argument(metavar="IN", help="A file, a built-in puzzle or shape, or a box.")
    ],
    output: Annotated[
        str, Argument(metavar="OUT", help="A .toml, .json, .txt, .dlx, .xmpuzzle or .xml file.")
    ],
    json: options.Json = False,
    **keywords: Any,
) -> None:
    """Write a puzzle in another format. What that format cannot hold is an error."""
    convert(source, output, **keywords)
    if json:
        ending = check_destination(Puzzle, output)
        print_json({"version": RESULT_VERSION, "output": output, "format": ending[1:]})
    else:
        say(f"wrote {output}")
