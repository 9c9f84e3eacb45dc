"""Stops a recursion that invents numbers without end, on any engine.

Work alone does not show that: the lengths of paths through a large acyclic graph take any amount, and so does a count
up to a large bound. So a recursion is stopped only if its rules bound no number and it goes in circles. It does if
every key of some round's facts turns up again later, since then each of those keys descends from another of them.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Protocol

from rulelearn.engine.invention import Keys, Unbounded, find_unbounded
from rulelearn.engine.limits import Limits
from rulelearn.errors import LimitError
from rulelearn.language.syntax import Predicate, Rule
from rulelearn.plurals import counted

_FIRST_MARK = 64
"""The trail is first marked when the budget is spent to one part in so many."""


class Trail(Protocol):
    def mark(self) -> None:
        """Remembers the latest round's facts."""

    def has_come_round(self, keys: Keys) -> bool:
        """Whether each of their keys has had a new fact since."""


class Budget:
    def __init__(
        self, limits: Limits, rules: Mapping[Rule, Rule], predicates: Sequence[Predicate], trail: Trail
    ) -> None:
        """`rules` are the recursion's as they are evaluated, each with the one that the user wrote."""
        self._limits, self._rules, self._predicates, self._trail = limits, rules, predicates, trail
        self._rounds = self._spent = 0
        self._next_review = limits.work // _FIRST_MARK
        self._is_marked = False

    def spend(self, work: int) -> None:
        """Before a round, the combinations of the recursion's facts that it may try."""
        self._spent += work
        if self._spent <= self._next_review or not (unbounded := self._unbounded):
            return
        if self._is_marked and self._trail.has_come_round(unbounded.keys):
            raise self._stopped(self._rules[unbounded.rule], ", and nothing bounds them", "--max-work")
        self._trail.mark()
        self._is_marked, self._next_review = True, max(self._limits.work, 2 * self._spent)

    def count_round(self, inventor: Rule) -> None:
        """After a round in which this rule invented a number."""
        if self._rounds == self._limits.rounds:
            raise self._stopped(inventor, "", "--max-rounds")
        self._rounds += 1

    def forgive_rounds(self) -> None:
        """After progress that cannot go on for ever."""
        self._rounds = 0

    @cached_property
    def _unbounded(self) -> Unbounded | None:
        return find_unbounded(list(self._rules), self._predicates)

    def _stopped(self, rule: Rule, reason: str, option: str) -> LimitError:
        message = f"a rule for {rule.head.predicate} is still inventing numbers after {counted(self._rounds, 'round')}"
        return LimitError(message + reason, rule.origin, f"bound the number, as in N < 100, or raise {option}")
