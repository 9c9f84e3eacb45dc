"""What a knowledge base adds to the engine's computed predicates."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from rulelearn.engine.computed import Computed
from rulelearn.language.syntax import Predicate
from rulelearn.sources.catalog import TablePredicate


@runtime_checkable
class ReadsTables(Protocol):
    """A computed predicate that takes a table's columns as they are stored, which spares interning every cell."""

    def over(self, tabled: Mapping[Predicate, TablePredicate]) -> Computed:
        """The same, given those of its inputs that a table alone defines."""


def companions(function: Computed | None) -> Mapping[Predicate, Computed]:
    """The other predicates that the same model computes, if it predicts several columns at once."""
    return getattr(function, "companions", {})


def computed_predicate(defines: Predicate) -> Predicate:
    """What a model's code computes. A unary predicate follows by a rule from a class for each individual."""
    return Predicate(f"predicted_{defines.name}", 2) if defines.arity == 1 else defines
