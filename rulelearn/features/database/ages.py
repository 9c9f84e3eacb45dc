"""A date as a field: the days from it to the moment."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from rulelearn.features.aggregates.feature import Field
from rulelearn.features.database.clocks import NOW, Limit, Moment
from rulelearn.language.syntax import Comparison, Literal, Operation, Variable
from rulelearn.tasks.attributes import Floats, Numeric, RowNumbers, as_nominal


@dataclass(frozen=True, eq=False)
class Age(Field):
    """With no moment, the days to the last of the dates."""

    attribute: Numeric
    moment: Moment | None = None
    limit: Limit | None = None
    """Hides the date until it has passed."""
    wording: ClassVar[dict[str, str]] = {
        "value": "days_since_{}",
        "min": "days_since_last_{}",
        "max": "days_since_first_{}",
        "<=": "{}_within_{}_days",
        ">": "{}_before_{}_days",
    }

    @property
    def number(self) -> Variable:
        return Variable(f"days {self.cell.name}")

    @property
    def literals(self) -> list[Literal]:
        now = NOW if self.moment else Operation("days", (as_nominal(self.attribute).values[-1],))
        day = Operation("days", (self.cell,))
        known = [Comparison(day, self.limit.operator, self.limit.bound)] if self.limit else []
        return [*super().literals, *known, Comparison(self.number, "=", Operation("-", (now, day)))]

    def numbers(self, things: RowNumbers, examples: RowNumbers) -> Floats:
        days = self.attribute.numbers[things]
        ages: Floats = (self.moment.numbers[examples] if self.moment else np.nanmax(self.attribute.numbers)) - days
        return np.where(self.limit.admits(days, examples), ages, np.nan) if self.limit else ages

    def axis(self, numbers: Floats) -> Numeric:
        return Numeric(self.name, numbers)
