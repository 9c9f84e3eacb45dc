"""Testing on later rows than were learned from, as a model in use is tested (forward chaining)."""

import numpy as np

from rulelearn.errors import TaskError
from rulelearn.evaluation.cases import Cases
from rulelearn.evaluation.folds import Numbers
from rulelearn.evaluation.plan import FOLDS, Plan, holdout_share
from rulelearn.plurals import counted
from rulelearn.tasks.attributes import Floats

_DEFAULT_FOLDS = 5
"""With more, the first would learn from very little."""


def spans_time(moments: Floats) -> bool:
    return len(np.unique(moments[~np.isnan(moments)])) > 1


def split_by_time(cases: Cases, name: str, moments: Floats, folds: int | None, holdout: float | None) -> Plan:
    """K folds are the later K of K + 1 periods. Each is predicted from all the periods before it."""
    times, sizes = np.unique(moments[~np.isnan(moments)], return_counts=True)
    if holdout is not None:
        shares = [1 - holdout_share(holdout)]
    else:
        count = min(_DEFAULT_FOLDS, len(times) - 1) if folds is None else FOLDS.read("folds", folds)
        if count >= len(times):
            hint = f"ask for at most {len(times) - 1}" if len(times) > 2 else "use --holdout, or --split random"
            raise TaskError(f"cannot make {count} folds by time of {len(times)} moments", hint=hint)
        shares = [each / (count + 1) for each in range(1, count + 1)]
    starts = times[_cuts(sizes, shares)]
    tests = [
        np.flatnonzero((start <= moments) & (moments < end))
        for start, end in zip(starts, [*starts[1:], np.inf], strict=True)
    ]
    withheld = [np.flatnonzero(~(moments < start)) for start in starts]
    first = np.datetime64(int(starts[0] // 1), "D")
    notes = [f"Rows from {first} on were each predicted by a model of earlier rows. --split random ignores time."]
    if undated := int(np.isnan(moments).sum()):
        notes.append(f"Rows with no {name} are not scored: {undated}.")
    size = counted(len(moments), cases.noun)
    if len(tests) == 1:
        title = f"the last {len(tests[0])} of {size} held out, by {name}"
        return Plan(title, cases, cases, tests, withheld[0], notes=notes)
    return Plan(f"{len(tests)} folds in time of {size}, by {name}", cases, cases, tests, withheld=withheld, notes=notes)


def _cuts(sizes: Numbers, shares: list[float]) -> list[int]:
    """The moments before which lie about these shares of the cases. No period is empty, and no moment is divided."""
    before, cuts = np.cumsum(sizes) - sizes, [0]
    for done, share in enumerate(shares):
        nearest = int(np.abs(before - share * sizes.sum()).argmin())
        cuts.append(min(max(nearest, cuts[-1] + 1), len(sizes) - len(shares) + done))
    return cuts[1:]
