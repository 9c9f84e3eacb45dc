"""The settings of the `links` learner."""

from dataclasses import dataclass

from rulelearn.learners.links.grounding import LONGEST_PATH
from rulelearn.learners.settings import setting


@dataclass(frozen=True)
class LinkSettings:
    length: int = setting(
        0,
        "the most steps in a path; 0 takes 3 in a dense graph, and up to 5 in a sparse one",
        least=0,
        most=LONGEST_PATH,
    )
    constants: bool = setting(True, "whether a rule may name entities")
    pruning: float = setting(0.7, "how much a rule must add to the rest; more gives fewer rules", least=0, most=1000)
    effort: float = setting(1.0, "the budget of work", least=0.01, most=100)
