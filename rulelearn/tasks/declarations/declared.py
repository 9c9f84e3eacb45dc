"""What a bias file says, in terms common to both dialects."""

from collections import defaultdict
from dataclasses import dataclass, field

from rulelearn.errors import Origin, TaskError
from rulelearn.language.foreign import Clause
from rulelearn.language.syntax import Predicate
from rulelearn.tasks.types import Place

LIST_PARTS = Predicate("head_and_tail", 3)
"""Stands for Aleph's mode `+list = [-any|-list]`."""


@dataclass
class Declarations:
    source: str
    is_exhaustive: bool
    """Whether the dialect can ask for constants and thresholds. If it cannot, its silence does not forbid them."""
    heads: dict[Predicate, Origin] = field(default_factory=dict)
    body: dict[Predicate, Origin] = field(default_factory=dict)
    determinations: dict[Predicate, dict[Predicate, Origin]] = field(default_factory=lambda: defaultdict(dict))
    types: list[tuple[Place, str]] = field(default_factory=list)
    head_marks: dict[Place, set[str]] = field(default_factory=lambda: defaultdict(set))
    body_marks: dict[Place, set[str]] = field(default_factory=lambda: defaultdict(set))
    """Of `+`, `-` and `#`, those that any mode gives the argument."""
    quantities: set[str] = field(default_factory=set)
    constants: set[str] = field(default_factory=set)
    """The types that may be compared with a threshold, and those that may be equated with a constant."""
    recursion: bool = False
    invention: bool = False
    is_functional: bool = False
    """Whether the target's inputs settle its outputs."""
    most_variables: int | None = None
    most_literals: int | None = None
    most_rules: int | None = None
    skipped: list[Clause] = field(default_factory=list)

    def callable_by(self, target: Predicate) -> dict[Predicate, Origin]:
        """Empty if the file does not say."""
        if not (determined := self.determinations.get(target)):
            return self.body
        return determined | {each: origin for each, origin in self.body.items() if each == LIST_PARTS}

    def inputs_of(self, target: Predicate) -> list[int]:
        """Those of its direction, or else every argument but the last."""
        marks = [self.body_marks.get(Place(target, at)) for at in range(target.arity)]
        return [at for at, each in enumerate(marks) if each == {"+"}] if any(marks) else list(range(target.arity - 1))

    def lets_recur(self, target: Predicate) -> bool:
        if not self.is_exhaustive:
            return self.recursion
        return target in self.callable_by(target) or not self.callable_by(target)


def whole_number(value: object, least: int, name: str, origin: Origin) -> int:
    text = str(value)
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) >= least):
        raise TaskError(f"{name} takes a whole number, {least} or more", origin)
    return int(text)
