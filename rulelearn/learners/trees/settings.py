"""The settings of the two tree learners."""

from dataclasses import dataclass

from rulelearn.learners.contract import task_setting
from rulelearn.learners.settings import setting

_CRITERIA = ("gain", "gain_ratio")
_CRITERION = "what a test is chosen by"
_SMOOTHING = "how many rows a node is given beside its own, with its parent's chances"
_PRUNE_RULES = "whether to prune each rule by itself afterwards, which leaves a rule list that is no tree"


@dataclass(frozen=True)
class Id3Settings:
    criterion: str = setting("gain", _CRITERION, choices=_CRITERIA)
    smoothing: float = setting(4.0, _SMOOTHING, least=0.001, most=1e9)
    prune_rules: bool = setting(False, _PRUNE_RULES)
    task: str = task_setting()


@dataclass(frozen=True)
class TreeSettings:
    criterion: str = setting("gain_ratio", _CRITERION, choices=_CRITERIA)
    max_depth: int = setting(200, "the most tests from the root to a leaf", least=0)
    min_leaf: int = setting(2, "the fewest training rows in a leaf", least=1)
    min_gain: float = setting(0.0, "a test must gain more than this, in bits a row", least=0)
    prune: str = setting("pessimistic", "how the grown tree is cut back", choices=("pessimistic", "holdout", "none"))
    confidence: float = setting(0.1, "of the pessimistic estimate; less prunes more", least=0.0001, most=0.5)
    min_share: float = setting(0.001, "the share of the error that a test must remove to be kept", least=0, most=1)
    smoothing: float = setting(4.0, _SMOOTHING, least=0.001, most=1e9)
    prune_rules: bool = setting(False, _PRUNE_RULES)
    task: str = task_setting()
