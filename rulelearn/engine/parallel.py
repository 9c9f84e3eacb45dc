"""Runs the later steps of a pipeline on several cores. Results come in the order that one core would give."""

import contextvars
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty, Queue

from rulelearn.core.cores import available_cores
from rulelearn.core.rows import Rows

_WORTH_A_THREAD = 16_384
_BATCHES_AHEAD = 16


def flat_map(work: Callable[[Rows], Iterator[Rows]], inputs: Iterator[Rows]) -> Iterator[Rows]:
    """All that `work` gives for each input in turn. Large inputs are worked on ahead while the caller is busy."""
    running: deque[_Worker] = deque()
    try:
        for rows in (each for each in inputs if each.shape[1]):
            cores = available_cores() if rows.shape[1] >= _WORTH_A_THREAD else 1
            if cores > 1:
                running.append(_Worker(work(rows)))
            while len(running) >= cores:
                yield from running[0].results()
                running.popleft()
            if cores == 1:
                yield from work(rows)
        for worker in running:
            yield from worker.results()
    finally:
        for worker in running:
            worker.cancel()


class _Worker:
    def __init__(self, results: Iterator[Rows]) -> None:
        self._queue: Queue[Rows | Exception | None] = Queue(_BATCHES_AHEAD)
        self._is_cancelled = False
        threading.Thread(target=contextvars.copy_context().run, args=(self._produce, results), daemon=True).start()

    def results(self) -> Iterator[Rows]:
        while (result := self._queue.get()) is not None:
            if isinstance(result, Exception):
                raise result
            yield result

    def cancel(self) -> None:
        self._is_cancelled = True
        with suppress(Empty):
            while True:
                self._queue.get_nowait()

    def _produce(self, results: Iterator[Rows]) -> None:
        try:
            for rows in results:
                if self._is_cancelled:
                    return
                if rows.shape[1]:
                    self._queue.put(rows)
            self._queue.put(None)
        except Exception as error:
            self._queue.put(error)
