"""Check a result that is an object, by the document that it would be saved as."""

import json
import os
from collections.abc import Callable, Iterable

from polysolve.base.errors import InputError, quoted
from polysolve.base.uses import PathLike
from polysolve.base.values import is_list
from polysolve.formats.audit import audit_document, audit_file
from polysolve.formats.contents import check_one_problem
from polysolve.results.answers import Solution, Verdict
from polysolve.results.audit import Audit
from polysolve.results.challenge import Challenge
from polysolve.results.documents import challenges_document, packing_document, solved_document
from polysolve.results.packing import Packing
from polysolve.results.report import BadInput, Report
from polysolve.results.streams import JSON_LINES

Result = Solution | Verdict | Report | BadInput | Packing | Challenge
Checkable = Result | Iterable[Result] | PathLike


def audit_anything(
    thing: Checkable, problem: int | None, watch: Callable[[Audit, float], None] = lambda *_: None
) -> Audit:
    if isinstance(thing, str | os.PathLike):
        return audit_file(thing, problem, watch)
    check_one_problem(problem)
    audit, is_empty = Audit(), True
    for result in thing if is_list(thing) and not isinstance(thing, Result) else [thing]:
        _add(result, audit)
        is_empty = False
        watch(audit, 0.0)
    if is_empty:
        raise InputError("the list is empty, so there is nothing to check")
    return audit


def _add(result: object, audit: Audit) -> None:
    match result:
        case Solution() | Verdict():
            audit_document(solved_document(result), audit)
        case Report() | BadInput():
            audit_document(json.loads("".join(JSON_LINES.entry(result.name, result))), audit)
        case Packing():
            audit_document(packing_document(result), audit)
        case Challenge():
            audit_document(challenges_document([result]), audit)
        case _:
            raise InputError(
                f"cannot check {quoted(result)}; give a solution, a verdict, a report, a packing, "
                "a challenge, a list of those, or a file"
            )
