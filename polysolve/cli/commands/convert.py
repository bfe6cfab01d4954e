"""polysolve convert"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from polysolve.cli import options
from polysolve.cli.inputs import is_burrtools, open_problem
from polysolve.cli.output import console, print_json
from polysolve.errors import InputError, located
from polysolve.formats.files import convert_burrtools, ending_of, save
from polysolve.formats.results import RESULT_VERSION
from polysolve.render.terminal import printable


def run(
    source: Annotated[
        str, Argument(metavar="IN", help="A file, a built-in puzzle or shape, or a box.")
    ],
    output: Annotated[
        str, Argument(metavar="OUT", help="A .toml, .json, .txt, .dlx, .xmpuzzle or .xml file.")
    ],
    pieces: options.Pieces = None,
    problem: options.Problem = None,
    json: options.Json = False,
) -> None:
    """Write a puzzle in another format. What that format cannot hold is an error."""
    with located(output):
        ending = ending_of(output)
        if _is_same_file(source, output):
            raise InputError("this is the input, whose comments would be lost; choose another name")
    if is_burrtools(source) and pieces is None:
        convert_burrtools(source, output, problem)
    else:
        save(open_problem(source, pieces, problem), output)
    if json:
        print_json({"version": RESULT_VERSION, "output": output, "format": ending[1:]})
    else:
        console().print(f"wrote {printable(output)}")


def _is_same_file(one: str, other: str) -> bool:
    try:
        return Path(one).samefile(other)
    except OSError:
        return False
