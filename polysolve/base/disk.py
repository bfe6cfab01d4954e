"""Bytes and text from the disk, with errors that name the cause."""

import gzip
import json
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from polysolve.base.deadline import clock
from polysolve.base.errors import InputError, likeliest
from polysolve.base.limits import MAX_FILE_BYTES
from polysolve.base.uses import PathLike, note_input

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

GZIP_MARK = b"\x1f\x8b"
_CHUNK = 1 << 20


@contextmanager
def opened(path: PathLike) -> Iterator[BufferedIOBase]:
    """Open a file to read it, and turn whatever goes wrong into an InputError."""
    try:
        with Path(path).open("rb") as file:
            note_input(file.fileno())
            yield file
    except FileNotFoundError:
        raise InputError(f"no such file{_likely_file(Path(path))}") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def read_bytes(path: PathLike, limit: int | None) -> bytes:
    """Read a file, gzipped or plain. Refuse more than `limit` bytes, packed or unpacked."""
    with opened(path) as file:
        _check_size(os.fstat(file.fileno()).st_size, limit, "the file")
        data = _read_all(file, limit, "the file")
    return _unpack(data, limit) if data.startswith(GZIP_MARK) else data


def decoded(data: bytes) -> str:
    """Turn bytes into text: as UTF-8, UTF-16 or UTF-32, or else as Windows-1252."""
    guesses = [json.detect_encoding(data), "cp1252"]
    return _decoder()(data, user_encodings=guesses).unicode_markup or ""


@cache  # pausing the clock for each line of a batch would take time from other threads' deadlines
def _decoder() -> type["UnicodeDammit"]:
    with clock.paused():
        from bs4 import UnicodeDammit
    return UnicodeDammit


def read_text(path: PathLike, limit: int | None = MAX_FILE_BYTES) -> str:
    """Read a file as text, with "\\n" ending its lines."""
    text = decoded(read_bytes(path, limit))
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"line {line} holds a NUL byte, so the file is damaged or is not text")
    return re.sub(r"\r?\r?\n|\r", "\n", text) if "\r" in text else text


def read_contents(path: PathLike, limit: int) -> str:
    """Read a file that has to say something, and leave out any code fence round it."""
    if not (text := read_text(path, limit)).strip():
        raise InputError("the file is empty")
    # Text copied from a chat or a README comes in one. Its lines keep their numbers.
    fenced = re.fullmatch(r"(\s*)```\w* *(\n.*\n)```\s*", text, re.DOTALL)
    return fenced[1] + fenced[2] if fenced else text


def _read_all(file: BufferedIOBase, limit: int | None, what: str) -> bytes:
    data = BytesIO()
    while chunk := file.read(_CHUNK):
        data.write(chunk)
        _check_size(data.tell(), limit, what)
    return data.getvalue()


def _check_size(size: int, limit: int | None, what: str) -> None:
    if limit is not None and size > limit:
        raise InputError(f"{what} is past the limit of {limit / 2**20:,g} MiB")


def _unpack(data: bytes, limit: int | None) -> bytes:
    try:
        with gzip.GzipFile(fileobj=BytesIO(data)) as file:
            return _read_all(file, limit, "the unpacked file")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip data is damaged or cut short: {error}") from None


def _likely_file(missing: Path) -> str:
    try:
        names = [each.name for each in missing.parent.iterdir()]
    except OSError:
        return ""
    meant = likeliest(missing.name, names, likeness=0.65)
    return f"; did you mean {meant!r}?" if meant else ""
