"""Rule lists as bit strings, after GABIL (De Jong, Spears and Gordon, 1993).

A rule has a fixed width: from the lowest bit, a field for each attribute and then the number of its class.
A string is any number of rules, and is kept as one integer for each.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import TypeAlias

from rulelearn.learners.genetic.fields import field_of
from rulelearn.tasks.attributes import Condition, Nominal
from rulelearn.tasks.view import AttributeView

BitString: TypeAlias = tuple[int, ...]

MOST_RULES = 100


class Genome:
    """Where everything lies in a rule."""

    def __init__(self, view: AttributeView, classes: Nominal) -> None:
        self.classes = classes
        self.fields = [field for each in view.attributes if (field := field_of(each, classes)).width > 1]
        *self._starts, self._class_start = accumulate((field.width for field in self.fields), initial=0)
        self._owners = [index for index, field in enumerate(self.fields) for _ in range(field.width)]
        self._anything = (1 << self._class_start) - 1
        self.width = self._class_start + max((len(classes.values) - 1).bit_length(), 1)

    def label(self, rule: int) -> int:
        """Numbers past the last class start again at the first, so that every string means something."""
        return (rule >> self._class_start) % len(self.classes.values)

    def constraints(self, rule: int) -> Iterator[tuple[int, int]]:
        """The index and the bits of each field that is not all ones, in order."""
        zeros = ~rule & self._anything
        while zeros:
            index = self._owners[(zeros & -zeros).bit_length() - 1]
            start, ones = self._starts[index], self.fields[index].ones
            yield index, rule >> start & ones
            zeros &= ~(ones << start)

    def conditions(self, rule: int) -> list[Condition]:
        """The body of a rule that some row passes."""
        return [each for index, bits in self.constraints(rule) for each in self.fields[index].conditions(bits) or ()]

    def unconditional(self, label: int) -> int:
        return label << self._class_start | self._anything

    def with_field(self, rule: int, index: int, bits: int) -> int:
        start = self._starts[index]
        return rule & ~(self.fields[index].ones << start) | bits << start
