"""`rulelearn learners`"""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulelearn.cli.output import write

if TYPE_CHECKING:
    from rulelearn.learners.contract import Learner

_WIDTH = 100


def learners(name: Annotated[str | None, typer.Argument(metavar="[NAME]", hidden=True)] = None) -> None:
    """List the learners, or one of them, with their settings and biases."""
    from rulelearn.learners.registry import LEARNERS, find_learner

    chosen = LEARNERS.values() if name is None else [find_learner(name)]
    write(["\n".join("".join(f"{line}\n" for line in _description(each)) for each in chosen)])


def _description(learner: Learner[Any]) -> Iterator[str]:
    from rulelearn.learners.settings import describe

    yield textwrap.fill(f"{learner.name}: {learner.summary}", _WIDTH, subsequent_indent="  ")
    yield from _aligned(
        [
            ("targets", _targets(learner)),
            ("language bias", learner.biases.language),
            ("search bias", learner.biases.search),
            ("against overfitting", learner.biases.overfitting),
            *(
                (f"--set {key}={each.written}", f"{each.help} ({each.takes})")
                for key, each in describe(learner.settings).items()
            ),
        ]
    )


def _targets(learner: Learner[Any]) -> str:
    can_learn = {
        "a column": learner.fit_table,
        "a column of numbers": learner.fit_numbers and not learner.fit_table,
        "any predicate": learner.fit_relation,
        "a unary predicate": learner.fit_table and not (learner.fit_relation or learner.sequential),
        "a binary predicate": learner.fit_graph,
        "none": learner.fit_rows or learner.fit_graph,
    }
    return ", or ".join(target for target, can in can_learn.items() if can)


def _aligned(pairs: list[tuple[str, str]]) -> Iterable[str]:
    width = max(len(label) for label, _ in pairs) + 4
    return (
        textwrap.fill(text, _WIDTH, initial_indent=f"  {label}".ljust(width), subsequent_indent=" " * width)
        for label, text in pairs
    )
