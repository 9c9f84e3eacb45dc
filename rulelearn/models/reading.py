"""The part of a header that says what the code of a computed model is handed."""

from typing import NamedTuple

from rulelearn.language.syntax import Predicate, Structure
from rulelearn.moments import canonical_moment
from rulelearn.spelling import spell
from rulelearn.values import Value


class Input(NamedTuple):
    """One attribute: `nominal(p)`, `numeric(p)`, `min(p)` or `max(p)` of p/2, `flag(p)` of p/1, or `flag(p, value)`."""

    kind: str
    name: str
    arguments: tuple[Value, ...] = ()
    origin: Value = 0
    """What a quantity is counted from. `numeric(p, since("1970-01-01"))` reads dates, as the days since then."""

    @classmethod
    def parse(cls, written: Structure) -> "Input | None":
        match written:
            case Structure("nominal" | "numeric" | "min" | "max" | "flag" as kind, (str(name),)):
                return cls(kind, name)
            case Structure("numeric" | "min" | "max" as kind, (str(name), Structure("since", (origin,)))):
                if isinstance(origin, int) or (isinstance(origin, str) and canonical_moment(origin) == origin):
                    return cls(kind, name, origin=origin)
            case Structure("flag", (str(name), str() | int() | float() as value)):
                return cls("flag", name, (value,))
        return None

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, 1 if self.kind == "flag" and not self.arguments else 2)

    def __str__(self) -> str:
        since = f", since({spell(self.origin)})" if self.origin else ""
        return f"{self.kind}({', '.join(map(spell, (self.name, *self.arguments)))}{since})"


class Reading(NamedTuple):
    rows: Predicate
    """Holds of each row that is to get a value."""
    inputs: tuple[Input, ...]

    @property
    def predicates(self) -> list[Predicate]:
        return list(dict.fromkeys([self.rows, *(each.predicate for each in self.inputs)]))
