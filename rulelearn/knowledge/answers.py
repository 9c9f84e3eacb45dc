"""What a goal gives."""

from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from itertools import islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows, batches
from rulelearn.language.printer import show
from rulelearn.notebook import code_html, table_html
from rulelearn.plurals import counted
from rulelearn.terms import as_text
from rulelearn.values import Value

_SHOWN = 10
_SHOWN_IN_NOTEBOOK = 30


class Answers:
    """Distinct tuples, with a value for each of `columns`. They are sorted and decoded only if they are read."""

    def __init__(self, columns: tuple[str, ...], relation: Relation, dictionary: Dictionary) -> None:
        self.columns = columns
        self._relation, self._dictionary = relation, dictionary

    def __len__(self) -> int:
        return len(self._relation)

    def __iter__(self) -> Iterator[tuple[Value, ...]]:
        """A compound term or a list comes as its text."""
        return (tuple(map(as_text, row)) for row in self.rows()) if self.may_hold_terms else self.rows()

    @property
    def may_hold_terms(self) -> bool:
        return self._dictionary.has_cells

    def rows(self) -> Iterator[tuple[Value, ...]]:
        """With terms as the values that they are."""
        if not self.columns:
            yield from repeat((), len(self))
            return
        for batch in batches(self._sorted):
            yield from zip(*map(self._dictionary.decode_all, batch), strict=True)

    def __repr__(self) -> str:
        shown = [*map(repr, islice(self, _SHOWN)), *(["..."] if len(self) > _SHOWN else [])]
        return f"<{len(self):,} answers for ({', '.join(self.columns)}): {', '.join(shown)}>"

    def _repr_html_(self) -> str:
        if not self.columns:
            return code_html("true" if len(self) else "false")
        rows = [list(map(show, row)) for row in islice(self.rows(), _SHOWN_IN_NOTEBOOK)]
        total = counted(len(self), "answer")
        return table_html(self.columns, rows, total if len(rows) == len(self) else f"the first {len(rows)} of {total}")

    def to_pandas(self) -> Any:
        """A pandas DataFrame. A column that no one type holds exactly has Python objects."""
        return import_module("pandas").DataFrame(self._arrays(), index=range(len(self)))

    def to_polars(self) -> Any:
        """A polars DataFrame. A column that no one type holds exactly has texts."""
        polars = import_module("polars")
        if not self.columns:
            return polars.DataFrame({"row": range(len(self))}).drop("row")
        arrays = self._arrays().items()
        return polars.DataFrame({name: list(map(str, each)) if each.dtype == object else each for name, each in arrays})

    def _arrays(self) -> dict[str, NDArray[Any]]:
        columns = zip(self.columns, self._sorted, strict=True) if self.columns else ()
        return {name: as_array(codes, self._dictionary) for name, codes in columns}

    @cached_property
    def _sorted(self) -> Rows:
        rows = self._relation.columns
        return rows.take(np.lexsort([self._dictionary.ranks(column) for column in rows[::-1]]), axis=1)


def as_array(codes: Codes, dictionary: Dictionary) -> NDArray[Any]:
    if codes.min(initial=0) >= 0:
        return codes.astype(np.int64)
    distinct, places = np.unique(codes, return_inverse=True)
    values = list(map(as_text, dictionary.decode_all(distinct)))
    if all(isinstance(each, int) for each in values):
        return np.array(values, np.int64)[places]
    fits_floats = all(not isinstance(each, str) and float(each) == each for each in values)
    return np.array(values, np.float64 if fits_floats else object)[places]
