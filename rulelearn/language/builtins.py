"""The predicates that every program has, unless it defines one of the same name and arity."""

from dataclasses import dataclass
from functools import cached_property

from rulelearn.language.flattening import CELL
from rulelearn.language.syntax import Predicate


@dataclass(frozen=True)
class Builtin:
    name: str
    modes: tuple[str, ...]
    """The ways to call it, a sign for each argument: `+` must be bound, and `?` may be open."""
    summary: str = ""

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, len(self.modes[0]))

    def allows(self, key_columns: tuple[int, ...]) -> bool:
        return any(inputs.issubset(key_columns) for inputs in self._inputs)

    @cached_property
    def _inputs(self) -> list[set[int]]:
        return [{column for column, sign in enumerate(mode) if sign == "+"} for mode in self.modes]


BUILTINS = {
    each.predicate: each
    for each in (
        Builtin("member", ("?+",), "An item of a list."),
        Builtin("length", ("+?",), "The number of items in a list."),
    )
}


def builtin(predicate: Predicate) -> Builtin | None:
    """A cell is one too: it is opened if the whole is bound, and built if all its parts are."""
    if predicate.label == CELL:
        return Builtin(predicate.name, ("+" + "?" * (predicate.arity - 1), "?" + "+" * (predicate.arity - 1)))
    return BUILTINS.get(predicate)
