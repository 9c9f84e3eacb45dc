"""Features from the relational rule search: its clauses, each beginning of one, and how often those hold."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from rulelearn.features.flattening.features import Writer
from rulelearn.language.syntax import Rule, Variable, atoms, variables
from rulelearn.search.budget import Run
from rulelearn.search.coverage import Judge
from rulelearn.search.one_rule import RuleSearch, Wanted
from rulelearn.search.rewriting import readable
from rulelearn.search.settings import SearchSettings
from rulelearn.tasks.attributes import ANY
from rulelearn.tasks.examples import Negatives
from rulelearn.tasks.relational import RelationalTask

ProgramLearner: TypeAlias = Callable[[RelationalTask, Run], list[Rule]]

_MOST_OBJECTIONS = 3
_OBJECTION = Wanted(tolerance=math.inf, least_worth=0.0, most_bits=math.inf, most_joins=2)


def proposed(task: RelationalTask, writer: Writer, learn: ProgramLearner, run: Run) -> Iterator[list[Rule]]:
    """The rules of each feature. Whole clauses come first, and so are kept rather than their equals."""
    program = learn(task, run)
    clauses = [rule for rule in program if all(atom.predicate != task.target for atom in atoms(*rule.body))]
    if len(clauses) < len(program):
        yield writer.renamed(program)
    clauses += _objections(task, run)
    parts = dict.fromkeys((rule.head.terms, rule.body) for rule in [*clauses, *_beginnings(clauses)])
    for head, body in parts:
        yield [writer.holding(head, body)]
    for head, body in parts:
        things = [each for each in variables(*body) if each not in (*head, ANY)]
        if things and len({each for each in head if isinstance(each, Variable)}) == len(head):
            yield [writer.summary("count", things[:1], head, body)]


def _beginnings(clauses: Sequence[Rule]) -> Iterator[Rule]:
    return (Rule(rule.head, rule.body[:length]) for rule in clauses for length in range(1, len(rule.body)))


def _objections(task: RelationalTask, run: Run) -> Iterator[Rule]:
    """A few clauses that speak against the target. Drawn negatives have nothing in common to find."""
    examples = task.examples
    if examples.source is not Negatives.GIVEN:
        return
    columns = np.ascontiguousarray(np.roll(examples.columns, examples.negatives, axis=1))
    opposite = replace(examples, columns=columns, positives=examples.negatives)
    judge = Judge(replace(task, examples=opposite))
    search, left = RuleSearch(judge, SearchSettings(beam=1), run), opposite.is_positive
    for _ in range(_MOST_OBJECTIONS):
        if not left.any() or (found := search.learn_one_rule(left, _OBJECTION)) is None:
            return
        yield readable(found.rule)
        left = left & ~judge.covered(found.rule)
