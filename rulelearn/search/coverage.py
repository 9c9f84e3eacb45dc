"""What rules really cover, as the engine evaluates them. The search estimates; this decides."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rulelearn.core.relation import Relation
from rulelearn.errors import LimitError
from rulelearn.language.syntax import Atom, Literal, Predicate, Rule, Variable, atoms
from rulelearn.search.bindings import Mask
from rulelearn.search.mdl import Costs, Goal, Labels, error_bits
from rulelearn.search.objective import foil_gain
from rulelearn.tasks.coverage import matches, satisfying, with_examples
from rulelearn.tasks.examples import Negatives
from rulelearn.tasks.relational import RelationalTask

_KNOWN = "known of the target"
_MOST_PAIRS = 50_000_000


@dataclass(frozen=True)
class Program:
    rules: tuple[Rule, ...]
    right: int
    wrong: int
    bits: float
    """Its description length: the rules, and the corrections to what they predict."""
    covered: Mask = field(compare=False)
    derived: Relation | None = field(default=None, compare=False)
    """All its facts, if it is recursive."""


class Coverage:
    def __init__(self, task: RelationalTask) -> None:
        examples = task.examples
        self.task, self.costs = task, Costs(task.bias)
        self.labels = Labels(
            float(examples.positives), float(examples.negatives), examples.source is Negatives.PRESUMED
        )
        self.count = examples.count
        self._knowledge = with_examples(task.knowledge, examples)
        self._covered: dict[Rule, Mask] = {}

    def is_recursive(self, rule: Rule) -> bool:
        return any(atom.predicate == self.task.target for atom in atoms(*rule.body))

    def covered(self, rule: Rule, program: Sequence[Rule] = ()) -> Mask:
        """The examples that a rule derives. The calls of a recursive one are answered by `program`."""
        if program and self.is_recursive(rule):
            derived = self._knowledge.view(rules=program).relation(self.task.target)
            answered = self._knowledge.view(facts={self.task.target: derived})
            return satisfying(answered, self.task.examples, rule.head, rule.body)
        if rule not in self._covered:
            self._covered[rule] = satisfying(self._knowledge, self.task.examples, rule.head, rule.body)
        return self._covered[rule]

    def counts(self, rule: Rule, goal: Goal) -> tuple[float, float]:
        """The weight that a rule covers of the goal's positives, and of the negatives."""
        covered = self.covered(rule)
        return goal.weigh(covered & goal.positives), goal.weigh(covered & ~self.task.examples.is_positive)

    def saving(self, rule: Rule, goal: Goal) -> float:
        return goal.saving(*self.counts(rule, goal), self.costs.of_rule(rule))

    def values(self, rule: Rule, variable: Variable) -> Relation:
        """Each covered example's number, with each value that a variable takes for it."""
        return matches(self._knowledge, rule.head, rule.body, variable)

    def program(self, rules: Sequence[Rule]) -> Program:
        derived = None
        if any(map(self.is_recursive, rules)):
            derived = self._fixpoint(rules)  # It is quicker than a demand for each example.
            covered = derived.index(tuple(range(derived.arity))).contains(self.task.examples.columns)
        else:
            covered = np.any([np.zeros(len(self.task.examples), bool), *map(self.covered, rules)], axis=0)
        right, wrong = self.count(covered)
        bits = sum(map(self.costs.of_rule, rules)) + error_bits(self.labels, right, wrong)
        return Program(tuple(rules), right, wrong, round(bits, 6), covered, derived)

    def _fixpoint(self, rules: Sequence[Rule]) -> Relation:
        """Two calls join the target with itself, which can take cubic time. So one lags, and its size is watched."""
        target, linear = self.task.target, [self._with_one_call(rule) for rule in rules]
        if linear == list(rules):
            return self._knowledge.view(rules=rules).relation(target)
        known = Relation.empty(target.arity)
        while True:
            derived = self._knowledge.view(facts={Predicate(_KNOWN, target.arity): known}, rules=linear).relation(
                target
            )
            if len(derived) == len(known):
                return derived
            if len(derived) ** 2 > _MOST_PAIRS * derived.distinct_count(0):
                raise LimitError(f"{target} has too many facts to join with itself")
            known = derived

    def _with_one_call(self, rule: Rule) -> Rule:
        calls = [each for each in rule.body if isinstance(each, Atom) and each.predicate == self.task.target]
        lagging: dict[Literal, Literal] = {call: Atom(_KNOWN, call.terms) for call in calls[:-1]}
        return replace(rule, body=tuple(lagging.get(each, each) for each in rule.body))

    def derived(self, program: Program) -> Relation:
        """Every fact of the target that follows, among the examples or not."""
        return program.derived or self._knowledge.view(rules=program.rules).relation(self.task.target)

    def believed(self, program: Program) -> Relation:
        """What a program derives, corrected by the labels."""
        examples, derived = self.task.examples, self.derived(program).columns
        denied = Relation(examples.columns[:, len(examples) if self.labels.are_presumed else examples.positives :])
        kept = derived[:, ~denied.index(tuple(range(denied.arity))).contains(derived)]
        return Relation.distinct(np.hstack([examples.columns[:, : examples.positives], kept]))

    def given(self, facts: Relation) -> "Coverage":
        """A coverage in which these facts answer the calls of the target."""
        return Coverage(replace(self.task, knowledge=self.task.knowledge.view(facts={self.task.target: facts})))

    def gain(self, right: int, wrong: int) -> float:
        """Over the empty body."""
        return foil_gain(right, wrong, self.labels.positives, self.labels.negatives)

    def is_consistent(self, program: Program) -> bool:
        return program.right == self.labels.positives and not program.wrong
