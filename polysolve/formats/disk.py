"""Bytes and text to and from the disk, with errors that name the cause."""

import codecs
import gzip
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from io import BufferedIOBase, BytesIO
from pathlib import Path
from uuid import uuid4

from polysolve.errors import InputError
from polysolve.limits import MAX_FILE_BYTES

PathLike = str | os.PathLike[str]

_GZIP = b"\x1f\x8b"
_CHUNK = 1 << 20
# How each wide encoding begins: with its byte-order mark, or with the zeros of an ASCII letter.
_WIDE_ENCODINGS = {
    rb"\xff\xfe\0\0|[^\0]\0\0\0": "utf-32-le",
    rb"\0\0\xfe\xff|\0\0\0[^\0]": "utf-32-be",
    rb"\xff\xfe|[^\0]\0": "utf-16-le",
    rb"\xfe\xff|\0[^\0]": "utf-16-be",
}


@contextmanager
def opened(path: PathLike) -> Iterator[BufferedIOBase]:
    """Open a file to read it, and turn whatever goes wrong into an InputError."""
    try:
        with Path(path).open("rb") as file:
            yield file
    except FileNotFoundError:
        raise InputError(f"no such file{_likely_file(Path(path))}") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def read_text(path: PathLike, limit: int | None = MAX_FILE_BYTES) -> str:
    """Read a file, gzipped or plain, in any usual encoding, with "\\n" ending its lines.

    Refuse one of more than `limit` bytes, packed or unpacked. None is no limit.
    """
    with opened(path) as file:
        _check_size(os.fstat(file.fileno()).st_size, limit, "the file")
        data = _read_all(file, limit, "the file")
    text = _decode(_unpack(data, limit) if data.startswith(_GZIP) else data)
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


def write_atomically(path: PathLike, content: str | bytes) -> None:
    """Write a file whole or not at all, leaving an earlier one as it was on any failure."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)  # a pipe or a device must not be replaced
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def check_writable(path: PathLike) -> None:
    folder, obstacle = Path(path).parent, None
    try:
        if not folder.is_dir():
            obstacle = f"there is no folder {folder}"
        elif Path(path).is_dir():
            obstacle = "it is a folder"
        elif not os.access(folder, os.W_OK):
            obstacle = f"the folder {folder} is read-only"
    except OSError as error:
        obstacle = error.strerror
    if obstacle:
        raise InputError(f"cannot be written: {obstacle}")


def _replace(destination: Path, data: bytes) -> None:
    draft = destination.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if destination.exists():
                shutil.copymode(destination, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(destination)
    finally:
        draft.unlink(missing_ok=True)


def _read_all(file: BufferedIOBase, limit: int | None, what: str) -> bytearray:
    data = bytearray()
    while chunk := file.read(_CHUNK):
        data += chunk
        _check_size(len(data), limit, what)
    return data


def _check_size(size: int, limit: int | None, what: str) -> None:
    if limit is not None and size > limit:
        raise InputError(f"{what} is past the limit of {limit / 2**20:,g} MiB")


def _unpack(data: bytearray, limit: int | None) -> bytearray:
    try:
        with gzip.GzipFile(fileobj=BytesIO(data)) as file:
            return _read_all(file, limit, "the unpacked file")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip data is damaged or cut short: {error}") from None


def _decode(data: bytearray) -> str:
    wide = (name for start, name in _WIDE_ENCODINGS.items() if re.match(start, data))
    encoding = next(wide, "utf-8")
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        if encoding != "utf-8" or data.startswith(codecs.BOM_UTF8):
            raise InputError(f"byte {error.start:,} is not {encoding.upper()} text") from None
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return data.decode("latin-1")


def _likely_file(missing: Path) -> str:
    try:
        names = {each.name.casefold(): each.name for each in missing.parent.iterdir()}
    except OSError:
        return ""
    close = get_close_matches(missing.name.casefold(), names, n=1, cutoff=0.65)
    return f"; did you mean {names[close[0]]!r}?" if close else ""
