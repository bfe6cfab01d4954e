"""The exit statuses, and how every way of ending becomes one. Only an answer exits as "no".

This module imports no library, so that a broken one is reported like any other fault.
"""

import os
import re
import sys
import traceback
from contextlib import suppress
from enum import IntEnum

from polysolve.base.errors import InputError, LimitReached, WrongAnswer
from polysolve.base.values import printable


class Exit(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNKNOWN = 3
    FAULT = 4
    INTERRUPTED = 130
    BROKEN_PIPE = 141


EXIT_OF_STATUS = {"solvable": Exit.YES, "unsolvable": Exit.NO, "unknown": Exit.UNKNOWN}


def main(arguments: list[str] | None = None) -> None:
    # NumPy would start threads that we never use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from polysolve.cli.app import run

        status = run(sys.argv[1:] if arguments is None else arguments)
    except BaseException as ending:
        status = _status_of(ending)
    sys.exit(status)


def with_flags(message: str) -> str:
    """The library's messages name keywords, and here they are flags.

    >>> with_flags("fix one position with `at=`")
    'fix one position with --at'
    """

    def flag(keyword: re.Match[str]) -> str:
        name = "scheduler" if keyword[1] == "client" else keyword[1].replace("_", "-")
        return f"--no-{name}" if keyword[2] else f"--{name}"

    return re.sub(r"`([a-z_]+)=(False)?`", flag, message)


def complain(problem: object) -> None:
    with suppress(OSError, ValueError):  # standard error may be full or closed
        print(f"polysolve: {printable(with_flags(str(problem)))}", file=sys.stderr)


def _status_of(ending: BaseException) -> int:
    match ending:
        case SystemExit(code=int(code)) if code != Exit.NO:
            return code  # a bare 1 is how libraries end on a failure
        case KeyboardInterrupt():
            return Exit.INTERRUPTED
        case BrokenPipeError():
            return Exit.BROKEN_PIPE
        case InputError() | OSError():
            complain(ending)
            return Exit.BAD_INPUT
        case LimitReached() | MemoryError():
            complain("there is not enough memory" if isinstance(ending, MemoryError) else ending)
            return Exit.UNKNOWN
        case WrongAnswer():
            complain(f"internal fault, please report it: {ending}")
            return Exit.FAULT
    with suppress(OSError, ValueError):
        traceback.print_exception(ending)
    complain("internal fault, please report it")
    return Exit.FAULT
