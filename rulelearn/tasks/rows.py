"""Turns relations whose first argument is a row into attributes."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rulelearn.core.bitset import pack
from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.core.relation import Relation
from rulelearn.errors import TaskError
from rulelearn.language.printer import show
from rulelearn.tasks.attributes import MISSING, Attribute, Flag, Nominal, Numeric, RowNumbers
from rulelearn.values import Value, sort_key

_MOST_FLAGS = 256


class _Cells(NamedTuple):
    """The facts that are about the rows: the place of each one's row, and its last argument."""

    rows: RowNumbers
    codes: Codes

    @property
    def has_repeats(self) -> bool:
        return bool(np.bincount(self.rows).max(initial=0) > 1)


class Rows:
    def __init__(self, keys: Codes, dictionary: Dictionary) -> None:
        self.keys, self._dictionary = keys, dictionary

    def attributes(self, name: str, relation: Relation) -> Iterator[Attribute]:
        """Of whatever kinds suit the facts. Of many numbers, the least and greatest say if any, or all, pass a test."""
        cells = self._cells(relation)
        if not len(cells.rows):
            return
        if relation.arity == 1:
            yield self._flag(name, cells.rows)
        elif not np.isnan(self._dictionary.numbers(cells.codes)).any():
            yield from (self._numeric(name, cells, each) for each in (("min", "max") if cells.has_repeats else ("",)))
        elif cells.has_repeats:
            yield from self._commonest_flags(name, cells)
        else:
            yield self._nominal(name, cells)

    def flag(self, name: str, relation: Relation, *arguments: Value) -> Flag:
        rows, codes = self._cells(relation)
        return self._flag(name, rows[codes == self._dictionary.encode(*arguments)] if arguments else rows, *arguments)

    def numeric(self, name: str, relation: Relation, summary: str = "") -> Numeric:
        return self._numeric(name, self._cells(relation) if summary else self._single(name, relation), summary)

    def nominal(self, name: str, relation: Relation) -> Nominal:
        return self._nominal(name, self._single(name, relation))

    @cached_property
    def _order(self) -> RowNumbers:
        return np.argsort(self.keys)

    def _cells(self, relation: Relation) -> _Cells:
        facts = relation.columns[:, np.isin(relation.columns[0], self.keys)]
        return _Cells(self._order[np.searchsorted(self.keys, facts[0], sorter=self._order)], facts[-1])

    def _single(self, name: str, relation: Relation) -> _Cells:
        cells = self._cells(relation)
        if cells.has_repeats:
            key = self._dictionary.decode(int(self.keys[np.bincount(cells.rows).argmax()]))
            raise TaskError(f"{name}/2 gives {show(key)} more than one value, and the model takes only one")
        return cells

    def _flag(self, name: str, rows: RowNumbers, *arguments: Value) -> Flag:
        truths = np.zeros(len(self.keys), bool)
        truths[rows] = True
        return Flag(name, pack(truths), len(truths), arguments)

    def _numeric(self, name: str, cells: _Cells, summary: str) -> Numeric:
        numbers = np.full(len(self.keys), np.nan)
        (np.fmin if summary == "min" else np.fmax).at(numbers, cells.rows, self._dictionary.numbers(cells.codes))
        return Numeric(name, numbers, summary)

    def _nominal(self, name: str, cells: _Cells) -> Nominal:
        codes = np.full(len(self.keys), MISSING, np.int32)
        values, codes[cells.rows] = self._sorted(cells.codes)
        return Nominal(name, values, codes)

    def _commonest_flags(self, name: str, cells: _Cells) -> Iterator[Flag]:
        values, places = self._sorted(cells.codes)
        for place in np.sort(np.argsort(-np.bincount(places), kind="stable")[:_MOST_FLAGS]):
            yield self._flag(name, cells.rows[places == place], values[place])

    def _sorted(self, codes: Codes) -> tuple[list[Value], RowNumbers]:
        """The distinct values in order, and the place of each code among them."""
        distinct, places = np.unique(codes, return_inverse=True)
        values = self._dictionary.decode_all(distinct)
        order = sorted(range(len(values)), key=lambda place: sort_key(values[place]))
        return [values[place] for place in order], np.argsort(order)[places]
