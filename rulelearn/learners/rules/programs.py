"""From a task whose background must be run to a program: synthesise candidates, and let the engine judge the best."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rulelearn.errors import RulelearnError, quietly
from rulelearn.language.syntax import Rule
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.plurals import listed
from rulelearn.search.best_so_far import announce_best
from rulelearn.search.bindings import Mask
from rulelearn.search.budget import Budget, Run
from rulelearn.search.rewriting import is_within
from rulelearn.search.synthesis.chains import MISS, Case, penalty
from rulelearn.search.synthesis.schemes import Signature, as_rule
from rulelearn.search.synthesis.search import Synthesis
from rulelearn.tasks.bias import Bias
from rulelearn.tasks.coverage import derived
from rulelearn.tasks.procedures import Procedure, Runner
from rulelearn.tasks.relational import RelationalTask

_WORK = 1_200_000
"""For each unit of the beam, in evaluations of an expression."""
_MOST_CASES = 40
"""Of each label. The engine judges a program on all the examples."""
_FEWEST_CASES = 8
"""Fewer positives were chosen with care, and could pay for no program. So each then counts several times."""
_NAMED = 6


class Synthesised(NamedTuple):
    rules: tuple[Rule, ...]
    covered: Mask
    mistakes: int
    cost: float
    """In literals."""


def synthesise(task: RelationalTask, joined: Hypothesis | None, settings: RuleSettings, run: Run) -> Hypothesis:
    """The target is taken first for a function, and if that fails for a test of its arguments.

    `joined` is what the search for joins found. It stands unless something shorter is found soon.
    """
    assert task.runnable
    runner, examples = Runner(task.runnable.knowledge), task.examples
    rules = tuple(each for each in joined.statements if isinstance(each, Rule)) if joined else ()
    with quietly():
        covered = _covered(rules, task, runner)
        covered = np.zeros(len(examples), np.bool_) if covered is None else covered
        best = first = _judged(rules, sum(1 + len(each.body) for each in rules), covered, task)
        for turn, signature in enumerate(_signatures(task.runnable.target)):
            if best.mistakes:
                budget = Budget(_WORK * settings.beam / (1 + 2 * turn + 3 * bool(rules)), run)
                best = _improved(best, turn * MISS, task, runner, signature, settings.negation, budget)
    return joined if joined and rules and best is first else Hypothesis(best.rules, tuple(_notes(best, task)))


def _improved(
    best: Synthesised,
    handicap: float,
    task: RelationalTask,
    runner: Runner,
    signature: Signature,
    negation: bool,
    budget: Budget,
) -> Synthesised:
    cases, allowed = _cases(task, signature, budget.run.seed), budget.left
    assert task.runnable
    search = Synthesis(runner, task.runnable.procedures, signature, cases, negation, budget)
    search.least = best.cost - handicap
    for found in search.programs(task.bias.recursion):
        if found.cost >= search.least:
            continue
        rules = tuple(as_rule(each, signature, task.dictionary) for each in (*found.bases, *found.recursive))
        if not _is_allowed(rules, task.bias) or (covered := _covered(rules, task, runner)) is None:
            continue
        if (judged := _judged(rules, found.size + found.doubt, covered, task)).cost < search.least:
            best, search.least, mistakes = judged, judged.cost, judged.mistakes
            announce_best(task.examples, rules, *task.examples.count(covered))
            if not mistakes and not found.doubt:  # a function that fits: a shorter one would come soon
                budget.left = min(budget.left, allowed - budget.left + _WORK / 10)
    return best


def _is_allowed(rules: Sequence[Rule], bias: Bias) -> bool:
    return len(rules) <= (bias.most_rules or len(rules)) and all(is_within(each, bias) for each in rules)


def _judged(rules: tuple[Rule, ...], size: float, covered: Mask, task: RelationalTask) -> Synthesised:
    """Its mistakes count as they would among the examples that are searched."""
    examples = task.examples
    right, wrong = examples.count(covered)
    missed = (examples.positives - right) * min(_repeats(examples.positives), _MOST_CASES / examples.positives)
    cost = size + penalty(missed, missed + wrong * min(1, _MOST_CASES / max(examples.negatives, 1)))
    return Synthesised(rules, covered, examples.positives - right + wrong, cost)


def _covered(rules: Sequence[Rule], task: RelationalTask, runner: Runner) -> Mask | None:
    """None if the program raises an error or does not end."""
    try:
        return derived(runner.knowledge.view(rules=rules), task.target, task.examples)
    except RulelearnError:
        return None


def _signatures(target: Procedure) -> Iterator[Signature]:
    for inputs in target.directions:
        outputs = [each for each in range(target.predicate.arity) if each not in inputs]
        yield Signature(target.predicate, target.sorts, outputs[-1] if outputs else None)


def _repeats(positives: int) -> int:
    return -(-_FEWEST_CASES // positives)


def _cases(task: RelationalTask, signature: Signature, seed: int) -> list[Case]:
    rows, chance = task.examples.columns.T.tolist(), random.Random(seed)
    halves = {True: rows[: task.examples.positives], False: rows[task.examples.positives :]}
    return [
        Case(tuple(row[at] for at in signature.inputs), 0 if signature.output is None else row[signature.output], label)
        for label, some in halves.items()
        for row in chance.sample(some, min(len(some), _MOST_CASES)) * (_repeats(len(some)) if label else 1)
    ]


def _notes(best: Synthesised, task: RelationalTask) -> Iterator[str]:
    yield task.examples.coverage(*task.examples.count(best.covered))
    if best.mistakes and task.runnable:
        names = listed(list(dict.fromkeys(str(each.predicate) for each in task.runnable.procedures)), _NAMED)
        recursion = "one recursive call" if task.bias.recursion else "no recursion"
        yield f"no program without a mistake was found, among those with {recursion} over {names}"
        yield "if the labels are right, define a predicate for a longer step, or raise beam"
