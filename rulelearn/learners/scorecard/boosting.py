"""Add the rule that gains most, fit all points again, and drop the rules that the others have made idle."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rulelearn.core.bitset import unpack
from rulelearn.learners.scorecard.fitting import Columns, Fit
from rulelearn.learners.scorecard.losses import Loss
from rulelearn.learners.scorecard.proposals import Proposer
from rulelearn.learners.scorecard.settings import ScorecardSettings
from rulelearn.learners.scorecard.terms import Term
from rulelearn.progress import status
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import Floats

_RULES_A_SEARCH = 3
_RUNNERS_UP = 12
_TRIFLE = 1e-9
_FEW_RULES = 4
"""With more, a round varies too few of them to end the search if it finds nothing."""


class Card(NamedTuple):
    terms: tuple[Term, ...]
    fit: Fit

    def without(self, place: int) -> "Card":
        return Card((*self.terms[:place], *self.terms[place + 1 :]), self.fit.without_rule(place))


@dataclass(frozen=True)
class Booster:
    proposer: Proposer
    settings: ScorecardSettings
    size: Callable[[Sequence[Term]], int]
    """How many clauses some rules take."""
    run: Run

    def card(self, loss: Loss, terms: Sequence[Term] = ()) -> Card:
        return fitted(loss, terms, self.settings.shrinkage, self.proposer.directions.allows)

    def grow(self, card: Card, most: int, swapping: int = 0) -> Iterator[Card]:
        """Ever better cards of at most so many clauses. A full one swaps rules, for `swapping` more rounds."""
        pool: list[Term] = []
        idle = 0
        for turn in range(2 * most):
            swapping -= self.size(card.terms) >= most
            if self.run.is_overdue or swapping < 0 or idle > (len(card.terms) > _FEW_RULES):
                return
            status.info("searching for rule %d", len(card.terms) + 1)
            cards, pool = self._round(card, [*pool, *self.proposer.propose(card.fit, card.terms, turn)], most)
            yield from cards
            card, idle = (cards[-1], 0) if cards else (card, idle + 1)

    def _round(self, card: Card, proposed: Iterable[Term], most: int) -> tuple[list[Card], list[Term]]:
        """Adds the best rule, and a few that are then still half as good. Returns the cards, and the runners-up."""
        (pool, columns), cards, least = self._new(proposed, card), [], 0.0
        for _ in range(min(max(_RULES_A_SEARCH, card.fit.bases), len(pool))):
            merits = self._merits(pool, columns, card)
            best, *others = np.argsort(-merits, kind="stable")[: _RUNNERS_UP * card.fit.bases].tolist()
            if merits[best] <= least:
                break
            least = least or merits[best] / 2
            grown = Card((*card.terms, pool[best]), card.fit.with_rule(columns.take([best])))
            pool, columns = [pool[each] for each in others], columns.take(others)
            grown = self._pruned(grown, most, self._advantage(grown, card))
            if grown.terms != card.terms and self._advantage(grown, card) > 0:
                cards.append(card := grown)
        return cards, pool

    def _new(self, terms: Iterable[Term], card: Card) -> tuple[list[Term], Columns]:
        """Those that fire on enough rows, and not just where another does, or just where it does not."""
        weights, everything = card.fit.loss.weights, self.proposer.rows(())
        taken = [(each, self.proposer.rows(each.tests)) for each in card.terms]
        seen = {(each[1:], side.tobytes()) for each, rows in taken for side in (rows, everything & ~rows)}
        found = []
        for term in sorted(
            dict.fromkeys(terms), key=lambda each: (len(each.tests), sum(c.is_negated for c in each.tests))
        ):
            rows = self.proposer.rows(term.tests)
            if (key := (term[1:], rows.tobytes())) not in seen:
                seen.add(key)
                if weights @ unpack(rows, len(weights)) >= self.settings.min_coverage:
                    found.append((term, rows))
        values = np.empty((len(found), len(weights)))
        for line, (term, rows) in zip(values, found, strict=True):
            line[:] = term.values(rows, len(weights))
        return [term for term, _ in found], Columns.of(values, [term.output for term, _ in found], weights)

    def _merits(self, pool: Sequence[Term], columns: Columns, card: Card) -> Floats:
        """The gain of each above its price, marked down if it brings helpers."""
        gains, size = card.fit.gains(columns), self.size(card.terms)
        merits = [
            (abs(gain) - self.proposer.price(term)) / (self.size([*card.terms, term]) - size) ** 0.5
            if self.proposer.directions.allows(term, gain)
            else -np.inf
            for term, gain in zip(pool, gains.tolist(), strict=True)
        ]
        return _coarse(np.array(merits))

    def _advantage(self, card: Card, other: Card) -> float:
        prices = [sum(map(self.proposer.price, each.terms)) for each in (card, other)]
        return card.fit.gain_over(other.fit) - prices[0] + prices[1]

    def _pruned(self, card: Card, most: int, newest: float) -> Card:
        """Without the rules that go against a direction, do not fit, or together are worth under half the newest."""
        allowance = max(newest / 2, _TRIFLE)
        while card.terms:
            worths = _coarse(card.fit.costs() - [self.proposer.price(each) for each in card.terms])
            worths[_contrary(card, self.proposer.directions.allows)] = -np.inf
            weakest = len(worths) - 1 - int(worths[::-1].argmin())
            must_go = worths[weakest] == -np.inf or self.size(card.terms) > most
            if not must_go and worths[weakest] >= allowance:
                break
            smaller = card.without(weakest)
            allowance -= max(self._advantage(card, smaller), 0)  # `costs` underrates a rule with no exception
            if not must_go and allowance <= 0:
                break
            card = smaller
        return card


def fitted(loss: Loss, terms: Sequence[Term], shrinkage: float, allows: Callable[[Term, float], bool]) -> Card:
    """The rules with their points, less any whose points would go against a direction."""
    bases, size = loss.targets.shape
    values = np.ones((bases + len(terms), size))
    for line, term in zip(values[bases:], terms, strict=True):
        line[:] = term.values(term.rows(), size)
    card = Card(tuple(terms), Fit.of(loss, values, [each.output for each in terms], shrinkage))
    while contrary := _contrary(card, allows):
        card = card.without(contrary[-1])
    return card


def _contrary(card: Card, allows: Callable[[Term, float], bool]) -> list[int]:
    points = card.fit.points[card.fit.bases :].tolist()
    return [place for place, term in enumerate(card.terms) if not allows(term, points[place])]


def _coarse(merits: Floats) -> Floats:
    """Rounding error, which differs between machines, should decide no tie."""
    return merits.astype(np.float32).astype(np.float64)
