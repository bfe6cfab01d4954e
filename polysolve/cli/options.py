"""The arguments that several commands share."""

from typing import Annotated

from typer import Argument, Option

from polysolve.cover.registry import CHOICES, LISTERS
from polysolve.options import DEFAULT_BUDGET
from polysolve.render.look import VIEWS

PuzzleArgument = Annotated[
    str,
    Argument(metavar="PUZZLE", help="A file, a built-in puzzle or shape, or a box like 3x4x5."),
]
Pieces = Annotated[
    str | None,
    Option(metavar="SET", help="Use these pieces instead: a built-in set, a file or a drawing."),
]
ProblemNumber = Annotated[
    int | None, Option(metavar="N", help="Which problem of a file that has several, from 1.")
]
Open = Annotated[
    int | None, Option("--open", metavar="N", help="Promise that any N cells can stay open.")
]
Moving = Annotated[
    str | None, Option(metavar="PIECE", help="The single cube that takes each position.")
]
At = Annotated[
    str | None, Option(metavar="CELLS", help="One position, by labels or cells: Feb,3 or 0,0,0.")
]
Memory = Annotated[
    int, Option(metavar="MB", help="The most memory for remembered counts or moves.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Engine = Annotated[str, Option(metavar="|".join(LISTERS), help="The search engine.")]
Counter = Annotated[str, Option(metavar="NAME", help=f"The engine: {', '.join(CHOICES)}.")]
Threads = Annotated[
    int | None, Option(metavar="N", help="How many threads.", show_default="all cores")
]
Seed = Annotated[int, Option(metavar="N", help="The seed of every random choice.")]
TimeLimit = Annotated[float | None, Option(metavar="SECONDS", help="Give up after this long.")]
Budget = Annotated[
    int | None,
    Option(
        metavar="STEPS",
        help="Search this long before CP-SAT has a turn.",
        show_default=f"{DEFAULT_BUDGET:,}",
    ),
]
Certify = Annotated[
    bool, Option("--certify", help="Write down each search that finds no solution, for check.")
]
Buildable = Annotated[
    bool | None,
    Option(
        "--buildable/--no-buildable",
        help="Demand the moves that take a solution apart, or take any assembly.",
        show_default="one that comes apart, or else unknown",
    ),
]
OnlyBuildable = Annotated[
    bool, Option("--buildable/--no-buildable", help="Count only those that come apart by slides.")
]
View = Annotated[
    str, Option(metavar="NAME", help=f"What a saved picture shows: {', '.join(VIEWS)}.")
]
Title = Annotated[str | None, Option(metavar="TEXT", help="The title of a saved picture.")]
Raw = Annotated[bool, Option("--raw", help="Count every way to fill the target.")]
RotationsOnly = Annotated[bool, Option("--rotations-only", help="Count mirror images apart.")]
