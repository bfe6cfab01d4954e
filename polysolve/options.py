"""The settings that every search takes, checked once."""

from dataclasses import dataclass
from numbers import Real

from polysolve.base.deadline import Deadline
from polysolve.base.errors import InputError, quoted, unknown
from polysolve.base.limits import MAX_THREADS
from polysolve.base.quotas import all_cores
from polysolve.base.values import whole
from polysolve.cover.registry import AUTO, CHOICES, LISTERS
from polysolve.results.counts import Convention

DEFAULT_BUDGET = 20_000_000  # steps of search before CP-SAT has its first turn
DEFAULT_MEMORY = 1024  # megabytes for the memo, or for the moves of one assembly


@dataclass(frozen=True, slots=True)
class Settings:
    engine: str = AUTO  # one of CHOICES
    threads: int = 1
    seed: int = 0
    time_limit: float | None = None
    budget: int = DEFAULT_BUDGET
    memory: int = DEFAULT_MEMORY
    confirm: bool = False  # a promise's positions, with CP-SAT
    certify: bool = False  # each "unsolvable" that rests on a search
    buildable: bool = False  # only a solution that comes apart counts, and it has its moves
    for_hands: bool = False  # short of that, an assembly that stays together gives "unknown"
    keeps_groups: bool = False  # assemblies are counted under the symmetries of buildable ones

    @property
    def minds_locks(self) -> bool:
        return self.buildable or self.for_hands

    def deadline(self, parent: Deadline | None = None) -> Deadline:
        """Start the time limit."""
        return Deadline(self.time_limit, parent)


def read_settings(
    engine: str = AUTO,
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    budget: int | None = None,
    memory: int | None = None,
    *,
    confirm: bool = False,
    certify: bool = False,
    buildable: bool | None = False,
    hardest: bool = False,
    only_counts: bool = False,
) -> Settings:
    if hardest and buildable is False:
        raise InputError("the hardest solution is one that comes apart; drop `buildable=False`")
    buildable = hardest or buildable
    if confirm and buildable:
        raise InputError("CP-SAT cannot confirm what is buildable; ask for one or the other")
    if str(engine).casefold() not in CHOICES:
        raise unknown("engine", engine, CHOICES)
    if engine.casefold() not in LISTERS and (buildable or not only_counts):
        raise InputError(
            f"the {engine.casefold()} engine only counts, and this needs solutions; "
            f"choose from {', '.join(LISTERS)}"
        )
    if time_limit is not None and not (isinstance(time_limit, Real) and time_limit >= 0):
        raise InputError(f"the time limit must be seconds from 0, not {quoted(time_limit)}")
    return Settings(
        engine=engine.casefold(),
        threads=all_cores() if threads is None else whole("threads", threads, 1, MAX_THREADS),
        seed=whole("the seed", seed, 0),
        time_limit=time_limit,
        budget=DEFAULT_BUDGET if budget is None else whole("the budget", budget, 0),
        memory=DEFAULT_MEMORY if memory is None else whole("memory (megabytes)", memory, 1),
        confirm=bool(confirm),
        certify=bool(certify),
        buildable=bool(buildable),
        for_hands=buildable is None,
    )


def read_convention(raw: bool, rotations_only: bool) -> Convention:
    if raw and rotations_only:
        raise InputError("a count is either raw or up to rotations only, not both")
    return "raw" if raw else "rotations-only" if rotations_only else "distinct"


def read_limit(limit: int | None) -> int | None:
    return None if limit is None else whole("the limit", limit, 1)
