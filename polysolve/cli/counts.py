"""Run each kind of count, and put its result into words and JSON."""

from dataclasses import replace
from typing import Any, NamedTuple

from rich.text import Text

from polysolve import api
from polysolve.base.deadline import clock
from polysolve.base.values import printable
from polysolve.base.words import counted
from polysolve.cli.exits import Exit
from polysolve.cli.output import console, print_json
from polysolve.cli.progress import duration, progress_bar
from polysolve.cover.problem import ExactCover
from polysolve.cover.subject import Subject
from polysolve.model.documents import Document
from polysolve.model.puzzle import Puzzle, is_flat
from polysolve.options import Settings
from polysolve.parallel.settings import BatchSettings
from polysolve.results.counts import Convention
from polysolve.results.documents import result_document, verdict_document

ASSEMBLY_SECONDS = 30  # at least, for the plain count beside a buildable one
CONVENTIONS = {
    "distinct": "distinct up to rotation and reflection",
    "rotations-only": "distinct up to rotation",
    "raw": "raw",
}


class Question(NamedTuple):
    subject: Subject
    asked: Convention
    settings: Settings

    @property
    def convention(self) -> Convention:
        return "raw" if isinstance(self.subject, ExactCover) else self.asked

    @property
    def terms(self) -> str:
        """Say what is counted."""
        if isinstance(self.subject, ExactCover):
            return "of the exact cover"
        return f"({CONVENTIONS[self.convention]}; moves: {self.subject.moves})"

    @property
    def nouns(self) -> tuple[str, str]:
        """Name one of what is counted, and several. In a solid, they need not come apart."""
        is_solid = isinstance(self.subject, Puzzle) and not is_flat(self.subject)
        return ("assembly", "assemblies") if is_solid else ("solution", "solutions")

    def counted(self, number: int) -> str:
        return counted(number, *self.nouns)

    def keywords(self, *names: str) -> dict[str, Any]:
        """Return some settings as the public functions take them."""
        return {name: getattr(self.settings, name) for name in ("seed", "time_limit", *names)}


class Reply(NamedTuple):
    question: Question
    fields: Document
    text: Text | str
    status: Exit = Exit.YES

    def show(self, json: bool) -> Exit:
        subject, terms = self.question.subject, {"convention": self.question.convention}
        if json:
            moves = {"moves": subject.moves} if isinstance(subject, Puzzle) else {}
            print_json(result_document(subject, self.fields | terms | moves))
        else:
            console().print(self.text)
        return self.status


def exact(question: Question, limit: int | None, batch: BatchSettings) -> Reply:
    began = clock.now()
    with progress_bar() as update:
        result = api.run_count(
            *question, batch, limit, lambda now: update(f"{now.found:,} found", now.share)
        )
    seconds = clock.now() - began
    fields = {
        "count": result.found,
        "complete": result.complete,
        "seconds": round(seconds, 6),
        "engine": result.engine,
    }
    found = question.counted(result.found)
    if question.settings.buildable:
        fields["assemblies"] = total = _assemblies(question, seconds) if result.complete else None
        found = counted(result.found, "buildable solution")
        found += "" if total is None else f" of {counted(total, 'assembly', 'assemblies')}"
    words = f"{found} {question.terms} in {duration(seconds)}"
    if result.verdict is not None:
        fields |= verdict_document(result.verdict)
        words += f": {printable(str(result.verdict.reason))}"
    if result.complete:
        return Reply(question, fields, words + ".")
    words += f": {result.obstacle}" if result.obstacle else ""
    return Reply(question, fields, f"Stopped at a limit, with at least {words}.", Exit.UNKNOWN)


def _assemblies(question: Question, seconds_spent: float) -> int | None:
    """Count them all, if that is quick. Locks can settle far more than any search could count."""
    limit = question.settings.time_limit
    seconds = max(seconds_spent, ASSEMBLY_SECONDS)
    seconds = seconds if limit is None else max(min(seconds, limit - seconds_spent), 0)
    settings = replace(question.settings, buildable=False, keeps_groups=True, time_limit=seconds)
    result = api.run_count(question.subject, question.asked, settings, BatchSettings(), None)
    return result.found if result.complete else None


def estimated(question: Question) -> Reply:
    began = clock.now()
    value, error = api.estimate(
        question.subject,
        raw=question.asked == "raw",
        rotations_only=question.asked == "rotations-only",
        **question.keywords(),
    )
    fields = {
        "estimate": value,
        "error": error,
        "complete": False,
        "seconds": round(clock.now() - began, 6),
    }
    if not value:
        return Reply(
            question, fields, f"The samples met no {question.nouns[0]}; there may still be some."
        )
    return Reply(
        question, fields, f"About {value:.3g} ± {error:.2g} {question.nouns[1]} {question.terms}."
    )
