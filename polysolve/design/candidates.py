"""The sets of pieces that some constraints allow, in a seeded order.

A *recipe* says how many pieces of each size a set has. Recipes are drawn with equal chances,
since nearly all sets would otherwise be of the largest pieces alone.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, combinations, combinations_with_replacement, product
from math import comb
from random import Random

from polysolve.geometry.polycube import Polycube

Candidate = tuple[Polycube, ...]  # smallest first, and equal pieces together
Recipe = dict[int, int]

MOST_LISTED = 20_000  # sets; so few are all tried, in a shuffled order


class Candidates:
    """Sets of `volume` cubes from a stock of shapes by size.

    `quotas` fixes the number of pieces of some sizes, and `count` that of all together.
    """

    def __init__(
        self,
        stock: Mapping[int, Sequence[Polycube]],
        volume: int,
        quotas: Mapping[int, int],
        count: int | None,
        repeats: bool,
    ) -> None:
        self._stock, self._quotas, self._repeats = stock, quotas, repeats
        self._sizes, self._goal = sorted(stock), (volume, count)
        self._ways = cache(self._count_ways)
        self._recipes, self.total = self._ways(0, *self._goal)

    def in_order(self, seed: int) -> Iterator[Candidate]:
        """Yield no set twice."""
        random = Random(seed)
        if self.total <= MOST_LISTED:
            every = [each for n in range(self._recipes) for each in self._all_of(self._recipe(n))]
            random.shuffle(every)
            yield from every
            return
        seen: set[Candidate] = set()
        while len(seen) < self.total:
            candidate = self._one_of(self._recipe(random.randrange(self._recipes)), random)
            if candidate not in seen:
                seen.add(candidate)
                yield candidate

    def _count_ways(self, turn: int, volume: int, count: int | None) -> tuple[int, int]:
        """Return how many recipes, and how many sets, use the sizes from this turn on."""
        if turn == len(self._sizes):
            return (0, 0) if volume or count else (1, 1)
        recipes = sets = 0
        kinds = len(self._stock[self._sizes[turn]])
        for number, rest in self._choices(turn, volume, count):
            more_recipes, more_sets = self._ways(turn + 1, *rest)
            recipes += more_recipes
            sets += more_sets * comb(kinds + max(number - 1, 0) * self._repeats, number)
        return recipes, sets

    def _choices(
        self, turn: int, volume: int, count: int | None
    ) -> Iterator[tuple[int, tuple[int, int | None]]]:
        """Yield each number of pieces that a size can have, with the volume and count then left."""
        size = self._sizes[turn]
        supply = len(self._stock[size]) * (volume if self._repeats else 1)
        most = min(volume // size, supply, volume if count is None else count)
        for number in range(most + 1):
            if self._quotas.get(size, number) == number:
                yield number, (volume - size * number, None if count is None else count - number)

    def _recipe(self, rank: int) -> Recipe:
        recipe, goal = {}, self._goal
        for turn, size in enumerate(self._sizes):
            for number, rest in self._choices(turn, *goal):
                if rank < (recipes := self._ways(turn + 1, *rest)[0]):
                    recipe[size], goal = number, rest
                    break
                rank -= recipes
        return recipe

    def _all_of(self, recipe: Recipe) -> Iterator[Candidate]:
        choose = combinations_with_replacement if self._repeats else combinations
        for parts in product(*(choose(self._stock[size], n) for size, n in recipe.items())):
            yield tuple(chain.from_iterable(parts))

    def _one_of(self, recipe: Recipe, random: Random) -> Candidate:
        pieces: list[Polycube] = []
        for size, number in recipe.items():
            kinds = range(len(self._stock[size]))
            drawn = (
                random.choices(kinds, k=number) if self._repeats else random.sample(kinds, number)
            )
            pieces += (self._stock[size][kind] for kind in sorted(drawn))
        return tuple(pieces)


def quotas_of(sizes: Sequence[int], one_cube: bool = True) -> dict[int, int]:
    """A list that repeats a size gives the size of every piece.

    >>> quotas_of([4, 5, 6]), quotas_of([3, 4, 4])
    ({1: 1}, {1: 1, 3: 1, 4: 2})
    """
    return ({1: 1} if one_cube else {}) | (Counter(sizes) if len(set(sizes)) < len(sizes) else {})
