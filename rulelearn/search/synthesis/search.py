"""Generate and test, smallest first: rules that give the positives' outputs with no guards, and then their guards."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, product
from operator import itemgetter
from typing import NamedTuple

from rulelearn.search.budget import Budget
from rulelearn.search.synthesis.chains import CONSISTENCY, Candidate, Case, Function, Unrolled, may_give, unroll
from rulelearn.search.synthesis.expressions import Enumerator, Expression, State, literals_of
from rulelearn.search.synthesis.guards import GuardMaker
from rulelearn.search.synthesis.schemes import Clause, Signature
from rulelearn.tasks.procedures import Procedure, Runner, Sort, kind_of
from rulelearn.terms import EMPTY_LIST

_TRIALS = 24
_LARGEST_SCHEME = 10
_LARGEST_BRANCH = 3
_A_CHOICE = 2
"""In literals, how much later two recursive rules are tried than one."""
_A_BASE = 4
"""By how much a program may fall short of the best, and yet be given another base rule."""
_MISSES_ALLOWED = 2
"""And a third of a miss more for each positive that is met, so that a few wrong labels stop nothing."""
_WORK_A_CALL = 8


class Scheme(NamedTuple):
    """A program but for its guards."""

    unrolled: Unrolled
    combiners: tuple[Expression | None, ...]
    base: Expression | None


class Synthesis:
    def __init__(
        self,
        runner: Runner,
        procedures: Sequence[Procedure],
        signature: Signature,
        cases: Sequence[Case],
        negation: bool,
        budget: Budget,
    ) -> None:
        self._runner, self._cases, self._budget = runner, cases, budget
        self._dictionary, self._calls = runner.knowledge.dictionary, runner.calls
        self._inputs = [signature.sorts[each] for each in signature.inputs]
        output = None if signature.output is None else signature.sorts[signature.output]
        enumerator = Enumerator(runner, procedures)
        expressions = self._expressions(enumerator, output)
        self._of_inputs = [each for each in expressions if len(self._inputs) not in each.reads]
        results = [each for each in expressions if output and each.sort.fits(output)]
        self._bases = _by_size([each for each in results if len(self._inputs) not in each.reads] if output else [None])
        self._combiners = [each for each in results if len(self._inputs) in each.reads] if output else [None]
        self._maker = GuardMaker(enumerator, procedures, self._of_inputs, self._dictionary, negation)
        self._unrolled = cache(self._unroll)
        self.least = float("inf")
        """The cost that a program must beat. The caller lowers it."""

    def programs(self, recursion: bool) -> Iterator[Candidate]:
        """Each that may be better than `least`, until the budget is spent."""
        if flat := self._unrolled(()):
            yield from self._with_more_bases(flat, flat.start(()), _result)
        for scheme in self._schemes() if recursion else ():
            self._budget.charge(_WORK_A_CALL * (self._runner.calls - self._calls))
            self._calls = self._runner.calls
            if self._budget.is_spent:
                return
            if self._is_hopeful(scheme.unrolled, list(map(_function, scheme.combiners)), _base_function(scheme.base)):
                yield from self._guarded(scheme)

    def _expressions(self, enumerator: Enumerator, output: Sort | None) -> list[Expression]:
        """On trial rows, in which the result of the recursive call is some other example's output."""
        cases = random.Random(0).sample(self._cases, min(_TRIALS, len(self._cases)))
        positives = list({(*each.inputs, each.output): None for each in self._cases if each.is_positive})[:_TRIALS]
        trials: list[State] = [
            (*each.inputs, other.output) for each, other in zip(cases, [*cases[1:], cases[0]], strict=True)
        ]
        sorts = [*self._inputs, output] if output else self._inputs
        codes = [0, 1, self._dictionary.encode(EMPTY_LIST)]
        for each in enumerator.expressions(sorts, positives, (), largest=1):  # as the 5 of plus(X, 5, Y)
            [(code, times)] = Counter(map(each.of, positives)).most_common(1)
            codes += [code] if code is not None and 2 * times > len(positives) > 1 else []
        constants = [(each, Sort(kind_of(each, self._dictionary))) for each in dict.fromkeys(codes)]
        return enumerator.expressions(sorts, trials, constants)

    def _unroll(self, step: tuple[Expression, ...]) -> Unrolled | None:
        chains = []
        for case in self._cases:
            if (chain := unroll(case, step, self._dictionary)) is None:
                return None
            chains.append(chain)
            self._budget.charge(len(chain.states) * len(step))
        is_recursion = not step or any(len(each.states) > 2 for each in chains)
        return Unrolled(step, chains, self._maker, self._budget) if is_recursion else None

    def _steps(self) -> list[tuple[Expression, ...]]:
        largest = 2 if len(self._inputs) == 1 else 3
        choices = (
            [each for each in self._of_inputs if each.size <= 2 and at in each.reads and each.sort.fits(sort)]
            for at, sort in enumerate(self._inputs)
        )
        steps: list[tuple[Expression, ...]] = [()]
        for some in choices:
            steps = [(*step, each) for step in steps for each in some if len(literals_of(*step, each)) <= largest]
        return sorted((each for each in steps if literals_of(*each)), key=lambda each: len(literals_of(*each)))

    def _schemes(self) -> Iterator[Scheme]:
        """By the number of their literals, as long as a program of so many could be the best."""
        steps, grouped = self._steps(), cache(self._combinations)
        for size in range(1, _LARGEST_SCHEME + 1):
            for step in (each for each in steps if len(literals_of(*each)) <= size):
                if not (unrolled := self._unrolled(step)):
                    continue
                for (used, extra), some in grouped(step).items():
                    for combiners, base in product(some, self._bases.get(size - used, ())):
                        if size + extra - CONSISTENCY >= self.least:
                            break
                        yield Scheme(unrolled, combiners, base)

    def _combinations(self, step: tuple[Expression, ...]) -> dict[tuple[int, int], list[tuple[Expression | None, ...]]]:
        """By the literals that they take with the step, and by those that the rest of the program must add."""
        found: defaultdict[tuple[int, int], list[tuple[Expression | None, ...]]] = defaultdict(list)
        stepped = len(literals_of(*step))
        for each in self._combiners:
            found[len(literals_of(*step, *filter(None, [each]))), 3].append((each,))
        small = [each for each in self._combiners if each and each.size <= _LARGEST_BRANCH - (stepped > 1) * 2]
        for pair in (each for each in combinations(small, 2) if each[0].size + each[1].size <= _LARGEST_BRANCH + 1):
            found[len(literals_of(*step, *pair)) + _A_CHOICE, 5 + stepped].append(pair)
        self._budget.charge(sum(map(len, found.values())))
        return dict(sorted(found.items()))

    def _is_hopeful(self, unrolled: Unrolled, combiners: Sequence[Function], base: Function) -> bool:
        """Whether most positives can be derived. The short ones, which are quick, are tried first."""
        credit = float(min(_MISSES_ALLOWED, len(unrolled.positives) // 4))
        for chain in unrolled.positives:
            credit += 1 / 3 if may_give(chain, combiners, base, self._budget) else -1
            credit = min(credit, _MISSES_ALLOWED + len(unrolled.positives) / 10)
            if credit < 0:
                return False
        return True

    def _guarded(self, scheme: Scheme) -> Iterator[Candidate]:
        unrolled, base = scheme.unrolled, _base_function(scheme.base)
        for recursive, combine in self._recursive_rules(scheme):
            known = unrolled.start(recursive)
            if known.size + Clause(scheme.base).cost - CONSISTENCY < self.least:
                found = unrolled.with_base(known, combine, base, Clause(scheme.base), self.least + _A_BASE)
                yield found
                if found.mistakes and found.size + 2 - CONSISTENCY < self.least > found.cost - _A_BASE:
                    yield from self._with_more_bases(unrolled, found, combine)

    def _recursive_rules(self, scheme: Scheme) -> Iterator[tuple[tuple[Clause, ...], Function]]:
        """One rule, or two under each test that may choose between them."""
        unrolled, clauses = scheme.unrolled, [Clause(each, (), scheme.unrolled.step) for each in scheme.combiners]
        if len(clauses) == 1:
            yield tuple(clauses), _function(scheme.combiners[0])
            return
        guards, functions = unrolled.guards, list(map(_function, scheme.combiners))
        for pair in guards.opposites:
            guarded = tuple(clause.guarded(guards.listed[at]) for clause, at in zip(clauses, pair, strict=True))
            if self._budget.is_spent:
                return
            if sum(each.cost for each in guarded) + 2 - CONSISTENCY < self.least:
                self._budget.charge(len(unrolled.states) / 10)
                chosen = {
                    unrolled.states[place]: function
                    for function, at in zip(functions, pair, strict=True)
                    for place in guards.passes[at].nonzero()[0].tolist()
                }
                if self._is_hopeful(unrolled, [combine := _choosing(chosen)], _base_function(scheme.base)):
                    yield guarded, combine

    def _with_more_bases(self, unrolled: Unrolled, known: Candidate, combine: Function) -> Iterator[Candidate]:
        """Sequential covering of the positives that are left."""
        while known.mistakes and not self._budget.is_spent:
            missed, best = unrolled.missed(known), known
            for size, bases in self._bases.items():
                for base in bases if known.size + size + 1 - CONSISTENCY < min(best.cost, self.least) else ():
                    gives = sum(may_give(each, [combine], _base_function(base), self._budget) for each in missed)
                    if gives > (size + 1) / 2 - 1 and gives:
                        found = unrolled.with_base(known, combine, _base_function(base), Clause(base), best.cost)
                        best = min(best, found, key=lambda each: each.cost)
            if best is known:
                return
            yield (known := best)


def _by_size(expressions: Sequence[Expression | None]) -> dict[int, list[Expression | None]]:
    found: defaultdict[int, list[Expression | None]] = defaultdict(list)
    for each in expressions:
        found[len(each.literals) if each else 0].append(each)
    return dict(sorted(found.items()))


_result: Function = itemgetter(-1)


def _function(combiner: Expression | None) -> Function:
    return combiner.of if combiner else _result


def _base_function(base: Expression | None) -> Function:
    return base.of if base else lambda _: 0


def _choosing(functions: dict[State, Function]) -> Function:
    return lambda state: functions[state[:-1]](state) if state[:-1] in functions else None
