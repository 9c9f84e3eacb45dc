"""A score rises with a column if every rule does: `>` needs points above 0, and `<=` below."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from rulelearn.errors import SettingError, did_you_mean
from rulelearn.learners.scorecard.settings import ScorecardSettings
from rulelearn.learners.scorecard.terms import Term
from rulelearn.tasks.attributes import Numeric
from rulelearn.tasks.view import AttributeView

_SIDES = {">": 1, "<=": -1}


@dataclass(frozen=True)
class Directions:
    by_name: Mapping[str, int]
    """1 for an attribute with which the score may only rise, and -1 if it may only fall."""

    @classmethod
    def of(cls, settings: ScorecardSettings, view: AttributeView, headers: Mapping[str, str]) -> Self:
        numeric = [each.name for each in view.attributes if isinstance(each, Numeric)]
        names = {headers.get(name, name): name for name in numeric} | {name: name for name in numeric}
        by_name: dict[str, int] = {}
        for key, direction in (("increasing", 1), ("decreasing", -1)):
            for given in getattr(settings, key):
                if given not in names:
                    hint = did_you_mean(given, names) or f"those are: {', '.join(numeric[:12]) or 'none'}"
                    raise SettingError(f"{key} takes attributes that are numbers or dates, not {given}", hint=hint)
                if by_name.setdefault(names[given], direction) != direction:
                    raise SettingError(f"{given} cannot be both increasing and decreasing", hint="or use --ignore")
        return cls(by_name)

    def allows(self, term: Term, points: float) -> bool:
        sides = (self.by_name.get(each.attribute.name, 0) * _SIDES.get(each.operator, 0) for each in term.tests)
        return not self.by_name or all(side * points >= 0 for side in sides)

    def barred(self, sign: int) -> set[tuple[str, str]]:
        """The attributes and operators that a rule may not have, if its points have this sign."""
        return {(name, "<=" if direction == sign else ">") for name, direction in self.by_name.items()}
