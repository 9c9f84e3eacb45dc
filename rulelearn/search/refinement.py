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


def patterns(
    modes: Sequence[Mode], slots: Sequence[Slot], first_new: int = 0, is_complete: bool = False
) -> Iterator[Pattern]:
    """Every well-typed call on variables with these slots that uses a variable numbered `first_new` or later."""
    for mode in modes:
        choices = [[None, *(at for at, slot in enumerate(slots) if slot.type == each.type)] for each in mode.slots]
        if any(len(each) > 1 and (each[-1] or 0) >= first_new for each in choices):
            most = None if is_complete else _MOST_PATTERNS
            calls = (Pattern(mode, arguments) for arguments in islice(product(*choices), most and 50 * most))
            linked = (call for call in calls if _is_linked(call, slots, first_new))
            yield from islice((call for call in linked if is_complete or not _repeats(call)), most)


def _repeats(call: Pattern) -> bool:
    return len(call.arguments) > 2 and len(set(call.inputs)) < len(call.inputs)


def _is_linked(call: Pattern, slots: Sequence[Slot], first_new: int) -> bool:
    """Whether it uses a new variable, and does not go from attributes alone to the things that have them."""
    inputs = call.inputs
    if max(inputs, default=-1) < first_new:
        return False
    from_attributes = all(slots[each].is_attribute for each in inputs)
    return not from_attributes or all(call.mode.slots[position].is_attribute for position in call.free)
