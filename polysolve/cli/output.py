"""Where results go."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console

from polysolve.base.values import printable
from polysolve.model.documents import Document


@contextmanager
def standard_streams() -> Iterator[None]:
    """Escape what the terminal cannot show, and raise an OSError if output is lost."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except SystemExit as leaving:
        # Rich turns a closed pipe into status 1, which here means "no".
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


def console(stderr: bool = False) -> Console:
    """Return a console that takes strings as plain text, since they may be a user's."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(words: str) -> None:
    """Print one line, which may hold a user's text."""
    print(printable(words))


def print_json(document: Document) -> None:
    print(json.dumps(document))


def print_result(result: object, **extras: Any) -> None:
    """Print a puzzle or a result as JSON."""
    from polysolve.results.schema import to_json

    print(to_json(result, **extras))
