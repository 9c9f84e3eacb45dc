"""Drawing members of a population, the fitter more often. One may be drawn many times."""

from collections.abc import Callable, Sequence
from random import Random

_RIVALS = 4


def proportionate(fitness: Sequence[float], number: int, chance: Random) -> list[int]:
    """Each with its share of the total fitness as its probability."""
    return chance.choices(range(len(fitness)), fitness if any(fitness) else None, k=number)


def tournament(fitness: Sequence[float], number: int, chance: Random) -> list[int]:
    """Each time, the fittest of a few that are drawn evenly."""
    rivals = chance.choices(range(len(fitness)), k=number * _RIVALS)
    return [max(rivals[each::number], key=fitness.__getitem__) for each in range(number)]


SELECTIONS: dict[str, Callable[[Sequence[float], int, Random], list[int]]] = {
    "proportionate": proportionate,
    "tournament": tournament,
}
