"""What the user may say of a network."""

from dataclasses import dataclass

from rulelearn.learners.contract import task_setting
from rulelearn.learners.settings import list_setting, setting


@dataclass(frozen=True)
class NetworkSettings:
    arcs: tuple[str, ...] = list_setting("", "the whole structure, as parent->child; without it one is searched for")
    required: tuple[str, ...] = list_setting("", "arcs that the search must keep")
    forbidden: tuple[str, ...] = list_setting("", "arcs that the search may not add; * is any variable")
    hidden: tuple[str, ...] = list_setting("", "variables that no column holds, as name or name:states")
    prior: float = setting(0.5, "imaginary rows in each cell of a table; 0 is maximum likelihood", least=0, most=10**9)
    score: str = setting(
        "auto", "what the search maximises; auto is bic, or aic with a target", choices=("auto", "bic", "bdeu", "aic")
    )
    equivalent_size: float = setting(1.0, "the equivalent sample size of bdeu", least=0.001, most=10**6)
    max_parents: int = setting(8, "the search adds no parent to a variable that has this many", least=0, most=20)
    restarts: int = setting(40, "how often the search disturbs its best ordering and climbs again", least=0)
    iterations: int = setting(200, "the most steps of EM", least=1, most=10**9)
    bins: int = setting(4, "intervals of equal frequency for a number that no target cuts", least=2, most=1000)
    task: str = task_setting()
