"""The errors that polysolve raises on purpose."""

import reprlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

OUT_OF_TIME = "the time limit was reached"

_BRIEF = reprlib.Repr()
_BRIEF.maxlist = _BRIEF.maxtuple = _BRIEF.maxdict = 8
_BRIEF.maxlevel, _BRIEF.maxstring, _BRIEF.maxother = 4, 200, 200


class InputError(ValueError):
    """The input is wrong. The message names the cause and the place."""


class Unsuited(InputError):
    """The problem does not fit an engine. A solver that `bench` times may raise this too."""


class LimitReached(Exception):
    """A search stopped at a limit, having shown that at least `found` solutions exist."""

    def __init__(self, message: str, found: int = 0) -> None:
        super().__init__(message)
        self.found = found


class OutOfTime(LimitReached):
    """The time limit came, or the caller cancelled."""

    def __init__(self, message: str = OUT_OF_TIME, found: int = 0) -> None:
        super().__init__(message, found)


class TooHard(LimitReached):
    """A search is past a limit other than time, such as its memory."""


class WrongAnswer(Exception):
    """A solution or a proof failed its check, or two engines disagree."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` in front of the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """Return the error for a name that is none of `known`, with the likeliest cure.

    >>> print(unknown("key", "traget", ["name", "target"]))
    unknown key 'traget'; did you mean 'target'?
    """
    listed = list(dict.fromkeys(known))
    if meant := likeliest(str(name), listed):
        cure = f"did you mean {quoted(meant)}?"
    else:
        cure = "choose from " + ", ".join(listed[:12]) + (", ..." if listed[12:] else "")
    return InputError(f"unknown {kind} {quoted(name)}; {cure}")


def likeliest(name: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """Return the known name that was probably meant, whatever its case."""
    from difflib import get_close_matches

    names = {each.casefold(): each for each in known}
    close = get_close_matches(name[:100].casefold(), names, n=1, cutoff=likeness)
    return names[close[0]] if close else None


def quoted(value: object) -> str:
    """Quote a user's value for a message: escaped, and cut short if long."""
    text = _BRIEF.repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
