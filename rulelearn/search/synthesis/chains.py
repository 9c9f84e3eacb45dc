"""Examples unrolled by one step, and the choice of guards along them.

With the step fixed, an example makes a chain of calls, and a derivation is just the call at which a base rule ends
it. So a guard is a mask over the derivations, and thousands are judged at once.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.dictionary import Dictionary
from rulelearn.search.bindings import Mask
from rulelearn.search.budget import Budget
from rulelearn.search.mdl import Floats
from rulelearn.search.synthesis.expressions import Application, Code, Expression, State, literals_of
from rulelearn.search.synthesis.guards import A_BIT, GuardMaker, Guards
from rulelearn.search.synthesis.schemes import Clause
from rulelearn.tasks.procedures import SEQUENCE, kind_of
from rulelearn.values import EXACT_IN_A_FLOAT

_Counts = TypeVar("_Counts", float, NDArray[np.intp])
Function: TypeAlias = Callable[[State], Code]

MISS = 2.0
"""In literals, for a positive that is not derived. At 1, ten could pay for no recursion; at 3, one would buy a rule.

A negative that is derived costs 1, so that a wrong label buys no guard.
"""
CONSISTENCY = 2.0
"""What a program with no mistake is let off."""
_NO_FUNCTION = 3.0
"""For a program that offers some output among several. It also pays the bits that say which (the size principle)."""
_LONGEST = 300
_MOST_OUTPUTS = 256
_BEAM, _MOST_GUARDS = 6, 4
_CELLS_A_UNIT = 150
"""Of a mask. A unit of work is one expression on one state."""


class Case(NamedTuple):
    inputs: State
    output: int
    """0 if the target has none."""
    is_positive: bool


class Chain(NamedTuple):
    case: Case
    states: list[State]
    is_endless: bool
    """Whether it goes on after these, unless a guard stops it."""


@dataclass(frozen=True, eq=False)
class Candidate:
    recursive: tuple[Clause, ...]
    bases: tuple[Clause, ...]
    reached: Mask
    """The calls that the recursive rules lead to."""
    ended: Mask
    """Those at which the last base rule applies."""
    right: Mask
    """Those from which that rule gives the example's output."""
    settled: tuple[Mask, Mask]
    """The same two, for the base rules before it."""
    cost: float = np.inf
    mistakes: int = 0
    doubt: float = 0.0
    """The part of its cost that is for offering several outputs."""

    @property
    def size(self) -> float:
        return sum(each.cost for each in (*self.recursive, *self.bases))


def penalty(missed: _Counts, mistakes: _Counts) -> Any:
    return (MISS - 1) * missed + mistakes - CONSISTENCY * (mistakes == 0)


def unroll(case: Case, step: Sequence[Expression], dictionary: Dictionary) -> Chain | None:
    """None if it has no end, not even where a number falls below zero."""
    states = {(state := case.inputs): None}
    for _ in range(min(sum(_measure(each, dictionary) for each in case.inputs) + 2, _LONGEST)):
        state = tuple(each.of(state) for each in step)
        if not step or None in state or state in states:
            last = dictionary.numbers(np.array(next(reversed(states)), np.int32))
            has_overflowed = len(states) > 1 and (abs(last) > EXACT_IN_A_FLOAT).any()
            return None if has_overflowed else Chain(case, list(states), False)
        states[state] = None
    for length, state in enumerate(states, 1):
        if (dictionary.numbers(np.array(state, np.int32)) < 0).any():
            return Chain(case, list(states)[:length], True)
    return None


def _measure(code: Code, dictionary: Dictionary) -> int:
    """The most steps that a recursion on this value could take."""
    assert code is not None
    kind = kind_of(code, dictionary)
    return len(dictionary.unroll(code)[0]) if kind == SEQUENCE else code if code >= 0 else _LONGEST


def may_give(chain: Chain, combiners: Sequence[Function], base: Function, budget: Budget) -> bool:
    """Whether the rules give the example's output if they have no guards."""
    outputs: set[Code] = set()
    for state in reversed(chain.states):
        budget.charge(2 + 2 * len(outputs) * len(combiners))
        outputs = {combine((*state, each)) for each in outputs for combine in combiners}
        outputs.add(base(state))
        outputs.discard(None)
        if len(combiners) > 1 and len(outputs) > _MOST_OUTPUTS:
            return True
    return chain.case.output in outputs


