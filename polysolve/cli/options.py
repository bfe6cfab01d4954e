"""The flags that several commands share. A command has those of the function that it calls."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from typer import Argument, Option

from polysolve.options import OPTIONS, Function
from polysolve.render.look import VIEWS


class Flag(NamedTuple):
    """How a keyword is typed. Its help and its default are the keyword's own."""

    kind: Any
    metavar: str | None = None
    name: str | None = None  # unless it is spelt as the keyword is
    shown_default: str | bool = True


_SWITCH = Flag(bool)
FLAGS = {
    "pieces": Flag(str, "SET"),
    "problem": Flag(int, "N"),
    "open": Flag(int, "N"),
    "moving": Flag(str, "PIECE"),
    "at": Flag(str, "CELLS"),
    "raw": _SWITCH,
    "rotations_only": _SWITCH,
    "buildable": Flag(bool, name="--buildable/--no-buildable"),
    "hardest": _SWITCH,
    "confirm": _SWITCH,
    "certify": _SWITCH,
    "limit": Flag(int, "N"),
    "engine": Flag(str, "NAME"),
    "threads": Flag(int, "N", shown_default="all cores"),
    "seed": Flag(int, "N"),
    "time_limit": Flag(float, "SECONDS"),
    "budget": Flag(int, "STEPS"),
    "memory": Flag(int, "MB"),
    "checkpoint": Flag(Path, "FILE"),
    "client": Flag(str, "ADDRESS", "--scheduler"),
    "processes": _SWITCH,
}


def _option(keyword: str) -> Any:
    _, metavar, name, shown_default = FLAGS[keyword]
    name = name or "--" + keyword.replace("_", "-")
    return Option(name, metavar=metavar, help=OPTIONS[keyword].help, show_default=shown_default)


def flags_of(function: Callable[..., Any]) -> Callable[[Function], Function]:
    """Give a command a flag for each option of a public function. It gets them as `**keywords`."""
    keywords = inspect.signature(function).parameters
    flags = [
        keywords[name].replace(annotation=Annotated[flag.kind | None, _option(name)])
        for name, flag in FLAGS.items()
        if name in keywords
    ]

    def decorate(command: Function) -> Function:
        *own, _ = inspect.signature(command).parameters.values()
        command.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
        return command

    return decorate


def output(help: str) -> Any:
    return Option("--output", "-o", metavar="FILE", help=help)


PuzzleArgument = Annotated[
    str,
    Argument(metavar="PUZZLE", help="A file, a built-in puzzle or shape, or a box like 3x4x5."),
]
Pieces = Annotated[str | None, _option("pieces")]
Seed = Annotated[int, _option("seed")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
View = Annotated[
    str, Option(metavar="NAME", help=f"What a saved picture shows: {', '.join(VIEWS)}.")
]
Title = Annotated[str | None, Option(metavar="TEXT", help="The title of a saved picture.")]
