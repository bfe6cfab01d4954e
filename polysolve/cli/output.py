"""Where results and complaints go, and the exit statuses."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from pathlib import Path

from rich.console import Console

from polysolve.errors import InputError
from polysolve.puzzle.documents import Document
from polysolve.render.terminal import printable


class Exit(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNKNOWN = 3
    FAULT = 4
    INTERRUPTED = 130
    BROKEN_PIPE = 141


EXIT_OF_STATUS = {"solvable": Exit.YES, "unsolvable": Exit.NO, "unknown": Exit.UNKNOWN}


@contextmanager
def standard_streams() -> Iterator[None]:
    """Escape what the terminal cannot show, and raise an OSError if output is lost."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except SystemExit as leaving:
        # Typer and Rich both turn a closed pipe into status 1, which here means "no".
        if isinstance(leaving.__context__, BrokenPipeError):
            raise BrokenPipeError from None
        raise
    finally:
        _flush()


def _flush() -> None:
    try:
        print(end="", flush=True)
    except OSError:  # Python would try again as it exits, and complain
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


@contextmanager
def long_numbers() -> Iterator[None]:
    """Lift Python's limit of 4,300 digits, which guards the readers but must not stop a count."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)


def check_not_input(output: Path, *inputs: str | None) -> None:
    """Refuse to write over a file that the command reads."""
    for name in filter(None, inputs):
        with suppress(OSError):
            if output.samefile(name):
                raise InputError(f"{output}: this is an input, and would be lost; use another name")


def console(stderr: bool = False) -> Console:
    """Return a console that takes strings as plain text, since they may be a user's."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(words: str) -> None:
    """Print one line, which may hold a user's text."""
    print(printable(words))


def print_json(document: Document) -> None:
    with long_numbers():
        print(json.dumps(document))


def complain(problem: object) -> None:
    print(f"polysolve: {printable(str(problem))}", file=sys.stderr)
