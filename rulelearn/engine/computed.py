"""The seam through which code from a higher layer defines a predicate."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from rulelearn.core.dictionary import Dictionary
from rulelearn.core.relation import Relation
from rulelearn.language.syntax import Predicate
from rulelearn.values import Value


class Computed(Protocol):
    """A predicate that is a function of other relations, such as the votes of the nearest neighbours."""

    @property
    def inputs(self) -> Sequence[Predicate]:
        """Evaluated in full beforehand, so none may depend on this predicate."""

    def evaluate(self, inputs: Mapping[Predicate, Relation], dictionary: Dictionary) -> Relation: ...

    def explain(self, fact: Sequence[Value], inputs: Mapping[Predicate, Relation], dictionary: Dictionary) -> list[str]:
        """Why one of its facts holds, a reason a line."""
