"""The sets of pieces that some constraints allow, in a seeded order.

A *recipe* says how many pieces of each size a set has. Recipes are drawn with equal chances,
since nearly all sets would otherwise be of the largest pieces alone.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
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
        self.stock, self.quotas, self.repeats = stock, quotas, repeats
        self._ranks = {kind: (size, n) for size in stock for n, kind in enumerate(stock[size])}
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
            candidate = self.draw(random)
            if candidate not in seen:
                seen.add(candidate)
                yield candidate

    def draw(self, random: Random) -> Candidate:
        return self._one_of(self.random_recipe(random), random)

    def random_recipe(self, random: Random) -> Recipe:
        return self._recipe(random.randrange(self._recipes))

    @cached_property
    def most(self) -> dict[int, int]:
        """By size: the most pieces that any set has."""
        most, goals = {}, {self._goal}
        for turn, size in enumerate(self._sizes, 1):
            choices = {choice for goal in goals for choice in self._choices(size, *goal)}
            possible = [(number, rest) for number, rest in choices if self._ways(turn, *rest)[0]]
            most[size] = max((number for number, _ in possible), default=0)
            goals = {rest for _, rest in possible}
        return most

    def made_of(self, pieces: Sequence[Polycube]) -> Candidate | None:
        """Return the set of some pieces in their canonical forms, or None if it is not allowed."""
        volume, count = self._goal
        sizes = list(map(len, pieces))
        is_allowed = (
            sum(sizes) == volume
            and count in (None, len(pieces))
            and all(sizes.count(size) == number for size, number in self.quotas.items())
            and all(piece in self._ranks for piece in pieces)
            and (self.repeats or len(set(pieces)) == len(pieces))
        )
        return tuple(sorted(pieces, key=self._ranks.__getitem__)) if is_allowed else None

    def rank(self, candidate: Candidate) -> list[tuple[int, int]]:
        """Give sets an order that is the same in every run."""
        return [self._ranks[piece] for piece in candidate]

    def _count_ways(self, turn: int, volume: int, count: int | None) -> tuple[int, int]:
        """Return how many recipes, and how many sets, use the sizes from this turn on."""
        if turn == len(self._sizes):
            return (0, 0) if volume or count else (1, 1)
        recipes = sets = 0
        kinds = len(self.stock[self._sizes[turn]])
        for number, rest in self._choices(self._sizes[turn], volume, count):
            more_recipes, more_sets = self._ways(turn + 1, *rest)
            recipes += more_recipes
            sets += more_sets * comb(kinds + max(number - 1, 0) * self.repeats, number)
        return recipes, sets

    def _choices(
        self, size: int, volume: int, count: int | None
    ) -> Iterator[tuple[int, tuple[int, int | None]]]:
        """Yield each number of pieces that a size can have, with the volume and count then left."""
        supply = len(self.stock[size]) * (volume if self.repeats else 1)
        most = min(volume // size, supply, volume if count is None else count)
        for number in range(most + 1):
            if self.quotas.get(size, number) == number:
                yield number, (volume - size * number, None if count is None else count - number)

    def _recipe(self, rank: int) -> Recipe:
        recipe, goal = {}, self._goal
        for turn, size in enumerate(self._sizes):
            for number, rest in self._choices(size, *goal):
                if rank < (recipes := self._ways(turn + 1, *rest)[0]):
                    recipe[size], goal = number, rest
                    break
                rank -= recipes
        return recipe

    def _all_of(self, recipe: Recipe) -> Iterator[Candidate]:
        choose = combinations_with_replacement if self.repeats else combinations
        for parts in product(*(choose(self.stock[size], n) for size, n in recipe.items())):
            yield tuple(chain.from_iterable(parts))

    def _one_of(self, recipe: Recipe, random: Random) -> Candidate:
        pieces: list[Polycube] = []
        for size, number in recipe.items():
            kinds = range(len(self.stock[size]))
            drawn = (
                random.choices(kinds, k=number) if self.repeats else random.sample(kinds, number)
            )
            pieces += (self.stock[size][kind] for kind in sorted(drawn))
        return tuple(pieces)
