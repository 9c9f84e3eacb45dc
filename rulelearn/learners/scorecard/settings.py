"""The settings of the `scorecard` learner."""

from dataclasses import dataclass

from rulelearn.learners.contract import task_setting
from rulelearn.learners.settings import list_setting, setting


@dataclass(frozen=True)
class ScorecardSettings:
    task: str = task_setting()
    max_rules: int = setting(
        0,
        "the most rules with points and their helpers; 0 fills 40 clauses, 50 for a quantity, twice that with helpers",
        least=0,
        most=500,
    )
    max_conditions: int = setting(3, "the most conditions in a rule; at 1 no columns interact", least=1, most=10)
    min_coverage: int = setting(3, "the fewest rows on which a rule must fire", least=1)
    shrinkage: float = setting(1.0, "how strongly points are drawn towards 0", least=0.001, most=1000)
    validate: bool = setting(True, "whether held-out rows decide the number of rules")
    linear: bool = setting(True, "quantities: whether a rule may give points for each unit of a number")
    increasing: tuple[str, ...] = list_setting("", "columns with which the score may only rise")
    decreasing: tuple[str, ...] = list_setting("", "columns with which the score may only fall")
