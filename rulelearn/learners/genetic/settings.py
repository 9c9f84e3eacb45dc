"""The settings of the genetic algorithm."""

from dataclasses import dataclass

from rulelearn.learners.contract import task_setting
from rulelearn.learners.settings import setting


@dataclass(frozen=True)
class GeneticSettings:
    p: int = setting(50, "population size: how many rule lists live at a time", least=2, most=100_000)
    r: float = setting(0.6, "replacement rate: the share of each generation that crossover makes", least=0, most=1)
    m: float = setting(0.8, "mutation rate: the share of each generation that is mutated", least=0, most=1)
    threshold: float = setting(1.0, "stop when a rule list is this fit", least=0, most=1)
    generations: int = setting(500, "stop after so many, or after a third as many with no gain", least=0)
    selection: str = setting("tournament", "how parents are drawn", choices=("tournament", "proportionate"))
    crossover: str = setting("two_point", "how two strings mix", choices=("one_point", "two_point", "uniform"))
    mutation: str = setting(
        "rules", "bit flips one bit; rules also adds and drops conditions and rules", choices=("rules", "bit")
    )
    penalty: float = setting(0.6, "how many rows a condition must get right to pay for itself", least=0)
    task: str = task_setting()
