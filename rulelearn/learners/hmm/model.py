"""A hidden Markov model as arrays, each of which is one predicate of the model's text."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from rulelearn.learners.hmm.kernels import Floats
from rulelearn.learners.hmm.spelling import Ending, backed_off, guess, shortfall
from rulelearn.learners.hmm.trellis import Chain
from rulelearn.values import Value

_TWIN_WEIGHT = 3.0
"""How much more a word's uses in another case count than its ending."""


@dataclass(frozen=True, eq=False)
class HiddenMarkovModel:
    states: Sequence[Value]
    symbols: Sequence[Value]
    start: Floats
    transitions: Floats
    emissions: Floats
    """By symbol and state. What a state's emissions lack of 1 is its chance of coining a word."""
    second_order: Floats | None = None
    """What a pair of states leaves unsettled goes as `transitions` say."""
    endings: Mapping[Ending, Floats] = field(default_factory=dict)
    coining: Floats | None = None
    """P(state | a coined word)."""
    coincidence: float = 0.0
    """The chance that a coined word is any one given word."""

    @cached_property
    def chain(self) -> Chain:
        pairs = None if self.second_order is None else backed_off(self.second_order, self.transitions)
        return Chain(self.start, self.transitions, pairs)

    def likelihoods(self, symbols: Sequence[Value]) -> Floats:
        """P(symbol | state), by symbol and state. A symbol that no state can emit says nothing: its row is all 1."""
        places = np.array([self._places.get(symbol, -1) for symbol in symbols], np.intp)
        found = np.where(places[:, np.newaxis] >= 0, self.emissions[places], 0.0)
        if self.coining is not None and len(symbols):
            guesses = np.array([self.guess(symbol) for symbol in symbols])
            found += guesses * self._coined_given_state
        found[~found.any(axis=1)] = 1.0
        return found

    def knows(self, symbol: Value) -> bool:
        return symbol in self._places

    def guess(self, word: Value) -> Floats:
        """P(state | spelling), from the word's ending and from the known words that differ from it only in case."""
        assert self.coining is not None
        belief = guess(word, self.endings, self.longest_suffix, self.coining)
        if twins := [self._places[each] for each in self.twins(word)]:
            uses = self.emissions[twins].sum(axis=0) * self._uses_per_probability
            belief = belief + _TWIN_WEIGHT * uses / max(uses.sum(), 1.0)
        return belief / float(belief.sum())

    def twins(self, word: Value) -> list[Value]:
        return [each for each in self._by_folded_case.get(str(word).casefold(), ()) if each != word]

    @cached_property
    def _places(self) -> dict[Value, int]:
        return {symbol: place for place, symbol in enumerate(self.symbols)}

    @cached_property
    def _by_folded_case(self) -> dict[str, list[Value]]:
        groups: dict[str, list[Value]] = defaultdict(list)
        for symbol in self.symbols:
            groups[str(symbol).casefold()].append(symbol)
        return groups

    @cached_property
    def longest_suffix(self) -> int:
        return max((len(suffix) for _, suffix in self.endings), default=0)

    @cached_property
    def _coined_given_state(self) -> Floats:
        """By Bayes' rule, what turns P(state | spelling) into the chance that the state coins just that word."""
        assert self.coining is not None
        chance = shortfall(self.emissions.T) * self.coincidence
        return np.divide(chance, self.coining, out=np.zeros_like(chance), where=self.coining > 0)

    @cached_property
    def _uses_per_probability(self) -> Floats:
        scale = self._coined_given_state
        return np.divide(1, scale, out=np.zeros_like(scale), where=scale > 0)
