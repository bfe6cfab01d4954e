"""What a benchmark runs: the user's puzzles, or the standard suite."""

from collections.abc import Mapping
from typing import Any, get_args

from polysolve.base.errors import InputError, located
from polysolve.base.values import one_of
from polysolve.batch.sources import as_list
from polysolve.benchmark.trials import Case, Job
from polysolve.cover.exact_cover import ExactCover
from polysolve.formats.contents import NOT_A_PUZZLE
from polysolve.inputs import asks_for_changes, open_subject
from polysolve.model.lookup import as_puzzle
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import single_cube
from polysolve.options import Settings, convention_of
from polysolve.results.counts import Convention

JOBS: tuple[Job, ...] = get_args(Job)


def read_cases(puzzles: Any, job: str | None, settings: Settings) -> list[Case]:
    wanted = None if job is None else one_of("job", job, JOBS)
    if puzzles is not None:
        return _own_cases(puzzles, wanted or "count", settings)
    if asks_for_changes(settings) or settings["problem"] is not None:
        raise InputError("the standard suite has its own pieces and positions; name a puzzle")
    return _standard_cases(wanted, convention_of(settings))


def _standard_cases(job: Job | None, convention: Convention) -> list[Case]:
    """Return the standard suite. It is small, so that the slower solvers finish most of it."""
    suite: dict[Job, dict[str, Puzzle]] = {
        "count": {
            "Soma cube": as_puzzle("soma"),
            "pentominoes 4x15": Puzzle("pentominoes", "4x15"),
            "pentominoes 2x3x10": Puzzle("pentominoes", "2x3x10"),
            "dominoes 6x8": Puzzle({"D": {"shape": "##", "count": "any"}}, "6x8"),
        },
        "solve": {
            "pentominoes 3x4x5": Puzzle("pentominoes", "3x4x5"),
            "35 hexominoes": as_puzzle("hexominoes"),
        },
        "verify": {name: as_puzzle(name) for name in ("heart", "3x4x5", "calendar")},
    }
    return [
        Case(name, each, puzzle, convention)
        for each in ([job] if job else JOBS)
        for name, puzzle in suite[each].items()
    ]


def _own_cases(puzzles: Any, job: Job, settings: Settings) -> list[Case]:
    """Name the user's puzzles: by a table's keys, or else by their own names or numbers."""
    if not isinstance(puzzles, Mapping):
        listed = [puzzles] if isinstance(puzzles, ExactCover) else as_list(puzzles)
        puzzles = dict(enumerate(listed, 1))
    if not puzzles:
        raise InputError("the list of puzzles is empty; give None for the standard suite")
    cases: dict[str, Case] = {}
    for key, given in puzzles.items():
        subject = open_subject(given, settings)
        own = getattr(subject, "name", given if isinstance(given, str) else "")
        name = key if isinstance(key, str) else own or f"puzzle {key}"
        if name in cases:
            name += f" ({len(cases) + 1})"
        if job == "verify":
            with located(name):
                if not isinstance(subject, Puzzle):
                    raise InputError(NOT_A_PUZZLE)
                single_cube(subject)
        cases[name] = Case(name, job, subject, convention_of(settings))
    return list(cases.values())
