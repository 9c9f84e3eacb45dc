"""Every learner, by name. Each is imported when it is first asked for, so none slows the start of another."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from rulelearn.errors import SettingError, did_you_mean
from rulelearn.learners.contract import Learner

_MODULES = {
    "rules": "rules",
    "optimal": "optimal",
    "scorecard": "scorecard",
    "id3": "trees",
    "tree": "trees",
    "naive_bayes": "naive_bayes",
    "bayes_net": "bayes_net",
    "bayes_optimal": "bayes_optimal",
    "hmm": "hmm",
    "knn": "knn",
    "perceptron": "perceptron",
    "mlp": "mlp",
    "genetic": "genetic",
    "linear": "linear",
    "kmeans": "kmeans",
    "associations": "associations",
    "links": "links",
    "majority": "baselines",
    "chance": "baselines",
}
"""The module of `learners` that holds each learner, under its name in capitals."""


class _Registry(Mapping[str, Learner[Any]]):
    def __getitem__(self, name: str) -> Learner[Any]:
        learner: Learner[Any] = getattr(import_module(f"rulelearn.learners.{_MODULES[name]}"), name.upper())
        return learner

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


LEARNERS = _Registry()


def find_learner(name: str) -> Learner[Any]:
    if name not in LEARNERS:
        hint = did_you_mean(str(name), LEARNERS) or f"the learners are {', '.join(LEARNERS)}"
        raise SettingError(f"there is no learner {name}", hint=hint)
    return LEARNERS[name]
