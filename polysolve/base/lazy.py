"""Things that are imported only when they are needed, by names such as "render.svg:svg"."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from operator import attrgetter
from typing import Any

from polysolve.base.deadline import clock


@cache
def imported(name: str) -> Any:
    module, attribute = name.split(":")
    with clock.paused():
        return attrgetter(attribute)(import_module(f"polysolve.{module}"))


def on_demand(name: str) -> Callable[..., Any]:
    """Stand in for a function, whose module is imported at the first call."""
    return lambda *arguments, **keywords: imported(name)(*arguments, **keywords)
