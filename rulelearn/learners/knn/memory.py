"""Examples, indexed under a metric."""

from collections.abc import Iterator

import numpy as np

from rulelearn import progress
from rulelearn.learners.knn.search import Answers, Index, Neighbours
from rulelearn.learners.knn.space import Metric, Space
from rulelearn.tasks.view import AttributeView

_CELLS_AT_ONCE = 2**20


class Memory:
    def __init__(self, examples: AttributeView, answers: Answers, metric: Metric) -> None:
        self._space = Space(examples.attributes, answers, metric)
        self._index = Index(self._space.points(examples.attributes, len(examples)), self._space.geometry, answers)
        self._size, self._classes = len(examples), answers.width

    def recall(self, rows: AttributeView, k: int) -> Iterator[Neighbours]:
        """The neighbours of the rows, a batch at a time."""
        size = _CELLS_AT_ONCE // (min(k, self._size) + self._classes + self._space.width) + 1
        for start in range(0, len(rows), size):
            if start:
                progress.status.info(f"finding neighbours: {start:,} of {len(rows):,} rows")
            batch = rows.take(np.arange(start, min(start + size, len(rows))))
            yield self._index.nearest(self._space.points(batch.attributes, len(batch)), k)