class Unrolled:
    def __init__(
        self, step: tuple[Expression, ...], chains: Sequence[Chain], maker: GuardMaker, budget: Budget
    ) -> None:
        self.step, self._chains, self._maker, self._budget = step, chains, maker, budget
        self._prices = cache(self._priced)
        self.positives = sorted((each for each in chains if each.case.is_positive), key=lambda each: len(each.states))
        self.states = [state for each in chains for state in each.states]
        self._starts = np.array([0, *accumulate(len(each.states) for each in chains)][:-1])
        self._is_positive = np.array([each.case.is_positive for each in chains])
        self._is_cut = np.array(
            [each.is_endless and state is each.states[-1] for each in chains for state in each.states]
        )

    @cached_property
    def guards(self) -> Guards:
        self._budget.charge(len(self.states) * len(self._maker))
        return self._maker.over(self.states, literals_of(*self.step))

    def start(self, recursive: tuple[Clause, ...]) -> Candidate:
        """With no base rule, it derives nothing."""
        none = np.zeros(len(self.states), np.bool_)
        return Candidate(
            recursive, (), ~none, none, none, (none, none), MISS * len(self.positives), len(self.positives)
        )

    def missed(self, known: Candidate) -> list[Chain]:
        """The positives that it does not derive."""
        covered = np.logical_or.reduceat(known.reached & ((known.ended & known.right) | known.settled[1]), self._starts)
        return [self._chains[at] for at in np.flatnonzero(self._is_positive & ~covered).tolist()]

    def with_base(self, known: Candidate, combine: Function, base: Function, clause: Clause, least: float) -> Candidate:
        """One more base rule, with the guards that suit it best. The first also guards the recursive rules.

        Guards are not tried where they could not bring the cost under `least`.
        """
        outputs = [each for chain in self._chains for each in self._outputs(chain, combine, base)]
        wanted = [each.case.output for each in self._chains for _ in each.states]
        ended = np.array([each is not None for each in outputs])
        right = np.array([one == other for one, other in zip(outputs, wanted, strict=True)])
        settled = known.settled[0] | known.ended, known.settled[1] | (known.ended & known.right)
        beam = [Candidate(known.recursive, (*known.bases, clause), known.reached, ended, right, settled)]
        found = self._judged(beam[0], beam[0].reached[None], ended[None], np.zeros(1), lambda _: beam[0])
        for _ in range(_MOST_GUARDS):
            narrower = sorted((x for each in beam for x in self._narrower(each)), key=lambda each: each[0])
            distinct = {(x.reached.tobytes(), x.ended.tobytes()): x for _, x in reversed(narrower)}
            beam = [x for _, x in narrower if distinct[x.reached.tobytes(), x.ended.tobytes()] is x][:_BEAM]
            found += narrower
            least = min(least, *(each.cost for _, each in found))
            beam = [each for each in beam if each.size + 1 - CONSISTENCY < least]
        return min((each for _, each in found), key=lambda each: each.cost)

    def _outputs(self, chain: Chain, combine: Function, base: Function) -> list[Code]:
        """For each call, the example's output if the base rule ends the chain there."""
        outputs: list[Code] = []
        for state in reversed(chain.states):
            outputs = [base(state), *(None if each is None else combine((*state, each)) for each in outputs)]
        self._budget.charge(len(outputs) ** 2)
        return outputs

    @cached_property
    def _leads_on(self) -> Mask:
        """For each guard of a recursive rule, the calls that are still reached."""
        fails = ~self.guards.passes
        failures: NDArray[np.intp] = np.cumsum(fails, axis=1) - fails
        firsts = np.repeat(self._starts, [len(each.states) for each in self._chains])
        return np.asarray(failures == failures[:, firsts])

    def _priced(self, free: frozenset[Application]) -> Floats:
        """What each guard adds to a rule that has these literals."""
        self._budget.charge(len(self.guards.listed))
        return np.array([each.cost + len(each.literals - free) for each in self.guards.listed])

    def _narrower(self, known: Candidate) -> Iterator[tuple[float, Candidate]]:
        guards, (*earlier, base) = self.guards.listed, known.bases
        if not guards:
            return

        def with_base(at: int) -> Candidate:
            return replace(
                known, bases=(*earlier, base.guarded(guards[at])), ended=known.ended & self.guards.passes[at]
            )

        def with_recursive(at: int) -> Candidate:
            recursive = tuple(each.guarded(guards[at]) for each in known.recursive)
            return replace(known, recursive=recursive, reached=known.reached & self._leads_on[at])

        yield from self._judged(
            known, known.reached[None], known.ended & self.guards.passes, self._prices(base.literals), with_base
        )
        if known.recursive and not earlier:
            reached = known.reached & self._leads_on
            prices = np.sum([self._prices(each.literals) for each in known.recursive], axis=0)
            yield from self._judged(known, reached, known.ended[None], prices, with_recursive)

    def _judged(
        self, known: Candidate, reached: Mask, ended: Mask, extra: Floats, make: Callable[[int], Candidate]
    ) -> list[tuple[float, Candidate]]:
        """The best of some variants, each with its promise. Fewer derivations promise more, even before they pay."""
        derives = reached & (ended | known.settled[0])
        self._budget.charge(derives.size / _CELLS_A_UNIT + 100)
        covered = np.logical_or.reduceat(reached & ((ended & known.right) | known.settled[1]), self._starts, axis=1)
        is_wrong = (covered != self._is_positive) | np.logical_or.reduceat(reached & self._is_cut, self._starts, axis=1)
        counts = np.add.reduceat(derives, self._starts, axis=1, dtype=np.int32)
        doubt = np.minimum(A_BIT * np.log2(np.where(covered & self._is_positive, counts, 1)), MISS / 2).sum(axis=1)
        mistakes = is_wrong.sum(axis=1)
        plain = known.size + extra + penalty((is_wrong & self._is_positive).sum(axis=1), mistakes)
        costs = plain + (doubt + _NO_FUNCTION * (doubt > 0)) * (known.bases[-1].output is not None)
        promise = plain + doubt + MISS * (self._is_positive & ~covered).sum(axis=1)  # no guard wins those back
        best = dict.fromkeys([*np.argsort(promise, kind="stable")[:_BEAM].tolist(), int(costs.argmin())])
        return [
            (
                promise[at],
                replace(
                    make(at), cost=float(costs[at]), mistakes=int(mistakes[at]), doubt=float(costs[at] - plain[at])
                ),
            )
            for at in best
        ]
