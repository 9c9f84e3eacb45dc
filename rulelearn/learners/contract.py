"""What a learner is given, what it returns, and how it describes itself."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from rulelearn.language.syntax import Statement
from rulelearn.tasks.relational import RelationalTask
from rulelearn.tasks.tabular import TabularTask

Settings = TypeVar("Settings")


@dataclass(frozen=True)
class Run:
    """A search ends on a budget of work, so that it repeats. The deadline is only a safety net."""

    seed: int = 0
    deadline: float = math.inf

    @property
    def is_overdue(self) -> bool:
        return time.monotonic() > self.deadline


@dataclass(frozen=True)
class Hypothesis:
    statements: tuple[Statement, ...]
    notes: tuple[str, ...] = ()
    """Said in comments above the rules: what was covered, and why the search stopped."""


class Biases(NamedTuple):
    """What a learner assumes, which decides where it does well."""

    language: str
    search: str
    overfitting: str


@dataclass(frozen=True)
class Learner(Generic[Settings]):
    name: str
    summary: str
    biases: Biases
    settings: type[Settings]
    """A frozen dataclass: the one source of the learner's keywords, `--set` keys and help."""
    fit_table: Callable[[TabularTask, Settings, Run], Hypothesis] | None = None
    fit_relation: Callable[[RelationalTask, Settings, Run], Hypothesis] | None = None
