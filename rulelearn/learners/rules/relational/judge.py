"""What rules really cover, as the engine evaluates them. The search estimates; this decides."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rulelearn.core.relation import Relation
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Literal, Predicate, Rule, Variable, atoms
from rulelearn.learners.rules.relational.bindings import Mask
from rulelearn.learners.rules.relational.description import Costs, Labels
from rulelearn.tasks.examples import Negatives
from rulelearn.tasks.relational import RelationalTask

_EXAMPLE = "example to cover"
_NUMBER = Variable("Number of the example")


@dataclass(frozen=True)
class Program:
    rules: tuple[Rule, ...]
    right: int
    wrong: int
    bits: float
    """Its description length: the rules, and the corrections to what they predict."""
    derived: int = 0
    """How many tuples it took to judge it, if it is recursive."""


class Judge:
    def __init__(self, task: RelationalTask) -> None:
        examples = task.examples
        self.task, self.costs = task, Costs(task.bias)
        self.labels = Labels(examples.positives, examples.negatives, examples.source is Negatives.PRESUMED)
        numbered = Relation(np.vstack([np.arange(len(examples), dtype=np.int32), examples.columns]))
        self._knowledge = task.knowledge.view(facts={Predicate(_EXAMPLE, numbered.arity): numbered})
        self._covered: dict[Rule, Mask] = {}

    def is_recursive(self, rule: Rule) -> bool:
        return any(atom.predicate == self.task.target for atom in atoms(*rule.body))

    def covered(self, rule: Rule, program: Sequence[Rule] = ()) -> Mask:
        """The examples that a rule derives. The calls of a recursive one are answered by `program`."""
        if self.is_recursive(rule):
            derived = self._knowledge.view(rules=program).relation(self.task.target)
            return self._solve(self._knowledge.view(facts={self.task.target: derived}), rule.head, rule.body)
        if rule not in self._covered:
            self._covered[rule] = self._solve(self._knowledge, rule.head, rule.body)
        return self._covered[rule]

    def values(self, rule: Rule, variable: Variable) -> Relation:
        """Each covered example's number, with each value that a variable takes for it."""
        return self._knowledge.solve((_example(rule.head), *rule.body), (_NUMBER, variable))

    def count(self, covered: Mask) -> tuple[int, int]:
        """How many are positive, and how many negative."""
        right = int(covered[: self.labels.positives].sum())
        return right, int(covered.sum()) - right

    def program(self, rules: Sequence[Rule]) -> Program:
        size = 0
        if any(map(self.is_recursive, rules)):
            # One whole fixpoint is quicker than a demand for each example.
            derived = self._knowledge.view(rules=rules).relation(self.task.target)
            covered = derived.index(tuple(range(derived.arity))).contains(self.task.examples.columns)
            size = len(derived)
        else:
            covered = np.any([np.zeros(len(self.task.examples), bool), *map(self.covered, rules)], axis=0)
        right, wrong = self.count(covered)
        bits = sum(map(self.costs.of_rule, rules)) + float(self.labels.bits(right, wrong))
        return Program(tuple(rules), right, wrong, round(bits, 6), size)

    def is_perfect(self, program: Program) -> bool:
        return program.right == self.labels.positives and not program.wrong

    def _solve(self, knowledge: Knowledge, head: Atom, body: Sequence[Literal]) -> Mask:
        covered = np.zeros(len(self.task.examples), bool)
        covered[knowledge.solve((_example(head), *body), (_NUMBER,)).columns[0]] = True
        return covered


def _example(head: Atom) -> Atom:
    return Atom(_EXAMPLE, (_NUMBER, *head.terms))
