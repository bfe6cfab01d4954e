"""What a user may choose about a picture: its view and its title."""

from typing import NamedTuple

from polysolve.base.errors import InputError, quoted
from polysolve.base.values import one_of
from polysolve.geometry.transforms import Transform
from polysolve.model.parts import is_text

BOTH, LAYERS, SOLID = "both", "layers", "solid"
TURNS = {  # that a solid is given, for each view of it alone
    SOLID: Transform((0, 1, 2), (1, 1, 1)),
    "back": Transform((0, 1, 2), (-1, -1, 1)),
    "below": Transform((1, 0, 2), (1, 1, -1)),  # just the faces that the first one hides
}
VIEWS = (BOTH, LAYERS, *TURNS)


class Look(NamedTuple):
    view: str = BOTH
    title: str | None = None

    def titled(self, own: str) -> str:
        return own if self.title is None else self.title


USUAL = Look()


def read_look(view: object, title: object) -> Look:
    if title is None or is_text(title):
        return Look(one_of("view", view, VIEWS), title)
    raise InputError(f"the title must be some text, not {quoted(title)}")
