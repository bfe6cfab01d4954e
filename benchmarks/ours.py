"""Our side of each measurement: from the parsed puzzle to the checked answer."""

from typing import Any

import polysolve as ps
from polysolve.clock import clock


def call(function: str, puzzle: Any, keywords: dict[str, Any]) -> tuple[Any, float]:
    """Time a public function, on one thread unless the keywords say otherwise."""
    began = clock.now()
    answer = getattr(ps, function)(puzzle, **{"threads": 1} | keywords)
    seconds = clock.now() - began
    return answer.status if isinstance(answer, ps.Verdict | ps.Report) else answer, seconds
