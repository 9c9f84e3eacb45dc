"""The settings of the `rules` learner."""

from dataclasses import dataclass

from rulelearn.learners.contract import task_setting
from rulelearn.learners.settings import setting
from rulelearn.search.settings import SearchSettings

_STANDARD_ERRORS = 0.5
"""Breiman's rule gives up one for a whole tree. This is asked of each rule, and so is less."""


@dataclass(frozen=True)
class RuleSettings:
    beam: int = setting(3, "how many partial rules the search keeps at each step", least=1, most=1000)
    threshold: float = setting(0.5, "a rule is kept only if its performance is above this", least=0, most=1)
    min_coverage: int = setting(1, "the fewest positive examples that a rule must newly cover", least=1)
    negation: bool = setting(True, "whether a rule may have negated literals")
    pruning: float = setting(1.0, "tables: how much evidence a condition needs; 0 fits noise too", least=0, most=100)
    passes: int = setting(1, "tables: how often each rule is learned again, given the others", least=0, most=100)
    balance: float = setting(0.0, "tables: weight for rare classes; at 1 all classes weigh the same", least=0, most=1)
    task: str = task_setting()
    ranking: bool = setting(True, "tables: whether to add rules that tell likelier rows of a class from less likely")

    @property
    def standard_errors(self) -> float:
        """The least that a rule for a column must gain, in standard errors of the list's loss."""
        return self.pruning * _STANDARD_ERRORS

    @property
    def of_search(self) -> SearchSettings:
        return SearchSettings(self.beam, self.threshold, self.min_coverage, self.negation, self.pruning)
