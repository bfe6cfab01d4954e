"""The plain values that users give: numbers, lists and text."""

import re
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any, TypeGuard, TypeVar

from polysolve.base.errors import InputError, quoted, unknown

Word = TypeVar("Word", bound=str)


def is_integer(value: object) -> TypeGuard[int]:
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def is_whole(value: object) -> TypeGuard[int]:
    """Accept 3.0 beside 3, since spreadsheets and NumPy write whole numbers that way."""
    return is_integer(value) or (isinstance(value, float) and value.is_integer())


def unquoted(value: Any) -> Any:
    """Return the number that a text such as "3" spells, and any other value as it is."""
    is_number = isinstance(value, str) and re.fullmatch(r"\s*-?[0-9]{1,18}\s*", value)
    return int(value) if is_number else value


def is_list(value: object) -> TypeGuard[Iterable[Any]]:
    """Say whether a value holds items in the way of a list, unlike text or a table."""
    if type(value) in (list, tuple):
        return True
    is_scalar = isinstance(value, str | bytes | dict) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_scalar


def whole(name: str, value: object, least: int, most: int | None = None) -> int:
    """Return a setting that must be a whole number within bounds."""
    if not is_integer(value) or value < least or (most is not None and value > most):
        span = f"from {least}" + ("" if most is None else f" to {most:,}")
        raise InputError(f"{name} must be a whole number {span}, not {quoted(value)}")
    return int(value)


def one_of(kind: str, given: object, choices: Collection[Word]) -> Word:
    """Return the choice that a user means, in whatever case it was typed."""
    for choice in choices:
        if str(given).strip().casefold() == choice:
            return choice
    raise unknown(kind, given, choices)


def printable(text: str) -> str:
    """Escape whatever a terminal would obey instead of showing."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


@contextmanager
def long_numbers(digits: int = 0) -> Iterator[None]:
    """Allow numbers of that many digits in text, or of any for 0. Python stops at 4,300."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(digits)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)
