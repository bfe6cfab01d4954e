"""The independent checker: the rules of a puzzle, in plain Python.

It shares no code with placement generation or search, not even the rotations, which it makes
afresh from quarter turns.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import repeat
from operator import gt

from polysolve.base.errors import WrongAnswer
from polysolve.checkers.positions import cube_on_position
from polysolve.geometry.cells import Cell
from polysolve.model.parts import Colouring, Piece, Placement
from polysolve.model.positions import names_positions, positions_among
from polysolve.model.puzzle import Puzzle

Cube = tuple[int, int, int, int]  # x, y, z and colour
Form = tuple[Cube, ...]  # sorted, with the first cube at the origin

# By a puzzle's `moves`: quarter turns and a reflection, whose repetition gives all that it allows.
GENERATORS: dict[str, list[Callable[[int, int, int], Cell]]] = {"fixed": []}
GENERATORS["one-sided"] = [lambda x, y, z: (-y, x, z)]
GENERATORS["rotate"] = [*GENERATORS["one-sided"], lambda x, y, z: (x, -z, y)]
GENERATORS["mirror"] = [*GENERATORS["rotate"], lambda x, y, z: (-x, y, z)]
REMEMBERED = 100_000  # placements, so that checking a long listing takes constant memory


class Checker:
    """Checks answers to one puzzle. Each method raises WrongAnswer at the first fault."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._pieces = {piece.name: piece for piece in puzzle.pieces}
        self._cell_colours = dict(puzzle.target.colours)
        self._required = puzzle.target.cells - puzzle.target.optional
        self._least = {piece.name: piece.least for piece in puzzle.pieces if piece.least}
        self._forms: dict[str, frozenset[Form]] = {}
        self._accepted: set[Placement] = set()
        self._accepted_names: list[str] | None = None

    def check(self, placements: Sequence[Placement], single: str | None = None) -> set[Cell]:
        """Check a whole solution. If the puzzle names positions, return the one that it is at."""
        position = set[Cell]()
        if names_positions(self._puzzle):
            empty = set(self._puzzle.target.cells - self._filled(placements))
            if single:
                cubes = {each.cells[0] for each in placements if each.piece == single}
                positions = positions_among(self._puzzle, cubes, needed=set())
            else:
                positions = positions_among(self._puzzle, empty, needed=empty & self._required)
            position = next(positions, position)
            if not position:
                raise WrongAnswer("the solution is at none of the puzzle's positions")
        self.check_position(placements, position, single)
        return position

    def check_position(
        self, placements: Sequence[Placement], cells: Collection[Cell], single: str | None
    ) -> None:
        """Check a solution that has the piece `single` on a cell, or leaves some cells empty."""
        filled = self._filled(placements)
        names = sorted([placement.piece for placement in placements])
        if names != self._accepted_names:
            self._check_most(names)
            self._check_least(names)
            self._accepted_names = names
        for placement in self._puzzle.placed:
            if placement not in placements:
                raise WrongAnswer(f"the placed piece {placement.piece!r} has moved")
        for cell in cells:
            if single and (single, (cell,)) not in [placement[:2] for placement in placements]:
                raise WrongAnswer(f"the single cube is not on cell {list(cell)}")
            if not single and cell in filled:
                raise WrongAnswer(f"cell {list(cell)} should stay empty")
        filled.update(cells)
        if missed := self._required - filled:
            raise WrongAnswer(f"cell {list(min(missed))} is not filled")
        holes = len(self._puzzle.target) - len(filled)
        allowed = self._puzzle.max_empty
        if allowed is not None and holes > allowed:
            raise WrongAnswer(f"{holes} cells stay empty, but at most {allowed} may")

    def check_partial(self, placements: Sequence[Placement]) -> None:
        """Check that some pieces lie legally together."""
        self._filled(placements)
        self._check_most([placement.piece for placement in placements])

    def with_colours(self, placement: Placement) -> Placement:
        """Fill in the colours of a coloured piece that was placed by its cells alone."""
        piece = self._pieces[placement.piece]
        if placement.colours or not piece.colours:
            return placement
        nearby = self.ways_to_place(piece, through=placement.cells[:1])
        ways = [way for way in nearby if way.cells == placement.cells]
        if len(ways) > 1:
            raise WrongAnswer(f"piece {piece.name!r} fits there in several ways; give its colours")
        return ways[0] if ways else placement

    def ways_to_place(
        self, piece: Piece, through: Iterable[Cell] | None = None
    ) -> Iterable[Placement]:
        """Yield every placement of a piece, or those `through` some cells, by trying them all."""
        target = self._puzzle.target.cells
        for form in forms(piece, self._puzzle.moves):
            if any(map(gt, _spans(form), self._room)):
                continue
            colours = tuple(cube[3] for cube in form) if piece.colours else ()
            near = {(x - a, y - b, z - c) for x, y, z in through or () for a, b, c, _ in form}
            for x0, y0, z0 in target if through is None else near:
                if all((x0 + x, y0 + y, z0 + z) in target for x, y, z, _ in form):
                    cells = tuple([(x0 + x, y0 + y, z0 + z) for x, y, z, _ in form])
                    if not self._clashes(cells, colours):
                        yield Placement(piece.name, cells, colours)

    @cached_property
    def _room(self) -> list[int]:
        return _spans(self._puzzle.target.cells)

    def _filled(self, placements: Sequence[Placement]) -> set[Cell]:
        if len(self._accepted) > REMEMBERED:
            self._accepted.clear()
        cubes: list[Cell] = []
        for placement in placements:
            if placement not in self._accepted:
                self._check_placement(placement)
                self._accepted.add(placement)
            cubes += placement.cells
        filled = set(cubes)
        if len(filled) < len(cubes):
            raise WrongAnswer(f"two pieces fill cell {list(Counter(cubes).most_common(1)[0][0])}")
        return filled

    def _check_placement(self, placement: Placement) -> None:
        name, cells, colours = placement
        if name not in self._pieces:
            raise WrongAnswer(f"the puzzle has no piece {name!r}")
        if not self._puzzle.target.cells.issuperset(cells):
            outside = min(set(cells) - self._puzzle.target.cells)
            raise WrongAnswer(f"piece {name!r} leaves the target at {list(outside)}")
        if name not in self._forms:
            self._forms[name] = forms(self._pieces[name], self._puzzle.moves)
        if (
            not cells
            or len(colours) not in (0, len(cells))
            or form_of(cells, colours) not in self._forms[name]
        ):
            raise WrongAnswer(
                f"piece {name!r} cannot be moved onto the cells {[list(cell) for cell in cells]}"
            )
        if colours and (clashes := self._clashes(cells, colours)):
            raise WrongAnswer(f"piece {name!r} has the wrong colour for cell {list(clashes[0])}")

    def _clashes(self, cells: Sequence[Cell], colours: Sequence[int]) -> list[Cell]:
        return [
            cell
            for cell, colour in zip(cells, colours, strict=False)
            if colour
            and cell in self._cell_colours
            and (colour, self._cell_colours[cell]) not in self._puzzle.colour_pairs
        ]

    def _check_most(self, names: list[str]) -> None:
        for name, copies in Counter(names).items():
            most = self._pieces[name].most
            if most is not None and copies > most:
                raise WrongAnswer(f"piece {name!r} is used {copies} times, but there are {most}")

    def _check_least(self, names: list[str]) -> None:
        used = Counter(names)
        for name, least in self._least.items():
            if used[name] < least:
                raise WrongAnswer(f"piece {name!r} is used {used[name]} times, not {least}")


