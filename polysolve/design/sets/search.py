"""Judge one candidate set after another, on the workers and the checkpoint of a batch.

The first are drawn blindly. If few of those keep the promise, the rest come from tilings.
"""

from bisect import insort
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from random import Random

from polysolve.base.deadline import Deadline
from polysolve.base.progress import Progress
from polysolve.base.values import whole
from polysolve.design.sets.brief import Brief, Puzzles
from polysolve.design.sets.candidates import Candidate
from polysolve.design.sets.judge import Judgement, judge
from polysolve.design.sets.misses import nearest_miss, untiled, walled_off
from polysolve.design.sets.tilings import FEW, cut_sets, narrow_down, seldom_tile, tiling_the_most
from polysolve.migrate.designs import stored_judgement
from polysolve.options import Settings, for_worker, until, until_cancelled
from polysolve.parallel.checkpoint import Checkpoint, content_key, open_checkpoint
from polysolve.parallel.choice import workers_for
from polysolve.parallel.workers import Slot, Workers, one_by_one
from polysolve.results.answers import Status
from polysolve.results.counts import Estimate
from polysolve.results.designs import Design, Designs

SHAPE_SECONDS = 2  # after which a set is passed over, unproven
BLIND_DRAWS, ENOUGH_HITS = 100, 10
CUTS_PER_DRAW = 3
MISS_SECONDS = 1.5  # to list, and again to verify, in search of the nearest miss


class _Search:
    def __init__(self, brief: Brief, sets: int, settings: Settings, deadline: Deadline) -> None:
        self.designs = Designs()
        self._brief, self._sets, self._deadline = brief, sets, deadline
        self._settings = for_worker(settings) | {"threads": 1, "time_limit": SHAPE_SECONDS}
        self._status: dict[Candidate, str | None] = {}  # None while it is being judged

    def progress(self) -> Progress:
        return Progress(self.designs.summary, len(self.designs) / self._sets, self.designs)

    def run(self, workers: Workers, checkpoint: Checkpoint) -> None:
        brief, seed = self._brief, self._settings["seed"]
        drawn = brief.candidates.in_order(seed)
        self._judge(islice(drawn, BLIND_DRAWS), workers, checkpoint)
        if len(self.designs) == self._sets or self.designs.complete or self._deadline.passed:
            return
        if len(self.designs) < ENOUGH_HITS:
            drawn = self._from_tilings(drawn, Random(seed))
        self._judge(drawn, workers, checkpoint)

    def find_nearest_miss(self, cancel: Deadline) -> None:
        brief, settings, missed = self._brief, self._settings, self._with_status("unsolvable")
        if self.designs.ruled_out:
            missed[:0] = tiling_the_most(brief, settings, Deadline(MISS_SECONDS, cancel))
            del missed[FEW:]
        self.designs.nearest = nearest_miss(brief, missed, settings, Deadline(MISS_SECONDS, cancel))

    def _with_status(self, status: Status) -> list[Candidate]:
        return [candidate for candidate in self._status if self._status[candidate] == status]

    def _from_tilings(self, drawn: Iterator[Candidate], random: Random) -> Iterator[Candidate]:
        """Return the sets to go on with, which are still those `drawn` if tilings are no help."""
        designs, brief = self.designs, self._brief
        settings = until(self._deadline, self._settings)
        if narrowing := narrow_down(brief, settings, self._deadline):
            left = narrowing.left
            designs.undecided = len(left.intersection(self._with_status("unknown")))
            designs.ruled_out = brief.candidates.total - len(left.union(self._status))
            designs.cause = narrowing.untiled and untiled(narrowing.untiled)
            return iter(random.sample(sorted(left, key=brief.candidates.rank), len(left)))
        if designs or not seldom_tile(brief, self._with_status("unsolvable")[:FEW], settings):
            return drawn
        cuts = cut_sets(brief, settings, random)
        in_turns = ([*islice(cuts, CUTS_PER_DRAW), blind] for blind in drawn)
        return filter(None, chain.from_iterable(in_turns))

    def _judge(self, coming: Iterable[Candidate], workers: Workers, checkpoint: Checkpoint) -> None:
        """Go on until there are enough sets, all of these are tried, or the time is up."""
        designs, brief = self.designs, self._brief
        handed_out: dict[Puzzles, Candidate] = {}

        def slots() -> Iterator[Slot[Puzzles, Judgement]]:
            for candidate in coming:
                if candidate not in self._status:
                    self._status[candidate] = None
                    puzzles = brief.puzzles(candidate)
                    handed_out[puzzles] = candidate
                    kept = stored_judgement(checkpoint.get(content_key(puzzles[0])), brief.shapes)
                    yield Slot(puzzles, Judgement(*kept) if kept else None)

        def keep(puzzles: Puzzles, judgement: Judgement) -> None:
            checkpoint.put(content_key(puzzles[0]), judgement)

        work = one_by_one(partial(judge, self._settings))
        for puzzles, (status, solutions, _) in workers.fill(work, slots(), keep, self._deadline):
            self._status[handed_out.pop(puzzles)] = status
            designs.tried += 1
            designs.undecided += status == "unknown"
            if status == "solvable":
                design = Design(puzzles, tuple(Estimate(*each) for each in solutions))
                insort(designs, design, key=lambda each: each.solutions_per_position)
            if len(designs) == self._sets:
                break
        decided = designs.tried - designs.undecided + designs.ruled_out
        designs.complete = decided == brief.candidates.total


def search(brief: Brief, sets: int, settings: Settings, deadline: Deadline) -> Designs:
    """Find so many sets that keep the promise. If there is none, say why or how near one came."""
    searching = _Search(brief, whole("the number of sets", sets, 1), settings, deadline)
    designs = searching.designs
    settings["watch"].show(searching.progress)
    with open_checkpoint(settings["checkpoint"]) as checkpoint:
        checkpoint.claim(command="design", list_of_shapes=list(map(content_key, brief.shapes)))
        if cause := walled_off(brief):
            designs.cause, designs.ruled_out = cause, brief.candidates.total
            designs.complete = True
            return designs
        with workers_for(settings) as workers:
            searching.run(workers, checkpoint)
    if not (designs or designs.cause):
        searching.find_nearest_miss(until_cancelled(settings))
    return designs
