"""Which cases train and which test."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from rulelearn.errors import SettingError, TaskError
from rulelearn.evaluation.cases import Cases
from rulelearn.evaluation.folds import Numbers, group_folds, group_holdout, stratified_folds, stratified_holdout
from rulelearn.learners.settings import Setting
from rulelearn.plurals import counted

_DEFAULT_FOLDS = 10
FOLDS = Setting(_DEFAULT_FOLDS, "the number of folds", least=2)
_HOLDOUT = Setting(0.5, "the share of the cases that is held out")


@dataclass(frozen=True)
class Plan:
    description: str
    training: Cases
    test: Cases
    folds: Sequence[Numbers]
    """The test cases of each round."""
    held: Numbers = field(default_factory=lambda: np.empty(0, np.intp))
    """The training cases that the reported model does not see. After cross-validation it learns from all."""
    withheld: Sequence[Numbers] = ()
    """For each round, the cases that it does not learn from, if those are more than it tests."""
    notes: Sequence[str] = ()

    @property
    def seen(self) -> Numbers:
        return np.delete(np.arange(len(self.training.truths)), self.held)


def split(
    cases: Cases,
    folds: int | None,
    holdout: float | None,
    group: str | None,
    seed: int,
    in_order: bool = False,
    has_classes: bool = True,
    ignore: Sequence[str] = (),
) -> Plan:
    """Cases that are `in_order`, and in no groups, are held out in blocks."""
    total = len(cases.truths)
    order = cases.dealing_order(ignore) if group is None and not in_order else np.arange(total)
    numbers: dict[object, int] = {}
    truths = (cases.truths[case] for case in order.tolist())
    labels = np.array([numbers.setdefault(each, len(numbers)) if has_classes else 0 for each in truths], np.intp)
    groups = None if group is None else cases.groups(group)
    units, unit = (total, cases.noun) if groups is None else (int(groups.max()) + 1, "group")
    if units < 2:
        raise TaskError(f"there is only 1 {unit}, so none can be held out to test on")
    in_blocks = in_order and groups is None
    dealt = "stratified" if has_classes else "shuffled"
    manner = "in blocks" if in_blocks else dealt if groups is None else f"by {group}"
    if holdout is not None:
        share = holdout_share(holdout)
        held = stratified_holdout(labels, share, seed) if groups is None else group_holdout(groups, share, seed)
        held = np.arange(total - len(held), total) if in_blocks else np.sort(order[held])
        return Plan(f"{len(held)} of {counted(total, cases.noun)} held out, {manner}", cases, cases, [held], held)
    count = min(_DEFAULT_FOLDS, units) if folds is None else FOLDS.read("folds", folds)
    if count > units:
        raise TaskError(f"cannot make {count} folds of {units} {unit}s", hint=f"ask for at most {units}")
    parts = stratified_folds(labels, count, seed) if groups is None else group_folds(groups, count, seed)
    parts = np.array_split(np.arange(total), count) if in_blocks else [np.sort(order[each]) for each in parts]
    return Plan(f"{count}-fold cross-validation of {counted(total, cases.noun)}, {manner}", cases, cases, parts)


def holdout_share(holdout: float) -> float:
    if not 0 < (share := _HOLDOUT.read("holdout", holdout)) < 1:
        raise SettingError(f"holdout takes a share between 0 and 1, such as 0.3, not {holdout}")
    return float(share)


def separate(training: Cases, test: Cases) -> Plan:
    sizes = counted(len(test.truths), f"test {test.noun}"), counted(len(training.truths), f"training {test.noun}")
    return Plan(", ".join(sizes), training, test, [np.arange(len(test.truths))])


def unsplit(cases: Cases) -> Plan:
    """For a model that is already learned: the baselines train on the very cases that they are scored on."""
    return Plan(f"all {counted(len(cases.truths), cases.noun)}", cases, cases, [np.arange(len(cases.truths))])
