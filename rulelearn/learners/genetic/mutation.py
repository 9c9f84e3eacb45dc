"""Random strings, and small random changes to them."""

from collections.abc import Sequence
from random import Random

from rulelearn.learners.genetic.genome import BitString, Genome
from rulelearn.tasks.attributes import RowNumbers

_MOST_NEW_FIELDS = 4


class Mutator:
    def __init__(self, genome: Genome, chance: Random, only_bits: bool) -> None:
        self._genome, self._chance = genome, chance
        self.wanting: Sequence[int] | RowNumbers = range(len(genome.classes.codes))
        """The rows that new rules are made for. Random bits would seldom match any row at all."""
        others = [self._add_rule, self._add_rule, self._drop_rule, self._move_rule]
        others += [self._add_condition, self._drop_condition, self._shift_condition]
        self._changes = [self._flip_bit] if only_bits else [self._flip_bit, *others]

    def random_string(self) -> BitString:
        return tuple(self._random_rule() for _ in range(self._chance.randint(1, 4)))

    def mutated(self, string: BitString) -> BitString:
        return self._chance.choice(self._changes)(string, self._chance.randrange(len(string)))

    def _flip_bit(self, string: BitString, place: int) -> BitString:
        return _with_rule(string, place, string[place] ^ 1 << self._chance.randrange(self._genome.width))

    def _add_rule(self, string: BitString, place: int) -> BitString:
        place = self._chance.randint(0, len(string))
        return (*string[:place], self._random_rule(), *string[place:])

    def _drop_rule(self, string: BitString, place: int) -> BitString:
        return string[:place] + string[place + 1 :] or string

    def _move_rule(self, string: BitString, place: int) -> BitString:
        rest, target = string[:place] + string[place + 1 :], self._chance.randrange(len(string))
        return (*rest[:target], string[place], *rest[target:])

    def _add_condition(self, string: BitString, place: int) -> BitString:
        row = self._chance.randrange(len(self._genome.classes.codes))
        return _with_rule(string, place, self._narrowed(string[place], row))

    def _drop_condition(self, string: BitString, place: int) -> BitString:
        """GABIL's DropCondition: one field becomes all ones."""
        if not (constraints := list(self._genome.constraints(string[place]))):
            return string
        index, _ = self._chance.choice(constraints)
        return _with_rule(string, place, self._genome.with_field(string[place], index, self._genome.fields[index].ones))

    def _shift_condition(self, string: BitString, place: int) -> BitString:
        """Flip a bit of a field that is in use. From 0 to 1, this is GABIL's AddAlternative."""
        if not (constraints := list(self._genome.constraints(string[place]))):
            return string
        index, bits = self._chance.choice(constraints)
        bits ^= 1 << self._chance.randrange(self._genome.fields[index].width)
        return _with_rule(string, place, self._genome.with_field(string[place], index, bits))

    def _random_rule(self) -> int:
        row = int(self.wanting[self._chance.randrange(len(self.wanting))])
        rule = self._genome.unconditional(int(self._genome.classes.codes[row]))
        for _ in range(self._chance.randint(1, _MOST_NEW_FIELDS)):
            rule = self._narrowed(rule, row)
        return rule

    def _narrowed(self, rule: int, row: int) -> int:
        if not self._genome.fields:
            return rule
        index = self._chance.randrange(len(self._genome.fields))
        return self._genome.with_field(rule, index, self._genome.fields[index].around(row, self._chance))


def _with_rule(string: BitString, place: int, rule: int) -> BitString:
    return (*string[:place], rule, *string[place + 1 :])
