"""How results show in a notebook."""

from typing import TypeVar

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
