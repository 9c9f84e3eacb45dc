"""The ways in which the bias lets a predicate be called with the variables that a rule has."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product

from rulelearn.language.syntax import Atom, Term, Variable
from rulelearn.tasks.bias import Mode, Slot

ANYTHING = Variable("_")
_MOST_PATTERNS = 200
"""For one predicate. Only one with many arguments of one type has more."""


def variable(number: int) -> Variable:
    return Variable(f"V{number}")


@dataclass(frozen=True)
class Pattern:
    """A call. Each argument is the number of a variable that the rule has, or None where it is free."""

    mode: Mode
    arguments: tuple[int | None, ...]

    @property
    def bound(self) -> tuple[int, ...]:
        return tuple(position for position, each in enumerate(self.arguments) if each is not None)

    @property
    def free(self) -> list[int]:
        return [position for position, each in enumerate(self.arguments) if each is None]

    @property
    def inputs(self) -> list[int]:
        return [each for each in self.arguments if each is not None]

    def atom(self, filled: Mapping[int, Term] = {}) -> Atom:
        """The call with terms in some free positions, and `_` in the rest."""
        terms = (filled.get(at, ANYTHING) if each is None else variable(each) for at, each in enumerate(self.arguments))
        return Atom(self.mode.predicate.name, tuple(terms))

    def leaves_free(self, filled: Sequence[int] = ()) -> bool:
        """Whether the bias allows new variables in the free positions that are not filled."""
        return all(self.mode.slots[position].takes_new_variable for position in self.free if position not in filled)


def patterns(modes: Sequence[Mode], slots: Sequence[Slot], first_new: int = 0) -> Iterator[Pattern]:
    """Every well-typed call on variables with these slots that uses a variable numbered `first_new` or later."""
    for mode in modes:
        choices = [[None, *(at for at, slot in enumerate(slots) if slot.type == each.type)] for each in mode.slots]
        if any(len(each) > 1 and (each[-1] or 0) >= first_new for each in choices):
            calls = (Pattern(mode, arguments) for arguments in islice(product(*choices), 50 * _MOST_PATTERNS))
            yield from islice((call for call in calls if _is_sensible(call, slots, first_new)), _MOST_PATTERNS)


def _is_sensible(call: Pattern, slots: Sequence[Slot], first_new: int) -> bool:
    inputs = call.inputs
    if max(inputs, default=-1) < first_new or (len(set(inputs)) < len(inputs) and len(call.arguments) > 2):
        return False
    from_attributes = all(slots[each].is_attribute for each in inputs)
    return not from_attributes or all(call.mode.slots[position].is_attribute for position in call.free)
