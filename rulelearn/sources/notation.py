"""How a column is written: all that it takes to read other rows of it alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from rulelearn.values import Value

Kind: TypeAlias = Literal["nominal", "numeric"]


@dataclass(frozen=True)
class Notation:
    kind: Kind
    decimal: str | None = None
    """The decimal mark, if the numbers were written with a decimal comma or thousands marks."""
    unit: str | None = None
    takes_shares: bool = False
    """Whether a workbook's 12% is the 0.12 that it stores."""
    date_formats: tuple[str, ...] = ()
    """Of `strptime`, if the column holds dates."""
    looks_ahead: bool = False
    """Whether a year of two digits may lie in the future: see `dates.last_day`."""
    values: tuple[Value, ...] = ()
    """All its categories, or the words among its numbers or dates. Only a trained notation lists them."""
    is_verbatim: bool = False
    """Whether each spelling is a value of its own."""

    @property
    def is_ordered(self) -> bool:
        return self.kind == "numeric" or bool(self.date_formats)


@dataclass(frozen=True)
class Typing:
    """What the typer makes of a column's distinct texts."""

    notation: Notation
    meanings: Sequence[Value | None]
    """Of each text. None is an empty cell."""
    respellings: Mapping[str, Value | None] = field(default_factory=dict)
    """The texts that were taken for marks of no value, or for other spellings of a value."""
