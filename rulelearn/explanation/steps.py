"""The nodes of an explanation. A proof may be huge, so what lies below a node is found only when it is shown."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice

from rulelearn.errors import Origin


class Kind(StrEnum):
    GOAL = "goal"
    FACT = "fact"
    RULE = "rule"
    CHOICE = "choice"
    DRAWS = "draws"
    COMPUTED = "computed"
    BUILTIN = "builtin"
    ABSENT = "absent"
    CONTROL = "control"
    TEST = "test"
    AGGREGATE = "aggregate"
    MEMBER = "member"
    FIRST = "first"
    MISS = "miss"
    WEIGHTS = "weights"
    NEEDS = "needs"
    NOTE = "note"


@dataclass(eq=False)
class Step:
    kind: Kind
    text: str
    origin: Origin | None = None
    remark: str = ""
    count: int = 0
    """How many steps lie directly below."""
    find: Callable[[], Iterable["Step"]] = tuple
    is_brief: bool = False
    """Whether the steps below are so alike that a few stand for all."""
    _found: list["Step"] = field(default_factory=list, init=False)
    _rest: Iterator["Step"] | None = field(default=None, init=False)

    def below(self, most: int) -> list["Step"]:
        self._rest = self._rest or iter(self.find())
        self._found.extend(islice(self._rest, max(0, min(most, self.count) - len(self._found))))
        return self._found[:most]

    @property
    def aside(self) -> str:
        """What stands beside the text."""
        place = (
            f"{self.kind if self.kind in (Kind.FACT, Kind.CHOICE) else 'rule'} at {self.origin}" if self.origin else ""
        )
        return "; ".join(filter(None, (place, self.remark)))


def branch(kind: Kind, text: str, below: list[Step], origin: Origin | None = None, remark: str = "") -> Step:
    return Step(kind, text, origin, remark, len(below), lambda: below)
