"""Replay the steps of a certificate on an exact cover.

It is plain Python, makes no choices, and shares no code with any search. docs/certificates.md has
the rules. A set of options is an integer with a bit for each, and `serving` has one for each item.
"""

from array import array
from collections.abc import Iterator, Sequence
from hashlib import sha256

from polysolve.base.errors import WrongAnswer
from polysolve.checkers.plain_cover import Bounds, Option

BRANCH, BRANCH_AND_REMEMBER, RULE_OUT, REFER = range(4)  # a step is 4 * its subject + its kind


def replay(
    bounds: Sequence[Bounds], options: Sequence[Option], serving: list[int], steps: Iterator[int]
) -> None:
    """Raise WrongAnswer unless the steps show that no set of options keeps all the bounds."""
    least, most = [low for low, _ in bounds], [high for _, high in bounds]
    telling = [low if high is None else high for low, high in bounds]  # more uses change nothing
    used, refuted = [0] * len(bounds), set[bytes]()

    def remainder() -> bytes:
        return sha256(array("q", map(min, used, telling))).digest()

    def choose(option: int, alive: int) -> Iterator[int]:
        for item in options[option]:
            used[item] += 1
            if used[item] == most[item]:
                alive ^= alive & serving[item]
        yield alive
        for item in options[option]:
            used[item] -= 1

    def refute(alive: int) -> Iterator[int]:
        """Read one refutation. Yield the options alive in each remainder that it relies on."""
        subject, kind = divmod(next(steps, -1), 4)
        while kind == RULE_OUT:
            if not alive >> subject & 1:
                raise WrongAnswer(f"it rules out option {subject}, which is not alive")
            yield from choose(subject, alive)
            alive ^= 1 << subject
            subject, kind = divmod(next(steps, -1), 4)
        if subject < 0:
            raise WrongAnswer("its steps end before every possibility is refuted")
        if kind == REFER:
            if subject or remainder() not in refuted:
                raise WrongAnswer("it refers to a remainder that it has not refuted")
            return
        if subject >= len(bounds) or (lacking := least[subject] - used[subject]) <= 0:
            raise WrongAnswer(f"it branches on item {subject}, which is not needed there")
        while (candidates := alive & serving[subject]).bit_count() >= lacking:
            lowest = candidates & -candidates
            yield from choose(lowest.bit_length() - 1, alive)
            alive ^= lowest
        if kind == BRANCH_AND_REMEMBER:
            refuted.add(remainder())

    alive = (1 << len(options)) - 1
    for item, high in enumerate(most):
        if high == 0:
            alive &= ~serving[item]
    unfinished = [refute(alive)]  # as a recursion could be thousands deep
    while unfinished:
        if (relied_on := next(unfinished[-1], None)) is None:
            unfinished.pop()
        else:
            unfinished.append(refute(relied_on))
    if next(steps, None) is not None:
        raise WrongAnswer("it goes on after its refutation has ended")
