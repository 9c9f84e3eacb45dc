"""What a goal gives."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice, repeat

import numpy as np

from rulelearn.core.dictionary import Dictionary
from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows, batches
from rulelearn.values import Value

_SHOWN = 10


class Answers:
    """Distinct tuples, with a value for each of `columns`. They are sorted and decoded only if they are read."""

    def __init__(self, columns: tuple[str, ...], relation: Relation, dictionary: Dictionary) -> None:
        self.columns = columns
        self._relation, self._dictionary = relation, dictionary

    def __len__(self) -> int:
        return len(self._relation)

    def __iter__(self) -> Iterator[tuple[Value, ...]]:
        if not self.columns:
            yield from repeat((), len(self))
            return
        for batch in batches(self._sorted):
            yield from zip(*map(self._dictionary.decode_all, batch), strict=True)

    def __repr__(self) -> str:
        shown = [*map(repr, islice(self, _SHOWN)), *(["..."] if len(self) > _SHOWN else [])]
        return f"<{len(self):,} answers for ({', '.join(self.columns)}): {', '.join(shown)}>"

    @cached_property
    def _sorted(self) -> Rows:
        rows = self._relation.columns
        return rows.take(np.lexsort([self._dictionary.ranks(column) for column in rows[::-1]]), axis=1)
