"""Whether a learner can do what is asked of it, and which others can."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rulelearn.errors import SettingError, TaskError
from rulelearn.learners.contract import Learner
from rulelearn.learners.registry import LEARNERS


def with_task(method: Learner[Any], chosen: Any, target: str, is_quantity: bool) -> Any:
    """The settings for a column, with `task` settled: as the user asks, or else as the column's values suggest."""
    task = method.task(chosen)
    if task == "auto":
        task = "regress" if is_quantity else "classify"
    if task == "regress" and not method.fit_numbers:
        hint = f"these predict quantities: {able(lambda each: each.fit_numbers)}"
        hint += "\nto take each value as a class, use --set task=classify"
        raise TaskError(f"the {method.name} learner predicts classes, and {target} is a quantity", hint=hint)
    if task == "classify" and not method.fit_table:
        hint = f"these predict classes: {able(lambda each: each.fit_table)}"
        raise SettingError(f"the {method.name} learner predicts only quantities", hint=hint)
    return replace(chosen, task=task)


def require_weights(method: Learner[Any]) -> None:
    if not method.takes_weights:
        hint = f"these do: {able(lambda each: each.takes_weights)}"
        raise SettingError(f"the {method.name} learner takes no weights", hint=hint)


def able(can: Callable[[Learner[Any]], object]) -> str:
    return ", ".join(name for name, each in LEARNERS.items() if can(each))
