"""The keywords of the public functions. Each is declared once: its type, default, help and check.

A function names the keywords that it takes by one of these tables, and hands all of them on as
Settings. The command line has a flag for each in cli/options.py.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import partial, wraps
from numbers import Real
from typing import Annotated, Any, NamedTuple, TypedDict, TypeVar, cast, get_type_hints

from polysolve.base.deadline import Deadline
from polysolve.base.errors import InputError, quoted
from polysolve.base.limits import MAX_PLAY, MAX_THREADS
from polysolve.base.progress import Cancel, Listener, Watch
from polysolve.base.quotas import all_cores
from polysolve.base.uses import PathLike
from polysolve.base.values import is_list, one_of, whole
from polysolve.cover.registry import AUTO, CHOICES, LISTERS
from polysolve.model.opening import At, Named
from polysolve.model.puzzle import PiecesLike, PlacedLike
from polysolve.results.counts import Convention

Function = TypeVar("Function", bound=Callable[..., Any])
Plays = tuple[float | None, ...]  # searches to make in order: with turns at a play, or slides alone

DEFAULT_PLAY = 0.1


class Option(NamedTuple):
    help: str
    default: Any = None
    read: Callable[[Any], Any] = lambda given: given  # checks a value other than None


def _switch(help: str, default: bool | None = False) -> Option:
    return Option(help, default, bool)


def _number(
    help: str, default: int | None, name: str, least: int, most: int | None = None
) -> Option:
    return Option(help, default, partial(whole, name, least=least, most=most))


def _seconds(given: Any) -> Any:
    if not (isinstance(given, Real) and float(given) >= 0):
        raise InputError(f"the time limit must be seconds from 0, not {quoted(given)}")
    return given


def _play(given: Any) -> float:
    if isinstance(given, bool) or not (isinstance(given, Real) and 0 <= float(given) <= MAX_PLAY):
        raise InputError(f"the play is a share of a cell from 0 to {MAX_PLAY}, not {quoted(given)}")
    return float(given)


def _callback(given: Any) -> Any:
    if not (callable(given) or hasattr(given, "is_set")):
        raise InputError(f"expected a function, or for `cancel=` an Event, not {quoted(given)}")
    return given


def _board(given: Any) -> Any:
    return tuple(given) if is_list(given) else given  # a batch goes through it for each puzzle


def _engine(given: Any) -> str:
    return one_of("engine", given, CHOICES)


class WatchOptions(TypedDict, total=False):
    progress: Annotated[Listener | None, Option("Is called with a Progress.", read=_callback)]
    cancel: Annotated[
        Cancel | None,
        Option("An Event, or a function. Once it is true, the time is up.", read=_callback),
    ]


class RunOptions(WatchOptions, total=False):
    threads: Annotated[
        int | None, _number("The most threads to use.", None, "threads", 1, MAX_THREADS)
    ]
    seed: Annotated[int, _number("The seed of every random choice.", 0, "the seed", 0)]
    time_limit: Annotated[float | None, Option("Give up after this many seconds.", read=_seconds)]
    memory: Annotated[
        int | None, _number("The most megabytes for remembered counts or moves.", 1024, "memory", 1)
    ]


class _FileOptions(TypedDict, total=False):
    problem: Annotated[int | None, Option("Which problem of a file that has several, from 1.")]


class ShapeOptions(_FileOptions, total=False):
    open: Annotated[
        int | Iterable[Named] | None, Option("Promise that any so many cells can stay open.")
    ]
    at: Annotated[At, Option("One position, by labels or cells: Feb,3 or 0,0,0.")]


class PieceOptions(TypedDict, total=False):
    pieces: Annotated[
        PiecesLike | PathLike | None,
        Option("Use these pieces instead: a built-in set, a file or a drawing."),
    ]
    moving: Annotated[str | None, Option("The single cube that takes each position.")]


class PuzzleOptions(ShapeOptions, PieceOptions, total=False):
    placed: Annotated[
        PlacedLike | PathLike | None,
        Option(
            "Begin from a board: the target drawn with pieces' letters, or its file.", read=_board
        ),
    ]


class SpreadOptions(TypedDict, total=False):
    client: Annotated[Any, Option("Spread the work over this Dask cluster.")]
    processes: Annotated[bool, _switch("Use processes for threads: faster on many cores.")]


class _CheckpointOptions(TypedDict, total=False):
    checkpoint: Annotated[PathLike | None, Option("Keep finished work here, and go on from it.")]


class WorkerOptions(SpreadOptions, _CheckpointOptions, total=False): ...


class Options(RunOptions, PuzzleOptions, total=False):
    """What every function takes that searches one puzzle."""


class EngineOptions(Options, total=False):
    engine: Annotated[str, Option(f"The engine: {', '.join(CHOICES)}.", AUTO, _engine)]


class PositionOptions(EngineOptions, _CheckpointOptions, total=False): ...


class _TurnOptions(TypedDict, total=False):
    turns: Annotated[
        bool | None, _switch("Take pieces apart by quarter turns too, or never try those.", None)
    ]
    play: Annotated[
        float | None,
        Option("For turns: how much smaller a cube is than its cell.", read=_play),
    ]


class MoveOptions(RunOptions, _TurnOptions, total=False): ...


class SearchOptions(EngineOptions, _TurnOptions, total=False):
    buildable: Annotated[
        bool | None, _switch("Take only solutions that come apart, or take any assembly.", None)
    ]


class _DecideOptions(SearchOptions, total=False):
    budget: Annotated[
        int | None,
        _number("Steps of search before CP-SAT has a turn.", 20_000_000, "the budget", 0),
    ]
    certify: Annotated[bool, _switch("Write down each search that finds no solution, for check.")]


class SolveOptions(_DecideOptions, total=False):
    hardest: Annotated[bool, _switch("Take the buildable solution of the highest level.")]


class VerifyOptions(_DecideOptions, total=False):
    confirm: Annotated[bool, _switch("Have CP-SAT decide every position again.")]


class EstimateOptions(Options, total=False):
    raw: Annotated[bool, _switch("Count every way to fill the target.")]
    rotations_only: Annotated[bool, _switch("Count mirror images apart.")]


class SampleOptions(SearchOptions, EstimateOptions, total=False): ...


class ListOptions(SampleOptions, total=False):
    limit: Annotated[int | None, _number("Stop once so many are found.", None, "the limit", 1)]


class CountOptions(ListOptions, WorkerOptions, total=False): ...


class BatchOptions(VerifyOptions, WorkerOptions, total=False): ...


class ArrayOptions(RunOptions, PieceOptions, SpreadOptions, total=False): ...


class DesignOptions(RunOptions, ShapeOptions, WorkerOptions, total=False): ...


class CutOptions(MoveOptions, WorkerOptions, _FileOptions, total=False): ...


class _EveryOption(SolveOptions, BatchOptions, CountOptions, total=False): ...


class Settings(_EveryOption, total=False):
    """Every option, checked, or else with its default. This is what the solvers are given."""

    # These four are no longer None.
    threads: int  # type: ignore[misc]
    memory: int  # type: ignore[misc]
    budget: int  # type: ignore[misc]
    play: float  # type: ignore[misc]
    watch: Watch
    keeps_groups: bool  # assemblies are counted under the symmetries of buildable ones
    wants_reason: bool  # if there is no solution
    patience: int  # how many quick searches come before the look for a proof


OPTIONS: dict[str, Option] = {
    name: hint.__metadata__[0]
    for name, hint in get_type_hints(_EveryOption, include_extras=True).items()
}
_DEFAULTS = {name: option.default for name, option in OPTIONS.items()}
_LOCAL = [*WatchOptions.__annotations__, *PuzzleOptions.__annotations__, "checkpoint", "client"]


def settings_of(options: Mapping[str, Any], only_counts: bool = False) -> Settings:
    """Check some options and fill in the rest. None stands for the default."""
    given = {name: OPTIONS[name].read(it) for name, it in options.items() if it is not None}
    settings = cast(Settings, _DEFAULTS | given)
    settings["threads"] = settings["threads"] or all_cores()
    settings["watch"] = Watch(settings["progress"], settings["cancel"])
    settings["keeps_groups"] = False
    settings["wants_reason"] = True
    settings["patience"] = 1
    if settings["hardest"]:
        if settings["buildable"] is False:
            raise InputError("the hardest solution is one that comes apart; drop `buildable=False`")
        settings["buildable"] = True
    _settle_turns(settings, given.get("play"))
    if settings["confirm"] and settings["buildable"]:
        raise InputError("CP-SAT cannot confirm what is buildable; ask for one or the other")
    if settings["raw"] and settings["rotations_only"]:
        raise InputError("a count is either raw or up to rotations only, not both")
    if settings["client"] is not None and settings["processes"]:
        raise InputError("the work goes either to a cluster or to local processes, not both")
    if settings["engine"] not in LISTERS and (settings["buildable"] or not only_counts):
        raise InputError(
            f"the {settings['engine']} engine only counts, and this needs solutions; "
            f"choose from {', '.join(LISTERS)}"
        )
    return settings


def _settle_turns(settings: Settings, play: float | None) -> None:
    if settings["turns"]:
        if settings["buildable"] is False:
            raise InputError("turns take a solution apart; drop `buildable=False`")
        settings["buildable"] = True
    settings["play"] = DEFAULT_PLAY if play is None else play
    if play is not None and plays_of(settings) == (None,):
        raise InputError("`play=` is for turns, and none would be tried; add `turns=True`")


def settings_for_assemblies(options: Mapping[str, Any], only_counts: bool = False) -> Settings:
    """As `settings_of`, for counts and listings, which by default take any assembly."""
    buildable = bool(options.get("buildable") or options.get("turns"))
    return settings_of({**options, "buildable": buildable}, only_counts)


def for_worker(settings: Settings) -> Settings:
    """Leave out what belongs to the caller, and may not survive a trip to another process."""
    return cast(Settings, {**settings, **dict.fromkeys(_LOCAL), "watch": Watch()})


def deadline_of(settings: Settings, parent: Deadline | None = None, spent: float = 0) -> Deadline:
    """Start the time limit, or what is left of it once some seconds are `spent`."""
    seconds = None if settings["time_limit"] is None else settings["time_limit"] - spent
    return Deadline(seconds, parent, settings["watch"].is_cancelled)


def until(deadline: Deadline, settings: Settings) -> Settings:
    """Return the settings of a call that reports nothing, and also ends at a deadline."""
    return settings | {"watch": Watch(cancel=lambda: deadline.passed)}


def until_cancelled(settings: Settings) -> Deadline:
    """Return the deadline of a batch, whose time limit is for each of its parts."""
    return Deadline(stops=settings["watch"].is_cancelled)


def convention_of(settings: Settings) -> Convention:
    if settings["raw"]:
        return "raw"
    return "rotations-only" if settings["rotations_only"] else "distinct"


def minds_locks(settings: Settings) -> bool:
    """Say whether it matters if an assembly comes apart. By default it does."""
    return settings["buildable"] is not False


def plays_of(settings: Settings) -> Plays:
    """Return the searches for moves. By default, turns are tried only once slides have failed."""
    if settings["turns"]:
        return (settings["play"],)
    is_default = settings["turns"] is None and settings["buildable"] is None
    return (None, settings["play"]) if is_default else (None,)


def takes(table: Any, **defaults: Any) -> Callable[[Function], Function]:
    """Let `help` show a function's `**options` one by one, and refuse any others.

    `defaults` replace the options' own.
    """
    names = list(table.__annotations__)
    keywords = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=(_DEFAULTS | defaults)[name]
        )
        for name in names
    ]
    lines = [f"{name}: {OPTIONS[name].help}" for name in names]

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        known = {*names, *(each.name for each in own)}

        @wraps(function)
        def call(*arguments: Any, **given: Any) -> Any:
            if strays := given.keys() - known:
                name = function.__name__
                raise TypeError(f"{name}() got an unexpected keyword argument {min(strays)!r}")
            return function(*arguments, **defaults | given)

        call.__signature__ = signature.replace(parameters=[*own, *keywords])  # type: ignore[attr-defined]
        call.__doc__ = "\n".join([inspect.getdoc(function) or "", "", *lines])
        return cast(Function, call)

    return decorate
