"""TOML and JSON text to and from documents."""

import json
import tomllib
from typing import Any

import tomli_w

from polysolve.errors import InputError
from polysolve.puzzle.documents import Document


def parse_toml(text: str) -> Any:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}") from None


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error}") from None


def toml_text(document: Document) -> str:
    return tomli_w.dumps(document)


def json_text(document: Document) -> str:
    return json.dumps(document) + "\n"
