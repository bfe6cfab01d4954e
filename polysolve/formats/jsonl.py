"""JSON Lines of puzzles or results, read one line at a time so that a file may be any length."""

import gzip
import json
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from io import BufferedReader, TextIOWrapper
from itertools import count
from typing import Any

from polysolve.base.disk import GZIP_MARK, decoded, opened
from polysolve.base.errors import InputError
from polysolve.base.limits import MAX_FILE_BYTES
from polysolve.base.parsing import parse_json
from polysolve.geometry.drawing.marks import box_name, is_name
from polysolve.migrate.puzzles import upgraded_puzzle
from polysolve.model.documents import read_puzzle
from polysolve.model.lookup import as_puzzle
from polysolve.model.puzzle import Puzzle

STANDARD_INPUT = "-"
_NAME = re.compile(r"\.(jsonl|ndjson)(\.gz|\.txt)?$", re.IGNORECASE)
_ASIDE = re.compile(r"$|```|//|#\s|[\[\]]$")  # a comment, a code fence, a bracket round the lines
_PADDING = " \t\n\xa0\ufeff\x1a\x1e"


def is_json_lines(name: str) -> bool:
    return name == STANDARD_INPUT or bool(_NAME.search(name))


def numbered_lines(name: str, limit: int = MAX_FILE_BYTES) -> Iterator[tuple[int, str]]:
    """Yield the lines that say something, from a file gzipped or plain, in any usual encoding."""
    empty = True
    with ExitStack() as stack:
        file = sys.stdin.buffer if name == STANDARD_INPUT else stack.enter_context(opened(name))
        try:
            for number, line in _lines(file, limit):
                if empty and line == "{":
                    raise InputError(f"line {number}: put each puzzle on one line, with no breaks")
                if not _ASIDE.match(line):
                    empty = False
                    yield number, line
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"the gzip data is damaged or cut short: {error}") from None
        except UnicodeDecodeError as error:
            raise InputError(f"the file is cut short or is not {error.encoding} text") from None
    if empty:
        raise InputError("the file is empty")


def parse_line(line: str) -> Any:
    try:
        return parse_json(line.removesuffix(","))
    except InputError as error:
        raise InputError(str(error).replace("(at line 1, column", "(at column")) from None


def read_line(line: str, name: str) -> Puzzle:
    """Read a puzzle's document, a result that holds one, or a bare target.

    >>> read_line('{"target": "3x4x5"}', "boxes:1"), read_line('"##/##"', "boxes:2").name
    (<Puzzle '3x4x5': 14 kinds of piece, 60 cells>, 'boxes:2')
    """
    value = parse_line(unicodedata.normalize("NFC", line))
    if isinstance(value, str) and is_name(value):
        return as_puzzle(value)
    if not isinstance(value, Mapping):
        value = {"target": value}
    elif "puzzle" in value:
        value = value["puzzle"]
    target = value.get("target") if isinstance(value, Mapping) else None
    names_itself = isinstance(target, str) and (is_name(target) or box_name(target))
    return read_puzzle(upgraded_puzzle(value), None if names_itself else name)


def _lines(file: Any, limit: int) -> Iterator[tuple[int, str]]:
    file = file if hasattr(file, "peek") else BufferedReader(file)
    if file.peek(2).startswith(GZIP_MARK):
        file = gzip.GzipFile(fileobj=file)
    # Lines are found in the encoding that the file begins in, and then each is decoded alone.
    text = TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), "surrogateescape")
    try:
        for number in count(1):
            line = text.readline(limit + 1)
            if not line:
                return
            if len(line) > limit:
                raise InputError(f"line {number} is past the limit of {limit >> 20:,} MiB")
            line = decoded(line.encode(errors="surrogateescape"))
            yield number, line.strip(_PADDING)
    finally:
        text.detach()  # or standard input would be closed with it
