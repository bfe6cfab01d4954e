"""A hint: the verdict on a half-finished board, and what to do next."""

from dataclasses import dataclass

from polysolve.model.parts import Placement
from polysolve.results.answers import Verdict


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Hint(Verdict):
    """Either a piece to `place`, or pieces to `take_back`, after which the rest can be built.

    The verdict speaks of the board as it stands. `forced` says whether every completion has that
    piece just there, and is None if time ran out on the question. `blockers` are the placements to
    take back. `fewest` says that no fewer would do, or where there are none, that nothing helps.
    """

    place: Placement | None = None
    forced: bool | None = None
    blockers: tuple[Placement, ...] = ()
    fewest: bool | None = None

    def __repr__(self) -> str:
        if self.place:
            return f"<Hint: place {self.place.piece}{', which is forced' if self.forced else ''}>"
        advice = f"take back {', '.join(self.take_back)}" if self.blockers else self.status
        return f"<Hint: {advice}>"

    @property
    def take_back(self) -> tuple[str, ...]:
        """The names of the blockers."""
        return tuple(placement.piece for placement in self.blockers)

    @property
    def finishable(self) -> bool | None:
        """The status as a truth value, or None if it is unknown."""
        return None if self.status == "unknown" else self.status == "solvable"
