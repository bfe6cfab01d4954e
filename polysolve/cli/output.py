"""Where results and complaints go, and the exit statuses."""

import json
import sys
from enum import IntEnum

from rich.console import Console

from polysolve.puzzle.documents import Document
from polysolve.render.terminal import printable


class Exit(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNKNOWN = 3
    FAULT = 4
    INTERRUPTED = 130


EXIT_OF_STATUS = {"solvable": Exit.YES, "unsolvable": Exit.NO, "unknown": Exit.UNKNOWN}


def console(stderr: bool = False) -> Console:
    """Return a console that takes strings as plain text, since they may be a user's."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(words: str) -> None:
    """Print one line, which may hold a user's text."""
    print(printable(words))


def print_json(document: Document) -> None:
    print(json.dumps(document))


def complain(problem: object) -> None:
    print(f"polysolve: {printable(str(problem))}", file=sys.stderr)
