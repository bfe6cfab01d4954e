"""Plurals and lists, for messages."""

from collections.abc import Sequence


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """
    >>> counted(1, "cell"), counted(1656, "cell")
    ('1 cell', '1,656 cells')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def in_words(labels: Sequence[str], joint: str = "and") -> str:
    *others, last = labels
    return f"{', '.join(others)} {joint} {last}" if others else last
