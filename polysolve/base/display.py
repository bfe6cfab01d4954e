"""How results show in a notebook, and in a table."""

from collections.abc import Callable
from dataclasses import InitVar, field, fields, make_dataclass
from typing import Any, TypeVar

Kind = TypeVar("Kind", bound=type[Any])
Thing = TypeVar("Thing")


class Shown:
    """Jupyter's hooks. It prefers the HTML, and passes over a hook that returns None."""

    __slots__ = ()

    def _repr_svg_(self) -> str | None:
        from polysolve.notebook import picture

        return picture(self)

    def _repr_html_(self) -> str | None:
        from polysolve.notebook import markup

        return markup(self)


class Gallery(list[Thing], Shown):
    """A list that a notebook shows as the pictures of its first members."""


def tabulated(*columns: str) -> Callable[[Kind], Kind]:
    """Have `dataclasses.asdict`, and so pandas, take these attributes in place of the fields.

    It would copy a whole puzzle into every row. `dataclasses.replace` still takes every field.
    """

    def decorate(kind: Kind) -> Kind:
        own = [each.name for each in fields(kind) if each.init]
        shown = [(name, object, field(init=name in own, default=None)) for name in columns]
        hidden = [(name, InitVar, None) for name in own if name not in columns]
        row: Any = make_dataclass(
            "Row",
            [*shown, *hidden],
            namespace={"__doc__": "A row."},  # or else one is made up, which takes milliseconds
            init=False,
            repr=False,
            eq=False,
        )
        kind.__dataclass_fields__ = row.__dataclass_fields__
        return kind

    return decorate
