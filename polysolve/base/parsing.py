"""TOML and JSON text into plain values, with errors that quote the line and name the cure."""

import json
import re
import tomllib
from collections import Counter
from typing import Any, NoReturn

import numpy as np

from polysolve.base.errors import InputError, quoted
from polysolve.base.limits import MAX_NESTING

_TOO_DEEP = f"lists and tables are nested past the limit of {MAX_NESTING} levels"
_TOO_LONG = "a number has too many digits"
_HINTS = {
    r"[\u2018-\u201d]": 'use straight quotes (")',
    r"^[^\"'=]*=\s*(?:[#.?]|\w*[^\W\d])": "put a name, a box or a drawing in quotes",
    r"^\s*(?://|/\*)": "remove the comment",
    r"\xa0": "replace the no-break space with a plain one",
}
_PLAIN = bytes(set(range(256)) - set(b'[]{}"'))


def parse_toml(text: str) -> Any:
    # A no-break space round a key comes from a web page, and can mean nothing but a space.
    spaced = re.sub(r"(?m)^[\w .\xa0-]*=[ \xa0]*", lambda key: key[0].replace("\xa0", " "), text)
    try:
        document = tomllib.loads(spaced)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        number = int(line[1]) if line else text.count("\n") + 1
        raise InputError(f"not valid TOML: {error}{_evidence(text, number)}") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError:
        raise InputError(_TOO_LONG) from None
    _check_values(document, MAX_NESTING)
    return document


def parse_json(text: str) -> Any:
    if text.count("[") + text.count("{") > MAX_NESTING and _json_depth(text) > MAX_NESTING:
        raise InputError(_TOO_DEEP)
    try:
        return json.loads(
            text, object_pairs_hook=_table, parse_float=_number, parse_constant=_refuse_constant
        )
    except json.JSONDecodeError as error:
        place = f"(at line {error.lineno}, column {error.colno})"
        raise InputError(
            f"not valid JSON: {_json_cause(error)} {place}{_evidence(text, error.lineno)}"
        ) from None
    except InputError:
        raise
    except ValueError:
        raise InputError(_TOO_LONG) from None


def _evidence(text: str, number: int) -> str:
    """Quote the line at fault, if it is short enough to show, with the likely cure."""
    line = text.split("\n", number)[number - 1].strip(" \t")
    if not 0 < len(line) < 58:
        return ""
    cures = (f"; {cure}" for sign, cure in _HINTS.items() if re.search(sign, line))
    return f": {quoted(line)}{next(cures, '')}"


def _check_values(value: Any, levels: int) -> None:
    if isinstance(value, dict | list):
        if not levels:
            raise InputError(_TOO_DEEP)
        for each in value.values() if isinstance(value, dict) else value:
            _check_values(each, levels - 1)
    elif isinstance(value, int) and value.bit_length() > 63:
        raise InputError(_TOO_LONG)


def _json_depth(text: str) -> int:
    """Measure the nesting before parsing, with no loop in Python: a report can be huge."""
    unescaped = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    outside_strings = unescaped.translate(None, _PLAIN).replace(b'""', b"").split(b'"')[::2]
    steps = b"".join(outside_strings).translate(bytes.maketrans(b"[{]}", b"\1\1\xff\xff"))
    # Sixteen bits are enough: a sum can wrap round only after it has passed the limit.
    return int(np.cumsum(np.frombuffer(steps, np.int8), dtype=np.int16).max(initial=0))


def _json_cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 1]
    if not after:
        return "the text ends too early"
    return "a comma follows the last item" if before.endswith(",") and after in "]}" else error.msg


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {quoted(key)} appears twice in one table")
    return table


def _number(text: str) -> float:
    """Take 3.0 for 3, since other programs write whole numbers that way."""
    return int(text.removesuffix(".0")) if text.endswith(".0") else float(text)


def _refuse_constant(name: str) -> NoReturn:
    raise InputError(f"not valid JSON: {name} is not a number")
