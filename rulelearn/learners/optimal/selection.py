"""The cost of a program, the pool of rules worth having, and the best set of them by branch and bound."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rulelearn.language.syntax import Rule
from rulelearn.search.budget import Budget

SMALLEST_RULE = 2
STEP = 400
"""The work in one step of `effort`: about one test of one short bitset, in Python."""


class Candidate(NamedTuple):
    rule: Rule
    size: int
    """Its literals, counting the head."""
    right: int
    """A bit for each positive example that it derives."""
    wrong: int
    """Likewise for the negative ones."""


def derived_by(program: Sequence[Candidate]) -> tuple[int, int]:
    """The bits of the positives and of the negatives."""
    right = wrong = 0
    for each in program:
        right, wrong = right | each.right, wrong | each.wrong
    return right, wrong


@dataclass(frozen=True)
class Prices:
    """Whole numbers, so that costs compare exactly."""

    literal: int
    missed: int
    wrong: int


class Selection:
    """The best program so far. Only one that costs less than `ceiling` counts."""

    def __init__(
        self,
        prices: Prices,
        positives: int,
        most_rules: int,
        ceiling: int,
        announce: Callable[[Sequence[Rule], int, int], None] = lambda *_: None,
    ) -> None:
        """`announce` is told each better program, with how many positives and negatives it derives."""
        self._announce = announce
        self._prices, self._positives, self._most_rules = prices, positives, most_rules
        self._pool: list[Candidate] = []
        self._smallest: dict[tuple[int, int], int] = {}
        self.cost = ceiling
        self.program: tuple[Candidate, ...] | None = None
        self.consider(())

    @property
    def allows_no_mistake(self) -> bool:
        return min(self._prices.missed, self._prices.wrong) >= self.cost

    def _cost_of(self, size: int, right: int, wrong: int) -> int:
        prices = self._prices
        return prices.literal * size + prices.missed * (self._positives - right) + prices.wrong * wrong

    def would_gain(self, size: int, right: int, wrong: int) -> bool:
        """Whether a program with these counts is better."""
        return self._cost_of(size, right, wrong) < self.cost

    def has_room_for(self, size: int, wrong: int = 0) -> bool:
        return self.would_gain(size, self._positives, wrong)

    def consider(self, program: tuple[Candidate, ...]) -> None:
        if len(program) <= self._most_rules:
            self.adopt(program)

    def adopt(self, program: tuple[Candidate, ...]) -> None:
        """Keep it if it is better, however many rules it has."""
        right, wrong = derived_by(program)
        counts = sum(each.size for each in program), right.bit_count(), wrong.bit_count()
        if self.would_gain(*counts):
            self.cost, self.program = self._cost_of(*counts), program
            self._announce([each.rule for each in program], *counts[1:])

    def could_use(self, size: int, right: int, wrong: int = 0) -> bool:
        """Whether a rule with these counts could be in a better program. If not, nor could a longer or narrower one.

        It must save more than it costs, and what it misses is either paid for or needs another rule.
        """
        prices = self._prices
        rest = prices.missed * (self._positives - right)
        if self._most_rules > 1:
            rest = min(rest, prices.literal * SMALLEST_RULE)
        own = prices.literal * size
        return own < prices.missed * right and own + prices.wrong * wrong + rest < self.cost

    def add(self, new: Candidate, budget: Budget) -> None:
        """Pool a rule, unless one that is no longer derives all its positives and none but its negatives."""
        if self._smallest.get((new.right, new.wrong), new.size + 1) <= new.size:
            return
        self._smallest[new.right, new.wrong] = new.size
        self.consider((new,))
        if not any(_is_as_good(old, new) for old in self._pool):
            self._pool = [*(old for old in self._pool if not _is_as_good(new, old)), new]
        budget.spend(len(self._pool) * self._step / 2)

    def choose(self, budget: Budget) -> None:
        """Find the best set of pooled rules."""
        self._branch((), (1 << self._positives) - 1, 0, self._pool, budget)

    @property
    def _step(self) -> float:
        return STEP * (1 + self._positives / 1000)

    def _branch(
        self, chosen: tuple[Candidate, ...], left: int, wrong: int, options: list[Candidate], budget: Budget
    ) -> None:
        """Take a positive that is left. Either one of the rules that derive it is chosen, or none of them is."""
        self.consider(chosen)
        room = self._most_rules - len(chosen)
        spent = self._prices.literal * sum(each.size for each in chosen)
        while room and options:
            budget.spend(10 * STEP + 3 * len(options) * self._step)
            options = [each for each in options if self._pays(each, left, spent, wrong)]
            least = spent + self._prices.wrong * wrong.bit_count() + self._least_for(left, options, room)
            if not options or least >= self.cost:
                return
            example = _scarce(left, options)
            deriving = [each for each in options if each.right & example]
            deriving.sort(key=lambda each: self._cost_per_positive(each, left, wrong))
            options = [each for each in options if not each.right & example]
            for at, each in enumerate(deriving, 1):
                others = deriving[at:] + options if room > 1 else []
                self._branch((*chosen, each), left & ~each.right, wrong | each.wrong, others, budget)

    def _pays(self, option: Candidate, left: int, spent: int, wrong: int) -> bool:
        own = self._prices.literal * option.size
        saves = self._prices.missed * (option.right & left).bit_count()
        return own < saves and spent + own + self._prices.wrong * (wrong | option.wrong).bit_count() < self.cost

    def _cost_per_positive(self, option: Candidate, left: int, wrong: int) -> float:
        cost = self._prices.literal * option.size + self._prices.wrong * (option.wrong & ~wrong).bit_count()
        return cost / (option.right & left).bit_count()

    def _least_for(self, left: int, options: list[Candidate], room: int) -> int:
        """A lower bound on the cost of the positives left: as many as can be are derived, at the best rate on offer."""
        reach, _ = derived_by(options)
        gains = [(each.right & left).bit_count() for each in options]
        derived = min((reach & left).bit_count(), sum(sorted(gains)[-room:]))
        rates = zip(options, gains, strict=True)
        literals = min((derived * self._prices.literal * each.size // gain for each, gain in rates), default=0)
        return literals + self._prices.missed * (left.bit_count() - derived)


def _is_as_good(one: Candidate, other: Candidate) -> bool:
    return one.size <= other.size and one.right & other.right == other.right and one.wrong & other.wrong == one.wrong


def _scarce(left: int, options: list[Candidate]) -> int:
    """The bit of a positive that few of the options derive, and at least one."""
    once = twice = thrice = 0
    for each in options:
        thrice |= twice & each.right
        twice |= once & each.right
        once |= each.right & left
    scarcest = once & ~twice or twice & ~thrice or once
    return scarcest & -scarcest
