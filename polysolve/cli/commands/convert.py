"""polysolve convert"""

from typing import Annotated

from typer import Argument

from polysolve.api import save
from polysolve.base.values import printable
from polysolve.cli import options
from polysolve.cli.output import console, print_json
from polysolve.formats.burrtools.converting import convert_burrtools, is_burrtools
from polysolve.formats.files import format_of
from polysolve.inputs import Amendment, open_puzzle, open_subject
from polysolve.results.documents import RESULT_VERSION


def run(
    source: Annotated[
        str, Argument(metavar="IN", help="A file, a built-in puzzle or shape, or a box.")
    ],
    output: Annotated[
        str, Argument(metavar="OUT", help="A .toml, .json, .txt, .dlx, .xmpuzzle or .xml file.")
    ],
    pieces: options.Pieces = None,
    problem: options.ProblemNumber = None,
    open_cells: options.Open = None,
    moving: options.Moving = None,
    at: options.At = None,
    json: options.Json = False,
) -> None:
    """Write a puzzle in another format. What that format cannot hold is an error."""
    amendment = Amendment(open_cells, moving, at)
    if not is_burrtools(source):
        save(open_subject(source, pieces, problem, amendment), output)
    elif pieces is None and not amendment:
        convert_burrtools(source, output, problem)
    else:
        convert_burrtools(source, output, problem, open_puzzle(source, pieces, problem, amendment))
    if json and (kind := format_of(output)):
        print_json({"version": RESULT_VERSION, "output": output, "format": kind.ending[1:]})
    else:
        console().print(f"wrote {printable(output)}")
