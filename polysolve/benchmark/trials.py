"""One run of one job: by an engine of ours, or by another solver, whose solutions are checked."""

from collections.abc import Callable
from functools import cache, partial
from itertools import chain, islice
from typing import Any, Literal, NamedTuple

import numpy as np

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import Unsuited, WrongAnswer, quoted
from polysolve.base.values import is_integer, is_list
from polysolve.benchmark.covers import SharedCount, position_covers, whole_cover
from polysolve.benchmark.race import Reply, Stopwatch
from polysolve.cover.exact_cover import ExactCover, unwrap
from polysolve.cover.problem import check_cover
from polysolve.cover.subject import Subject
from polysolve.encode.promise import Promise
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings
from polysolve.results.counts import Convention
from polysolve.solving.count.driver import count_solutions
from polysolve.solving.solve import solve_one
from polysolve.solving.verify.driver import verify_puzzle

Job = Literal["count", "solve", "verify"]
NO, CLAIMED, SHOWN = range(3)  # what a solver says of one position: a solution is shown to be right
# From a cover to the search of it. Only the search is timed, so a peer's input costs it nothing.
Preparer = Callable[[ExactCover], Callable[[], Any]]


class Case(NamedTuple):
    name: str
    job: Job
    subject: Subject
    convention: Convention = "distinct"


class _Failure(Exception):
    """Ends the trial of another solver with a Reply."""


def try_engine(case: Case, settings: Settings, stopwatch: Stopwatch) -> Reply:
    """Run an engine of ours. The answer is a count, or NO or SHOWN for each position."""
    try:
        with stopwatch.running():
            if case.job == "count":
                count = count_solutions(case.subject, settings)
                return Reply(count.found, "ok" if count.complete else "timeout")
            if case.job == "solve":
                statuses = [solve_one(case.subject, settings).status]
            else:
                assert isinstance(case.subject, Puzzle)
                verdicts = verify_puzzle(case.subject, settings, None).positions
    except Unsuited as reason:
        return Reply(None, "unsuited", str(reason))
    if case.job == "verify":
        statuses = np.take(
            [each.status for each in verdicts.shared_verdicts], verdicts.verdict_number
        ).tolist()
    if "unknown" in statuses:
        return Reply(None, "timeout")
    return Reply(bytes(SHOWN if each == "solvable" else NO for each in statuses))


def try_solver(case: Case, prepare: Preparer, stopwatch: Stopwatch) -> Reply:
    subject, ask = case.subject, partial(_ask, prepare, stopwatch)
    try:
        if case.job == "solve":
            return Reply(bytes([_judged(cover := whole_cover(subject), ask(cover, _first))]))
        if isinstance(subject, ExactCover):
            return Reply(ask(subject, _number))
        if case.job == "verify":
            covers = position_covers(promise := Promise(subject))
            by_orbit = [_judged(each, ask(each, _first)) if each else NO for each in covers]
            return Reply(np.array(by_orbit, np.uint8)[promise.orbit].tobytes())
        shared = SharedCount(subject, case.convention)
        weighted = sum(weight * ask(cover, _number) for weight, cover in shared.parts())
        total = shared.total(weighted, Deadline(stopwatch.limit))
    except Unsuited as reason:
        return Reply(None, "unsuited", str(reason))
    except _Failure as failure:
        return Reply(None, *failure.args)
    if total is None:
        return Reply(None, "unsuited", "its symmetric solutions take too long to count")
    return Reply(total.numerator if total.denominator == 1 else total)


def as_preparer(solver: Callable[[ExactCover], Any], cover: ExactCover) -> Callable[[], Any]:
    _leave_out_compiling()
    return partial(solver, cover)


@cache
def _leave_out_compiling() -> None:
    """Stop the clock while numba compiles a user's solver, as it stops for our own kernels."""
    from numba.core import event

    class Pause(event.Listener):  # type: ignore[misc]
        def on_start(self, _event: object) -> None:
            clock.pause()

        def on_end(self, _event: object) -> None:
            clock.resume()

    event.register("numba:compiler_lock", Pause())


def _ask(
    prepare: Preparer, stopwatch: Stopwatch, cover: ExactCover, read: Callable[[Any], Any]
) -> Any:
    """Time a search and the reading of its answer, since a generator works only then."""
    try:
        search = prepare(cover)
        with stopwatch.running(guarded=True):
            return read(search())
    except Unsuited:
        raise
    except (Exception, SystemExit) as error:
        raise _Failure("error", f"{type(error).__name__}: {error}"[:200]) from None


def _number(answer: Any) -> int:
    if is_integer(answer):
        return int(answer)
    if is_list(answer):
        return sum(1 for _ in answer)
    raise TypeError(f"expected a count or the solutions, not {quoted(answer)}")


def _first(answer: Any) -> list[Any] | bool:
    """Return the options of a solution, or only whether there is one."""
    if not is_list(answer):
        if answer is None or isinstance(answer, bool | np.bool_) or is_integer(answer):
            return bool(answer)
        raise TypeError(f"expected a solution or None, not {quoted(answer)}")
    head = list(islice(members := iter(answer), 1))
    return list(head[0] if head and is_list(head[0]) else chain(head, members))


def _judged(cover: ExactCover, answer: list[Any] | bool) -> int:
    if isinstance(answer, bool):
        return CLAIMED if answer else NO
    matrix = unwrap(cover)
    if not answer and matrix.least.any():  # an empty list of solutions
        return NO
    try:
        if strays := [o for o in answer if not (is_integer(o) and 0 <= o < matrix.option_count)]:
            raise WrongAnswer(f"{quoted(strays[0])} is not the number of an option")
        check_cover(matrix, answer)
    except WrongAnswer as fault:
        raise _Failure("wrong", f"in its solution, {fault}") from None
    return SHOWN