def position_of(puzzle: Puzzle, placements: Sequence[Placement]) -> tuple[Cell, ...]:
    """Return the position that a solution is at, if the puzzle names its positions."""
    if not names_positions(puzzle):
        return ()
    return tuple(Checker(puzzle).check(placements, cube_on_position(puzzle)))


def _spans(cubes: Iterable[Sequence[int]]) -> list[int]:
    """Return how far some cubes reach along x, y and z."""
    return [max(axis) - min(axis) for axis in zip(*cubes, strict=True)][:3]


def form_of(cells: Sequence[Cell], colours: Sequence[int]) -> Form:
    x0, y0, z0 = min(cells)
    shades = colours or repeat(0)
    cubes = [
        (x - x0, y - y0, z - z0, shade) for (x, y, z), shade in zip(cells, shades, strict=False)
    ]
    cubes.sort()
    return tuple(cubes)


def forms(piece: Piece, moves: str) -> frozenset[Form]:
    """Return every form that its rotations and reflections can give a piece."""
    return _forms_of(piece.shape.cells, piece.colours, moves)


@lru_cache(maxsize=1024)  # not by the piece, since a designer's loop keeps renaming its shapes
def _forms_of(cubes: frozenset[Cell], colouring: Colouring, moves: str) -> frozenset[Form]:
    cells = list(cubes)
    colours = dict(colouring)
    reached = [form_of(cells, [colours.get(cell, 0) for cell in cells])]
    for form in reached:
        for turn in GENERATORS[moves]:
            turned = form_of([turn(x, y, z) for x, y, z, _ in form], [cube[3] for cube in form])
            if turned not in reached:
                reached.append(turned)
    return frozenset(reached)
