"""The words for a proof by numbers: what the cells add up to, and why the pieces cannot."""

from collections import defaultdict
from typing import NamedTuple

from polysolve.base.words import counted, in_words
from polysolve.checkers.proofs import Weighing
from polysolve.model.weighing import can_add_up, extremes_of
from polysolve.results.answers import Proof

MOST_LISTED = 4  # sorts of piece, names of one sort, or sums of one piece
FARTHEST = 30  # from the target's sum, that the nearest sums are looked for

_OPENINGS = {
    frozenset({1, -1}): "Count each dark cell as 1 and each light one as -1.",
    frozenset({1, 0}): "Count each dark cell as 1 and each light one as 0.",
}

Sorts = dict[tuple[int, ...], list[str]]  # the pieces' names, by the sums that each can cover


class Telling(NamedTuple):
    words: str
    named: list[tuple[str, list[str]]]  # the pieces that they speak of, under their titles


def sums_told(weighing: Weighing | None, proof: Proof, weights: set[int]) -> Telling:
    """Tell a proof whose cells have those weights. A large target is not weighed."""
    opening = _OPENINGS.get(frozenset(weights), "Give each cell the number shown.")
    if weighing is None:
        return Telling(f"{opening} The pieces cannot add up to what the cells do.", [])
    total, modulus = weighing.total, proof.modulus
    sorts = _sorts(weighing, modulus)
    if weights == {1, -1} and not modulus and (parity := _odd_number(weighing, sorts)):
        return parity
    sentences = [opening, f"The cells to fill add up to {total}."]
    if modulus:
        sentences.append(
            f"Leave out multiples of {modulus} from every sum, so that this is {total % modulus}."
        )
    named = []
    if 0 < len(sorts) <= MOST_LISTED:
        clauses = [f"{_who(names, weighing)} {_values(sums)}" for sums, names in sorts.items()]
        sentences.append(f"Wherever it lies, {'; '.join(clauses)}.")
        named = [(f"What covers {_values(sums)}:", names) for sums, names in sorts.items()]
    return Telling(" ".join([*sentences, _conclusion(weighing, modulus)]), named)


def _sorts(weighing: Weighing, modulus: int | None) -> Sorts:
    sorts = defaultdict(list)
    for name, (weights, _, most) in weighing.pieces.items():
        if most and weights:
            sums = {each % modulus for each in weights} if modulus else weights
            sorts[tuple(sorted(sums))].append(name)
    return sorts


def _odd_number(weighing: Weighing, sorts: Sorts) -> Telling | None:
    """Tell the classic case: the colours are level, and an odd number of pieces upset them."""
    uneven = [(sums, names) for sums, names in sorts.items() if sums != (0,)]
    if weighing.total or _may_stay_empty(weighing) or len(uneven) != 1:
        return None
    [(sums, names)] = uneven
    least, most = _copies(names, weighing)
    if sums != (-sums[-1], sums[-1]) or least != most or most % 2 == 0:
        return None
    surplus = f"{sums[-1]} more of one colour"
    these = f"these {most} pieces cover" if most > 1 else f"{names[0]} covers"
    sentences = [
        "There are as many dark cells to fill as light ones.",
        f"Wherever {'they lie' if most > 1 else 'it lies'}, {these} {surplus} than of the other.",
        *(["The other pieces cover both alike."] if (0,) in sorts else []),
        "An odd number of them cannot cancel." if most > 1 else "Nothing can cancel that.",
    ]
    return Telling(" ".join(sentences), [(f"The {counted(most, 'piece')} with {surplus}:", names)])


def _copies(names: list[str], weighing: Weighing) -> tuple[int, int]:
    """Return the least and the most copies that some pieces have together."""
    _, lows, highs = zip(*map(weighing.pieces.__getitem__, names), strict=True)
    return sum(lows), sum(highs)


def _who(names: list[str], weighing: Weighing) -> str:
    least, most = _copies(names, weighing)
    if least == most == len(names) <= MOST_LISTED:
        return f"each of {in_words(names)} covers" if most > 1 else f"{names[0]} covers"
    if most == 1:
        return f"{names[0]}, if it is used, covers"
    noun = f"copies of {names[0]}" if len(names) == 1 else "pieces"
    span = f"{least} to {most}" if least else f"up to {most}"
    return f"each of {most if least == most else span} {noun} covers"


def _values(sums: tuple[int, ...]) -> str:
    if len(sums) > MOST_LISTED:
        return f"one of {len(sums)} sums from {sums[0]} to {sums[-1]}"
    return in_words(list(map(str, sums)), "or")


def _may_stay_empty(weighing: Weighing) -> bool:
    return any(most and weights for weights, _, most in weighing.gaps)


def _conclusion(weighing: Weighing, modulus: int | None) -> str:
    total, choices = weighing.total, weighing.choices
    who = "The pieces and the empty cells" if _may_stay_empty(weighing) else "The pieces"
    if modulus:
        return f"{who} together never make {total % modulus}."
    low, high = extremes_of(choices)
    if not low <= total <= high:
        bound = f"at most {high}" if total > high else f"at least {low}"
        return f"{who} together make {bound}, never {total}."
    nearby = (range(total + way, total + way * FARTHEST, way) for way in (-1, 1))
    nearest = [next((s for s in sums if can_add_up(choices, s, None)), None) for sums in nearby]
    if None in nearest:
        return f"{who} together never make {total}."
    return f"{who} together can make {nearest[0]} or {nearest[1]}, but never {total}."
