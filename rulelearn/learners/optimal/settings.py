"""The settings of the `optimal` learner."""

from dataclasses import dataclass

from rulelearn.learners.settings import setting


@dataclass(frozen=True)
class OptimalSettings:
    variables: int = setting(6, "the most variables in a rule, unless the bias says", least=1, most=40)
    literals: int = setting(6, "the most literals in a body, unless the bias says", least=1, most=40)
    rules: int = setting(10, "the most rules, unless the bias says", least=1, most=200)
    negation: bool = setting(True, "whether a rule may have negated atoms")
    noise: bool = setting(False, "whether to trade mistakes for literals even if a consistent program exists")
    effort: float = setting(5.0, "the budget of work for each search, in millions of steps", least=0)
