"""Set solvers against each other on some puzzles, and hold them to the same answers."""

import platform
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial
from importlib.metadata import version
from math import inf
from pathlib import Path
from typing import Any

from polysolve.base.errors import InputError, WrongAnswer, quoted
from polysolve.base.progress import Progress
from polysolve.base.quotas import all_cores
from polysolve.base.values import is_list, one_of
from polysolve.benchmark import peers
from polysolve.benchmark.race import Reply, Runs, Trial, race
from polysolve.benchmark.trials import NO, SHOWN, Case, as_preparer, try_engine, try_solver
from polysolve.cover.registry import AUTO, CHOICES, LISTERS
from polysolve.options import Settings, for_worker, until_cancelled
from polysolve.results.benchmark import ANSWERED, Benchmark, Timing

Solver = str | Callable[[Any], Any]


def read_solvers(given: Any) -> dict[str, Solver]:
    """Name each. Our own choice of engine runs too unless another does, to judge the rest."""
    if given is None:
        return {name: name for name in (*CHOICES, *peers.installed())}
    if not isinstance(given, Mapping):
        listed = list(given) if is_list(given) else [given]
        pairs = [(getattr(each, "__name__", "solver").strip("<>"), each) for each in listed]
    else:
        pairs = [(str(name), each) for name, each in given.items()]
    solvers: dict[str, Solver] = {}
    for name, solver in pairs:
        if isinstance(solver, str):
            solvers[_known(solver)] = _known(solver)
        elif callable(solver):
            taken = (*solvers, *CHOICES, *peers.PEERS)
            names = [name, *(f"{name} {number}" for number in range(2, len(taken) + 3))]
            solvers[next(each for each in names if each not in taken)] = solver
        else:
            raise InputError(f"a solver is a name or a function, not {quoted(solver)}")
    return solvers if solvers.keys() & CHOICES else {AUTO: AUTO} | solvers


def has_a_peer(solvers: Mapping[str, Solver]) -> bool:
    return bool(solvers.keys() - CHOICES)


def compare(
    cases: Sequence[Case], solvers: Mapping[str, Solver], rounds: int, settings: Settings
) -> Benchmark:
    """Time every solver on every case that it can take."""
    counters = set(CHOICES) - set(LISTERS) if solvers.keys() & LISTERS else set()
    heats = [
        {
            name: _trial(case, solver, settings)
            for name, solver in solvers.items()
            if case.job == "count" or name not in counters
        }
        for case in cases
    ]

    def tell(number: int, name: str) -> None:
        text = f"{name} on {cases[number].name}"
        settings["watch"].show(lambda: Progress(text, number / len(cases)))

    limit = inf if settings["time_limit"] is None else settings["time_limit"]
    with until_cancelled(settings):
        results = list(race(heats, rounds, limit, tell))
    timings = (timing for pair in zip(cases, results, strict=True) for timing in _timings(*pair))
    return Benchmark(tuple(timings), hardware(), settings["threads"], ours=CHOICES)


def hardware() -> str:
    facts = ""
    with suppress(OSError):
        facts = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", facts)
    names = {"avx512_vpopcntdq": "AVX-512", "avx512f": "early AVX-512", "avx2": "AVX2"}
    vectors = next((f", {name}" for flag, name in names.items() if flag in facts), "")
    return (
        f"{model[1] if model else platform.processor() or platform.machine()}{vectors}, "
        f"{all_cores()} cores; Python {platform.python_version()}, numba {version('numba')}"
    )


def _known(name: str) -> str:
    key = one_of("solver", name, (*CHOICES, *peers.PEERS))
    if key in peers.PEERS and key not in peers.installed():
        raise InputError(f"the solver {key} is not installed; pip install {key}")
    return key


def _trial(case: Case, solver: Solver, settings: Settings) -> Trial:
    if callable(solver):
        return partial(try_solver, case, partial(as_preparer, solver))
    if solver in peers.PEERS:
        return partial(try_solver, case, partial(peers.prepare, solver, case.job != "count"))
    if case.job != "count" and solver not in LISTERS:
        raise InputError(f"the {solver} engine only counts; choose from {', '.join(LISTERS)}")
    return partial(try_engine, case, for_worker(settings) | {"engine": solver})


def _timings(case: Case, results: Mapping[str, Runs]) -> list[Timing]:
    ours = [run.reply for name, runs in results.items() if name in CHOICES for run in runs.every]
    agreed = {reply.answer for reply in ours if reply.status == "ok"}
    at_least = max((each.answer or 0 for each in ours if case.job == "count"), default=0)
    if len(agreed) > 1 or any(at_least > each for each in agreed if case.job == "count"):
        raise WrongAnswer(f"{case.name}: the engines disagree")
    timings = []
    for name, runs in results.items():
        judged = [_judged(run.reply, next(iter(agreed), None), at_least) for run in runs.every]
        answer, status, note = next((each for each in judged if each.status == "wrong"), judged[-1])
        timings.append(
            Timing(
                case.name,
                case.job,
                name,
                status,
                _in_words(case, answer),
                seconds=runs.seconds,
                ratio=None,
                runs=tuple(run.seconds for run in runs.counted),
                megabytes=runs.megabytes,
                note=note,
            )
        )
    fastest = min((each.seconds for each in timings if each.status in ANSWERED), default=0)
    return [
        each._replace(ratio=each.seconds / fastest)
        if fastest and each.status in (*ANSWERED, "timeout")
        else each
        for each in timings
    ]


def _judged(reply: Reply, right: Any, at_least: int) -> Reply:
    """Compare an answer with that of our engines, which is None if none has finished."""
    answer = reply.answer
    if reply.status != "ok":
        return reply
    if isinstance(answer, Fraction):  # the counts of the parts make no whole number
        return _miscounted(answer, right)
    if isinstance(answer, int) and right is None and answer < at_least:
        return Reply(answer, "wrong", f"at least {at_least:,} solutions exist")
    if right is None:
        is_shown = isinstance(answer, bytes) and set(answer) == {SHOWN}
        return reply if is_shown else Reply(answer, "unconfirmed", "no engine of ours finished")
    if isinstance(answer, int):
        return reply if answer == right else _miscounted(answer, right)
    differing = {
        own for own, ours in zip(answer, right, strict=True) if (own == NO) != (ours == NO)
    }
    if SHOWN in differing:
        raise WrongAnswer("another solver shows a solution where our engines find none")
    fault = "it misses a solution" if NO in differing else "it claims a solution where none exists"
    return Reply(answer, "wrong", fault) if differing else reply


def _miscounted(given: int | Fraction, right: int | None) -> Reply:
    expected = "a whole number" if right is None else quoted(right)
    told = quoted(given)
    if isinstance(given, Fraction):
        told = f"{Decimal(given.numerator) / given.denominator:.6g}"
    return Reply(round(given), "wrong", f"the count is {expected}, but it gives {told}")


def _in_words(case: Case, answer: int | bytes | None) -> int | str | None:
    if not isinstance(answer, bytes):
        return answer
    if case.job == "solve":
        return "solvable" if answer[0] else "unsolvable"
    return f"{len(answer) - answer.count(NO):,} of {len(answer):,} solvable"
