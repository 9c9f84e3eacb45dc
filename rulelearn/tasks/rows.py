"""Turns relations whose first argument is a row into attributes."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rulelearn.core.bitset import pack
from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.core.relation import Relation
from rulelearn.engine.vectors import EXACT_BELOW
from rulelearn.errors import TaskError
from rulelearn.language.printer import show
from rulelearn.tasks.attributes import MISSING, Attribute, Flag, Nominal, Numeric, RowNumbers
from rulelearn.tasks.quantities import are_dates, are_numbers, origin_of, quantity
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

    def attributes(self, name: str, relation: Relation, is_ordered: bool = True) -> Iterator[Attribute]:
        """Of whatever kinds suit the facts. Of many numbers, the least and greatest say if any, or all, pass a test."""
        cells = self._cells(relation)
        if not len(cells.rows):
            return
        if relation.arity == 1:
            yield self._flag(name, cells.rows)
            return
        summaries = ("min", "max") if cells.has_repeats else ("",)
        if is_ordered and self._are_plain_numbers(cells):
            yield from (self._numeric(name, cells, each, 0) for each in summaries)
            return
        values, places = self._sorted(cells.codes)
        if is_ordered and (are_numbers(values) or are_dates(values)):
            found = [self._numeric(name, cells, each, origin_of(values)) for each in summaries]
            yield from found
            for word in found[0].words.values if found[0].words else ():
                yield self.flag(name, relation, word)
        elif cells.has_repeats:
            for place in np.sort(np.argsort(-np.bincount(places), kind="stable")[:_MOST_FLAGS]):
                yield self._flag(name, cells.rows[places == place], values[place])
        else:
            yield Nominal(name, values, self._spread(cells.rows, places))

    def flag(self, name: str, relation: Relation, *arguments: Value) -> Flag:
        rows, codes = self._cells(relation)
        return self._flag(name, rows[codes == self._dictionary.encode(*arguments)] if arguments else rows, *arguments)

    def numeric(self, name: str, relation: Relation, summary: str = "", origin: Value = 0) -> Numeric:
        return self._numeric(name, self._cells(relation) if summary else self._single(name, relation), summary, origin)

    def nominal(self, name: str, relation: Relation) -> Nominal:
        cells = self._single(name, relation)
        values, places = self._sorted(cells.codes)
        return Nominal(name, values, self._spread(cells.rows, places))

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

    def _are_plain_numbers(self, cells: _Cells) -> bool:
        return bool((np.abs(self._dictionary.numbers(cells.codes)) < EXACT_BELOW).all())

    def _numeric(self, name: str, cells: _Cells, summary: str, origin: Value) -> Numeric:
        extreme, best = np.fmin if summary == "min" else np.fmax, np.full(len(self.keys), np.nan)
        if not origin and self._are_plain_numbers(cells):
            extreme.at(best, cells.rows, self._dictionary.numbers(cells.codes))
            return Numeric(name, best, summary)
        values, places = self._sorted(cells.codes)
        order = quantity(Nominal(name, values, places.astype(np.int32)), origin).order
        extreme.at(best, cells.rows, order)
        counts = (order == best[cells.rows]) | np.isnan(best[cells.rows])  # a word, only in a row with nothing else
        return quantity(Nominal(name, values, self._spread(cells.rows[counts], places[counts])), origin, summary)

    def _spread(self, rows: RowNumbers, places: RowNumbers) -> Codes:
        codes = np.full(len(self.keys), MISSING, np.int32)
        np.maximum.at(codes, rows, places.astype(np.int32))
        return codes

    def _sorted(self, codes: Codes) -> tuple[list[Value], RowNumbers]:
        """The distinct values in order, and the place of each code among them."""
        distinct, places = np.unique(codes, return_inverse=True)
        values = self._dictionary.decode_all(distinct)
        order = sorted(range(len(values)), key=lambda place: sort_key(values[place]))
        return [values[place] for place in order], np.argsort(order)[places]
