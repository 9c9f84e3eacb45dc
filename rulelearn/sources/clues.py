"""What is known of a column besides its cells."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from rulelearn.moments import canonical_moment
from rulelearn.sources.amounts import amount
from rulelearn.sources.dates import fitting_formats, is_all_digits, is_date_like
from rulelearn.sources.decimal_marks import fitting_marks
from rulelearn.sources.markers import is_marker
from rulelearn.sources.notation import Kind, Notation
from rulelearn.values import Value

Form: TypeAlias = Literal["written", "sheet", "text", "label", "numeral", "moment", "fact"]
"""Where texts come from. A file or a `sheet` has no types. Elsewhere a column is `text` though it could have been
numbers, has declared `label`s, has `numeral`s that only text holds exactly, or has each `moment` in its one
spelling. A `fact` is of a `.facts` file."""


@dataclass(frozen=True)
class Clues:
    """Cells that can be read in two ways are settled by an option, else as in training, else by other columns."""

    form: Form = "written"
    separator: str | None = None
    is_key: bool = False
    declared_kind: Kind | None = None
    missing: Collection[str] = ()
    decimal: str | None = None
    date_format: str | None = None
    trained: Notation | None = None
    """How the column was written where it was seen before."""
    mentioned: Collection[Value] = ()
    """The values that a model names."""
    takes_new_values: bool = False
    """Whether the column may have none of the values seen in training."""
    settled_elsewhere: Callable[[], set[str]] = field(default=set, repr=False)
    """The decimal marks and date formats that the table's other columns have."""

    @property
    def kind(self) -> Kind | None:
        """The kind that the column must have. A key is as it is written, whatever a model's keys were."""
        return self.trained.kind if self.trained and not self.is_key else self.declared_kind

    @property
    def is_verbatim(self) -> bool:
        return self.form in ("label", "fact") or self.declared_kind == "nominal" or self._trained_or_plain.is_verbatim

    @property
    def known_values(self) -> list[Value]:
        """Those seen in training, and those that a model names."""
        return [*(self.trained.values if self.trained else ()), *self.mentioned]

    @property
    def trained_unit(self) -> str | None:
        return self._trained_or_plain.unit

    @property
    def date_formats(self) -> list[str]:
        """Those of the option, and of training."""
        return [each for each in dict.fromkeys((self.date_format, *self._trained_or_plain.date_formats)) if each]

    @property
    def may_hold_plain_numbers(self) -> bool:
        """Whether cells that are all numbers need no second look."""
        return self.kind == "numeric" or (self.kind is None and not any(map(is_all_digits, self.date_formats)))

    @property
    def may_hold_dates(self) -> bool:
        """Not if a model knows its cells as they are written."""
        if self.kind == "numeric" or self.form == "fact":
            return False
        if self.is_key or not self.trained or self.trained.date_formats or self.date_format:
            return True
        symbols = (each for each in self.mentioned if isinstance(each, str))
        return not (self.trained.values or any(is_marker(each) or _is_unread_date(each) for each in symbols))

    @property
    def takes_words(self) -> bool:
        """Whether words may stand among the numbers or dates."""
        if self.trained and self.trained.is_ordered:
            return bool(self.trained.values)
        return self.declared_kind != "numeric"

    @property
    def _trained_or_plain(self) -> Notation:
        return self.trained or Notation("nominal")


def _is_unread_date(text: str) -> bool:
    return is_date_like(text) and canonical_moment(text) != text


def settled_notations(columns: Iterable[Collection[str]], missing: Collection[str]) -> set[str]:
    """The decimal marks and date formats that some column's texts admit to the exclusion of all others."""
    settled: set[str] = set()
    for column in columns:
        texts = [each for each in column if each and each not in missing and not is_marker(each)]
        numerals = (found.numeral if (found := amount(each)) else each for each in texts)
        settled.update(fits[0] for fits in (fitting_marks(numerals), fitting_formats(texts)) if len(fits) == 1)
    return settled
