"""The flags that several commands share. A command has those of the function that it calls."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import click

from polysolve.options import DEFAULT_PLAY, OPTIONS
from polysolve.render.look import BOTH, VIEWS

Decorator = Callable[[Any], Any]


class Flag(NamedTuple):
    """How a keyword is typed. Its help and its default are the keyword's own."""

    kind: Any
    metavar: str | None = None
    name: str | None = None  # unless it is spelt as the keyword is
    shown_default: str | bool = True


_SWITCH = Flag(bool)
FLAGS = {
    "pieces": Flag(str, "SET"),
    "placed": Flag(str, "BOARD"),
    "problem": Flag(int, "N"),
    "open": Flag(int, "N"),
    "moving": Flag(str, "PIECE"),
    "at": Flag(str, "CELLS"),
    "raw": _SWITCH,
    "rotations_only": _SWITCH,
    "buildable": Flag(bool, name="--buildable/--no-buildable"),
    "turns": Flag(bool, name="--turns/--no-turns"),
    "play": Flag(float, "SHARE", shown_default=str(DEFAULT_PLAY)),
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


def flag(keyword: str, default: Any = None) -> Decorator:
    """Give a command the flag of one keyword."""
    kind, metavar, name, shown_default = FLAGS[keyword]
    return click.option(
        name or "--" + keyword.replace("_", "-"),
        keyword,
        type=kind,
        is_flag=kind is bool,
        default=OPTIONS[keyword].default if default is None else default,
        show_default=shown_default,
        metavar=metavar,
        help=OPTIONS[keyword].help,
    )


def flags_of(function: Callable[..., Any]) -> Decorator:
    """Give a command a flag for each option of a public function. It gets them as `**keywords`."""
    keywords = inspect.signature(function).parameters

    def decorate(command: Any) -> Any:
        for name in reversed(FLAGS):
            if name in keywords:
                command = flag(name, keywords[name].default)(command)
        return command

    return decorate


def output(help: str) -> Decorator:
    return click.option("--output", "-o", type=Path, metavar="FILE", help=help)


json = click.option("--json", is_flag=True, help="Print JSON.")
view = click.option(
    "--view", default=BOTH, metavar="NAME", help=f"What a saved picture shows: {', '.join(VIEWS)}."
)
title = click.option("--title", metavar="TEXT", help="The title of a saved picture.")
