"""The schema of saved results: a class for each table of their JSON, and a field for each key.

`schema` fills these tables, `reading` validates a document against them, and the checkers audit
them. A key at its default is left out. One whose default is UNSET only repeats what follows from
the rest, and is compared with that if it is there. A field of the type Evidence is read by the
checker, as a flaw in it is a wrong answer and not bad input.
"""

from typing import Annotated, Any, Final, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from polysolve.base.limits import MAX_COORDINATE
from polysolve.model.documents import Document
from polysolve.results.answers import Difficulty, Status
from polysolve.results.counts import Convention

RESULT_VERSION = 2
CERTIFICATE_VERSION: Final = 1

# A description completes the message "... must be".
Version = Annotated[int, Meta(ge=1, le=RESULT_VERSION, description="a known version number")]
Whole = Annotated[int, Meta(ge=0, description="a whole number from 0")]
Amount = Annotated[float, Meta(ge=0, le=1e308, description="a number from 0")]
Text = Annotated[str, Meta(pattern=r"^[^\ud800-\udfff]*$", description="text")]
Coordinate = Annotated[int, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Cell = Annotated[
    tuple[Coordinate, Coordinate, Coordinate], Meta(description="three whole numbers [x, y, z]")
]
Cells = Annotated[tuple[Cell, ...], Meta(min_length=1, description="a list of cells [x, y, z]")]
Names = Annotated[tuple[str, ...], Meta(description="a list of names")]
Numbers = Annotated[tuple[int, ...], Meta(min_length=1, description="a list of numbers")]
Point = Annotated[tuple[float, float, float], Meta(description="three numbers [x, y, z]")]
Path = Annotated[
    tuple[tuple[float, float, float, float], ...],
    Meta(min_length=1, description="a list of poses [degrees, x, y, z]"),
]
Evidence = Any


def _written(default: object) -> Any:
    """Give a key a default for reading, but have it written even so."""
    return field(default_factory=lambda: default)


class Table(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


# Evidence


class Proof(Table, kw_only=True):
    kind: Text = ""
    modulus: Annotated[int, Meta(ge=1, description="a whole number from 1")] | None = _written(None)
    weights: Annotated[
        list[tuple[Coordinate, Coordinate, Coordinate, int]],
        Meta(description="a list of [x, y, z, whole number]"),
    ]


class Certificate(Table):
    version: Literal[1]
    open: Annotated[tuple[tuple[Cell, ...], ...], Meta(description="null or lists of cells")] | None
    steps: Annotated[bytes, Meta(description="base64 text that is not cut short")]


class Slide(Table):
    pieces: Names
    placements: Numbers
    direction: Cell
    distance: int | None = _written(None)
    text: str | None = None


class Turn(Table):
    pieces: Names
    placements: Numbers
    axis: Cell
    pivot: Point
    path: Path
    text: str | None = None


class BuildTurn(Turn):
    group: int = _written(0)


class BuildStep(Table):
    pieces: Names
    placements: Numbers
    direction: Cell | None
    distance: int | None = None
    group: int = _written(0)
    text: str | None = None


# The parts of results


class Place(Table, kw_only=True):
    """A position. `cell` is there too if it has only one."""

    cell: Cell | None = None
    cells: Cells | None = None
    labels: tuple[str | None, ...] = ()


class Verdict(Place, kw_only=True):
    status: Status
    engine: Text | None = _written(None)
    comes_apart: bool | None = None
    solution: Evidence = None  # a list of placements
    level: Evidence = None
    play: Amount | None = None  # that its turns need
    steps: Evidence = None  # a list of Slide and Turn
    build_order: Evidence = None  # a list of BuildStep and BuildTurn
    reason: Text | None = None
    proof: Evidence = None
    certificate: Evidence = None  # or {"same_as": n}, for that of the report's nth position
    uncertified: Text | None = None


class Position(Verdict, kw_only=True):
    confirmed: bool = False


class CountAt(Place, kw_only=True):
    count: Whole
    difficulty: Difficulty | None = None


class EstimateAt(Place, kw_only=True):
    estimate: Amount
    error: Amount
    difficulty: Difficulty | None = None


class Assembly(Table, kw_only=True):
    """A solution with its moves, as a Verdict has them."""

    solution: Evidence
    level: Evidence = None
    play: Amount | None = None
    steps: Evidence = None
    build_order: Evidence = None
    comes_apart: bool | None = None


class Challenge(Assembly):
    puzzle: Document
    grade: Literal["easy", "fair", "hard"]
    tries: Whole


class Shortcut(Table):
    level: Evidence
    play: Amount
    steps: Evidence


class Cut(Assembly):
    puzzle: Document
    tries: Whole | None = None
    shortcut: Shortcut | None = None  # a way with turns that has a lower level
    file: str | None = None


class Design(Table):
    pieces: Document
    solutions_per_position: float
    shapes: list[Document]  # each with its name, estimate and error
    file: str | None = None


# Results. The tag is their key `kind`.


class Result(Table, tag_field="kind"):
    version: Version = _written(RESULT_VERSION)


class Solved(Verdict, tag_field="kind", tag="verdict", kw_only=True):
    version: Version = _written(RESULT_VERSION)
    seconds: Amount | None = None
    puzzle: Document | None = None  # a bare exact cover has none
    # A hint also has these two, or else the last three.
    hint: Evidence = None  # a placement
    forced: bool | UnsetType | None = UNSET
    take_back: Names | None = None
    blockers: Evidence = None  # a list of placements
    fewest: bool | None = None


class Solutions(Result, tag="solutions", kw_only=True):
    solutions: list[Solved]


class Report(Result, tag="report", kw_only=True):
    name: str | UnsetType = UNSET
    source: str | None = None
    verdict: Status | UnsetType = UNSET
    puzzle: Document
    moving: str | UnsetType | None = UNSET
    note: str | UnsetType | None = UNSET
    ok: bool
    buildable: bool = False
    confirmed: Whole | UnsetType = UNSET  # there if CP-SAT was to confirm every position
    seconds: Amount | None = None
    unreached: Whole | UnsetType = UNSET  # positions that are not listed
    positions: list[Position]


class BadInput(Result, tag="error", kw_only=True):
    name: str
    source: str | None = None
    ok: bool
    verdict: Literal[Status, "error"]
    error: str


class Batch(Result, tag="batch", kw_only=True):
    shapes: list[Report | BadInput]
    ok: bool
    summary: Document | UnsetType = UNSET
    batch: bool = False  # its one shape is a list of one


class Counted(Result, kw_only=True):
    complete: bool
    convention: Convention
    seconds: Amount | None = None
    moves: str | UnsetType = UNSET
    moving: str | UnsetType | None = UNSET
    note: str | UnsetType | None = UNSET


class Count(Counted, tag="count", kw_only=True):
    count: Whole
    engine: Text | None = _written(None)
    assemblies: Whole | UnsetType | None = UNSET
    play: Amount | None = None  # at which turns were tried
    untried: Text | None = None  # and what that leaves out
    status: Status | None = None  # with the next two, why the count is 0
    reason: Text | None = None
    proof: Evidence = None
    positions: list[CountAt] | None = None
    puzzle: Document | None = None


class Estimate(Counted, tag="estimate", kw_only=True):
    estimate: Amount
    error: Amount | None = None  # which version 1 left out if it had positions
    positions: list[EstimateAt] | None = None
    puzzle: Document | None = None


class Packing(Assembly, tag_field="kind", tag="packing", kw_only=True):
    version: Version = _written(RESULT_VERSION)
    most: Literal["cubes", "pieces"]
    cubes: Whole
    pieces: Whole
    left_over: Whole | UnsetType | None = UNSET
    bound: Whole
    optimal: bool
    seconds: Amount | None = None
    puzzle: Document


class Challenges(Result, tag="challenges", kw_only=True):
    challenges: list[Challenge]


class Designs(Result, tag="designs", kw_only=True):
    tried: Whole
    undecided: Whole
    ruled_out: Whole = 0
    complete: bool
    sets: list[Design]
    cause: Text | None = None
    nearest: Document | None = None  # with its pieces, solved, positions and fails


class Cuts(Result, tag="cuts", kw_only=True):
    rounds: Whole
    designs: list[Cut]


class Benchmark(Result, tag="benchmark", kw_only=True):
    ok: bool
    hardware: str
    threads: Whole
    timings: list[Document]  # each with the fields of a Timing


class Audit(Result, tag="audit", kw_only=True):
    ok: bool
    solutions: Whole
    proofs: Whole
    certificates: Whole
    disassemblies: Whole
    faults: list[Document]
    unchecked: list[Document]
    unknown: list[Document]
    strict: bool


Invention = Challenges | Cuts
Claim = Solved | Solutions | Report | BadInput | Batch | Count | Estimate | Packing | Invention
AnyResult = Claim | Designs | Benchmark | Audit  # the last three claim nothing that can be checked
