"""What a goal gives at a terminal: its answers, with their probabilities if it is uncertain."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from rulelearn.cli.formats import Format, Row, apart_from_terms, render
from rulelearn.values import GroundTerm

if TYPE_CHECKING:
    from rulelearn.knowledge import Answers, Knowledge
    from rulelearn.language.syntax import Query

_PROBABILITY = "probability"
"""No variable has this name."""


@dataclass(frozen=True)
class Result:
    columns: tuple[str, ...]
    rows: Answers | list[Row]

    @property
    def count(self) -> int:
        """A ground goal keeps its row where it is impossible, but that is no answer."""
        return sum(row[-1] != 0 for row in self.rows) if _PROBABILITY in self.columns else len(self.rows)

    def text(self, shape: Format, limit: int | None = None) -> Iterator[str]:
        """A table rounds probabilities. CSV and JSON keep every digit."""
        from rulelearn.spelling import spell

        rows = self._values(limit)
        if shape is not Format.TABLE and (places := self._columns_with_terms(limit)):
            rows = ([apart_from_terms(each) if at in places else each for at, each in enumerate(row)] for row in rows)
        if shape is Format.TABLE and _PROBABILITY in self.columns:
            rows = ((*row[:-1], float(f"{row[-1]:.8g}")) for row in rows)
            if len(self.columns) == 1:
                return (f"{spell(row[0])}\n" for row in rows)
        return render(shape, self.columns, rows)

    def _values(self, limit: int | None) -> Iterator[Row]:
        return islice(self.rows if isinstance(self.rows, list) else self.rows.rows(), limit)

    def _columns_with_terms(self, limit: int | None) -> set[int]:
        if not (isinstance(self.rows, list) or self.rows.may_hold_terms):
            return set()
        return {at for row in self._values(limit) for at, each in enumerate(row) if isinstance(each, GroundTerm)}


def answer(knowledge: Knowledge, goal: Query, given: Query | None = None) -> Result:
    from rulelearn.language.syntax import outer_variables

    if given is None and not knowledge.is_uncertain(goal):
        answers = knowledge.query(goal)
        return Result(answers.columns, answers)
    from rulelearn.knowledge.inference import probabilities

    names = dict.fromkeys(each.name for each in outer_variables(*goal.body))
    found = probabilities(knowledge, goal, given)
    return Result((*names, _PROBABILITY), [(*row, probability) for row, probability in found.items()])
