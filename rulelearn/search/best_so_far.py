"""Says which program a search would return if it stopped now."""

from collections.abc import Sequence

from rulelearn import progress
from rulelearn.language.printer import show
from rulelearn.language.syntax import Rule
from rulelearn.search.rewriting import readable
from rulelearn.tasks.examples import Examples


def announce_best(examples: Examples, rules: Sequence[Rule], right: int, wrong: int) -> None:
    size = sum(1 + len(each.body) for each in rules)
    summary = f"best so far: size {size}, {right} of {examples.positives} positive, {wrong} wrong"
    lines = [show(readable(each)) for each in rules]
    progress.trace.info("%s", "\n  ".join([summary, *lines]))
    progress.best.info("%s", " ".join([f"{summary}:", *lines]))
