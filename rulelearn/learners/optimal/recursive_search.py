"""The complete search for a recursive program: every set of base rules and steps, by size, judged by its fixpoint."""

from collections.abc import Iterator, Sequence

from rulelearn import progress
from rulelearn.core.relation import Relation
from rulelearn.errors import LimitError
from rulelearn.language.syntax import Rule, atoms
from rulelearn.learners.optimal.enumeration import candidate
from rulelearn.learners.optimal.plain_rules import PlainRules
from rulelearn.learners.optimal.selection import SMALLEST_RULE, STEP, Candidate, Selection
from rulelearn.search.budget import Budget, OutOfWorkError
from rulelearn.tasks.coverage import satisfying, with_examples
from rulelearn.tasks.relational import RelationalTask

_STEPS_OF_A_QUERY, _STEPS_OF_A_FIXPOINT = 300, 1200


class RecursiveSearch:
    def __init__(self, task: RelationalTask, selection: Selection, budget: Budget) -> None:
        self._task, self._selection, self._budget = task, selection, budget
        self._plain = PlainRules(task.bias, budget)
        # A program with no mistake derives at least the positives, so a step that goes wrong from them is in none.
        known = task.examples.columns[:, : task.examples.positives if selection.allows_no_mistake else 0]
        self._known = with_examples(task.knowledge, task.examples).view(facts={task.target: Relation(known.copy())})
        self._usable: dict[tuple[bool, int], list[Rule]] = {}

    def improve(self) -> int | None:
        """Leave a better program in the selection. If the search is cut short, the last size that it finished."""
        most_rules, most_literals = self._task.bias.most_rules or 0, self._task.bias.most_literals or 0
        for size in range(2 * SMALLEST_RULE, most_rules * (most_literals + 1) + 1):
            if not self._selection.has_room_for(size):
                break
            progress.trace.info("trying every recursive program of size %d", size)
            progress.status.info("%s: every recursive program of size %d", self._task.target, size)
            try:
                for program in self._programs(size, most_rules):
                    self._judge(program)
                    if not self._selection.has_room_for(size):
                        break
            except (OutOfWorkError, LimitError):
                return size - 1
        return None

    def _programs(self, size: int, most_rules: int) -> Iterator[tuple[Rule, ...]]:
        for of_bases in range(SMALLEST_RULE, size - SMALLEST_RULE + 1):
            for bases in self._sets(False, of_bases, most_rules - 1):
                for steps in self._sets(True, size - of_bases, most_rules - len(bases)):
                    yield (*bases, *steps)

    def _sets(self, recurs: bool, size: int, room: int, first: tuple[int, int] = (1, 0)) -> Iterator[tuple[Rule, ...]]:
        """Each set of just this size, once: its rules come by length and place, from `first` on."""
        if not size:
            yield ()
        for length in range(first[0], min(size - 1, self._task.bias.most_literals or 0) + 1) if room else ():
            rest = size - length - 1
            if rest and (rest <= length or room == 1):
                continue
            rules = self._rules(recurs, length)
            for at in range(first[1] if length == first[0] else 0, len(rules)):
                self._budget.spend(STEP)
                yield from ((rules[at], *more) for more in self._sets(recurs, rest, room - 1, (length, at + 1)))

    def _rules(self, recurs: bool, length: int) -> list[Rule]:
        if (recurs, length) not in self._usable:
            rules = (each for each in self._plain.of_length(length) if is_recursive(each) == recurs)
            self._usable[recurs, length] = list(filter(self._could_help, rules))
        return self._usable[recurs, length]

    def _could_help(self, rule: Rule) -> bool:
        """Whether the negatives that it derives in any program leave room for a better one."""
        examples = self._task.examples
        self._budget.spend(STEP * (_STEPS_OF_A_QUERY + len(examples) / 10))
        _, wrong = examples.count(satisfying(self._known, examples, rule.head, rule.body))
        return self._selection.has_room_for(1 + len(rule.body) + SMALLEST_RULE, wrong)

    def _judge(self, rules: Sequence[Rule]) -> None:
        task = self._task
        derived = task.knowledge.view(rules=rules).relation(task.target)
        covered = derived.index(tuple(range(derived.arity))).contains(task.examples.columns)
        size = sum(1 + len(each.body) for each in rules)
        if self._selection.would_gain(size, *task.examples.count(covered)):
            self._selection.adopt(candidates_of(rules, task))
        self._budget.spend(STEP * (_STEPS_OF_A_FIXPOINT + (len(derived) + len(task.examples)) / 10))


def is_recursive(rule: Rule) -> bool:
    return any(each.predicate == rule.head.predicate for each in atoms(*rule.body))


def candidates_of(rules: Sequence[Rule], task: RelationalTask) -> tuple[Candidate, ...]:
    """Each rule with the examples that it derives beside the others. One for an invented predicate derives none."""
    examples, numbered = task.examples, with_examples(task.knowledge.view(rules=rules), task.examples)
    return tuple(
        candidate(each, satisfying(numbered, examples, each.head, each.body), examples.positives)
        if each.head.predicate == task.target
        else Candidate(each, 1 + len(each.body), 0, 0)
        for each in rules
    )
