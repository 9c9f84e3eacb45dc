"""Every learner, by name."""

from typing import Any

from rulelearn.errors import SettingError, did_you_mean
from rulelearn.learners.baselines import CHANCE, MAJORITY
from rulelearn.learners.contract import Learner
from rulelearn.learners.optimal import OPTIMAL
from rulelearn.learners.rules import RULES
from rulelearn.learners.trees import ID3, TREE

LEARNERS: dict[str, Learner[Any]] = {learner.name: learner for learner in (RULES, OPTIMAL, ID3, TREE, MAJORITY, CHANCE)}


def find_learner(name: str) -> Learner[Any]:
    if name not in LEARNERS:
        hint = did_you_mean(str(name), LEARNERS) or f"the learners are {', '.join(LEARNERS)}"
        raise SettingError(f"there is no learner {name}", hint=hint)
    return LEARNERS[name]
