"""Least and greatest values in a recursion that is tabled one binding at a time."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from rulelearn.core.dictionary import Dictionary
from rulelearn.engine.fixpoint import Clause
from rulelearn.engine.invention import find_unbounded
from rulelearn.engine.on_demand import Row
from rulelearn.engine.relaxation import endless_improvement
from rulelearn.language.optima import Optimum
from rulelearn.language.scheduling import Call
from rulelearn.language.syntax import Predicate, Rule

Answers: TypeAlias = dict[Row, None]


class BestAnswers:
    """Keeps one answer for each key of a table.

    The agenda is first in, first out, so a later round means a longer derivation. With no cycle that improves, a key
    cannot improve in more rounds than there are keys to pass through.
    """

    def __init__(self, clauses: Mapping[Predicate, Sequence[Clause]], dictionary: Dictionary) -> None:
        self._dictionary, self._predicates = dictionary, len(clauses)
        rules = {Rule(each.head, each.body): each.written for some in clauses.values() for each in some}
        unbounded = find_unbounded(list(rules), list(clauses))
        self._unbounded = unbounded and rules[unbounded.rule]
        self._best: dict[tuple[int, Row], tuple[Row, int, int]] = {}
        """For a table and a key: the answer, the round in which it came, and in how many rounds it has improved."""

    def judge(self, optimum: Optimum, call: Call) -> Callable[[Answers, Row, int], bool]:
        """Whether a row that comes in some round is the best so far. The one that it betters leaves the answers."""
        place, decode = (
            optimum.column - sum(each < optimum.column for each in call.key_columns),
            self._dictionary.decode,
        )

        def is_best(answers: Answers, row: Row, now: int) -> bool:
            key, times = (id(answers), row[:place] + row[place + 1 :]), 0
            if key in self._best:
                old, then, times = self._best[key]
                if not optimum.prefers(decode(row[place]), decode(old[place])):
                    return False
                del answers[old]
                times += now != then
                if self._unbounded and times > 2 * self._predicates * (len(self._best) + 1):
                    raise endless_improvement(self._unbounded, optimum)
            self._best[key] = row, now, times
            return True

        return is_best
