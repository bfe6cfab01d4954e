"""What one command does with which files, so that it never writes over one that it reads.

Readers call `note_input`, and writers `reserve`. Whichever comes second refuses. A file is known
by its device and inode, so a link or another spelling of its name is the same file.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from polysolve.base.errors import InputError

PathLike = str | os.PathLike[str]
Identity = tuple[int, int]


class _Uses:
    def __init__(self) -> None:
        self.inputs: set[Identity] = set()
        self.outputs: dict[PathLike, str] = {}  # each with what it is for


_current = ContextVar[_Uses | None]("uses", default=None)


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """Keep track of the files that a block uses. A block inside another is part of it."""
    token = _current.set(_uses())
    try:
        yield
    finally:
        _current.reset(token)


def note_input(file: PathLike | int) -> None:
    """Record that a file is read, by its name or its descriptor. Refuse one that is reserved."""
    uses, identity = _uses(), _identity(file)
    if identity is None:
        return
    uses.inputs.add(identity)
    for output in uses.outputs:
        if _identity(output) == identity:
            raise _would_be_lost(output)


def reserve(path: PathLike, purpose: str = "output") -> None:
    """Record that a file will be written. Refuse one that is read, or has another purpose."""
    uses = _uses()
    if _identity(path) in uses.inputs:
        raise _would_be_lost(path)
    for output, its_purpose in uses.outputs.items():
        if its_purpose != purpose and _are_one(output, path):
            raise InputError(f"{path}: this file has another use in the command; name another")
    uses.outputs[path] = purpose


def is_reserved(path: PathLike) -> bool:
    return any(_are_one(output, path) for output in _uses().outputs)


def _uses() -> _Uses:
    return _current.get() or _Uses()


def _identity(file: PathLike | int) -> Identity | None:
    """Return None where there is nothing to lose: for a missing file, a pipe or a device."""
    try:
        facts = os.stat(file)  # noqa: PTH116 (Path takes no descriptor)
    except (OSError, ValueError):
        return None
    return (facts.st_dev, facts.st_ino) if stat.S_ISREG(facts.st_mode) else None


def _are_one(one: PathLike, other: PathLike) -> bool:
    if identity := _identity(one):
        return identity == _identity(other)
    return os.path.realpath(one) == os.path.realpath(other)


def _would_be_lost(output: PathLike) -> InputError:
    return InputError(
        f"{output}: this is an input, and would be lost if it had another use; choose another name"
    )
