"""What the engine needs to know of a program."""

from typing import Protocol

from rulelearn.core.relation import Relation
from rulelearn.engine.computed import Computed
from rulelearn.engine.fixpoint import Clause
from rulelearn.language.modes import Modes, Rules
from rulelearn.language.syntax import Predicate, Rule

STATED = "facts of "
"""Marks the stated facts of a predicate that has rules too."""


class Definitions(Rules, Protocol):
    @property
    def modes(self) -> Modes: ...

    def facts(self, predicate: Predicate) -> Relation: ...

    def repeats(self, predicate: Predicate) -> Relation:
        """Each row of its table that equals an earlier one, with a positive number of its own in one more column."""

    def is_learned(self, rule: Rule) -> bool:
        """Whether a model brought it."""

    def computed(self, predicate: Predicate) -> Computed | None: ...


def is_stated(definitions: Definitions, predicate: Predicate) -> bool:
    """Whether its rows are just its facts."""
    is_derived = definitions.rules(predicate) or definitions.computed(predicate) or definitions.builtin(predicate)
    return not (is_derived or definitions.optimum(predicate))


def stated_clause(predicate: Predicate, first_rule: Rule) -> Clause:
    stated = predicate._replace(label=STATED + predicate.label)
    return Clause(predicate.open_atom, (stated.open_atom,), first_rule, is_stated=True)
