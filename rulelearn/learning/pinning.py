"""Keeping the user's own rules for a relation, and learning the rest."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from rulelearn.errors import Origin, TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Directive, Facts, Predicate, Rule, Statement
from rulelearn.learners.contract import Hypothesis
from rulelearn.models.assembly import used_helpers
from rulelearn.models.inputs import inputs
from rulelearn.tasks.coverage import derived, derived_by
from rulelearn.tasks.examples import Examples
from rulelearn.tasks.relational import RelationalTask


def split_pinned(knowledge: Knowledge, target: Predicate, pin: Sequence[Statement]) -> tuple[Knowledge, list[Rule]]:
    """The knowledge with the helper rules among the statements, and the rules for the target."""
    for each in pin:
        if isinstance(each, Facts):
            hint = "load facts as a source; a model holds none"
            raise TaskError("only rules can be pinned", Origin(each.source, each.lines[0]), hint)
    pinned = [each for each in pin if isinstance(each, Rule) and each.head.predicate == target]
    if not pinned:
        origin = next((each.origin for each in pin if isinstance(each, Rule)), None)
        raise TaskError(f"there is no rule for {target} to pin", origin)
    view = knowledge.view()
    view.add(
        [each for each in pin if each not in pinned and not (isinstance(each, Directive) and each.name == "model")]
    )
    return view, pinned


def learn_around(
    pinned: Sequence[Rule], task: RelationalTask, fit: Callable[[RelationalTask], Hypothesis]
) -> Hypothesis:
    """The pinned rules, and what else it takes.

    Learning from the examples that they leave open finds what they miss. Learning from all examples finds the other
    half of a recursion, which makes no sense of those alone. The better result is kept.
    """
    examples = task.examples
    is_open = ~derived(task.knowledge.view(rules=pinned), task.target, examples)
    rest = Examples(
        np.ascontiguousarray(examples.columns[:, is_open]), int(is_open[: examples.positives].sum()), examples.source
    )
    tasks = [task] if rest.positives else []
    if rest.positives and rest.negatives and not is_open.all():
        tasks.insert(0, replace(task, examples=rest))

    def cost(learned: Sequence[Rule]) -> tuple[int, int]:
        covered = derived(task.knowledge.view(rules=[*pinned, *learned]), task.target, examples)
        return int((covered != examples.is_positive).sum()), sum(len(rule.body) + 1 for rule in learned)

    def needed(learned: list[Rule]) -> list[Rule]:
        for rule in [each for each in reversed(learned) if each.head.predicate == task.target]:
            learned = min(learned, _without(rule, learned), key=cost)
        return learned

    found = (needed([each for each in fit(one).statements if isinstance(each, Rule)]) for one in tasks)
    return _described(pinned, min([*found, []], key=cost), task)


def _without(rule: Rule, program: Sequence[Rule]) -> list[Rule]:
    """The program less one rule for the target, and less the helpers that only it called."""
    rest = [each for each in program if each.head.predicate == rule.head.predicate and each is not rule]
    helpers = [each for each in program if each.head.predicate != rule.head.predicate]
    return [*rest, *used_helpers(helpers, inputs(rest))]


def _described(pinned: Sequence[Rule], learned: Sequence[Rule], task: RelationalTask) -> Hypothesis:
    examples, knowledge = task.examples, task.knowledge.view(rules=[*pinned, *learned])
    rules = []
    for rule in (*pinned, *learned):
        if rule.head.predicate != task.target:
            rules.append(rule)
            continue
        right, wrong = examples.count(derived_by(rule, knowledge, examples))
        mark = "pinned; " if rule in pinned else ""
        rules.append(replace(rule, comment=f"{mark}{right} positive, {wrong} wrong"))
    return Hypothesis(tuple(rules), (examples.coverage(*examples.count(derived(knowledge, task.target, examples))),))
