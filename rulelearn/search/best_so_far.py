"""Says which program a search would return if it stopped now."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from rulelearn import progress
from rulelearn.language.printer import show
from rulelearn.language.syntax import Rule
from rulelearn.search.rewriting import readable
from rulelearn.tasks.examples import Examples

_is_quiet = ContextVar("is_quiet", default=False)


@contextmanager
def unannounced() -> Iterator[None]:
    """For a search inside another, whose best may be neither whole nor the best."""
    token = _is_quiet.set(True)
    try:
        yield
    finally:
        _is_quiet.reset(token)


def announce_best(examples: Examples, rules: Sequence[Rule], right: int, wrong: int) -> None:
    if _is_quiet.get() or not rules:
        return
    size = sum(1 + len(each.body) for each in rules)
    summary = f"best so far: size {size}, {right} of {examples.positives} positive, {wrong} wrong"
    lines = [show(readable(each)) for each in rules]
    progress.trace.info("%s", "\n  ".join([summary, *lines]))
    progress.best.info("%s", " ".join([f"{summary}:", *lines]))
