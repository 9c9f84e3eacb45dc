"""Learning with invented predicates: try some helpers, learn again with those that pay, and fold the result."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rulelearn.language.syntax import Rule, variables
from rulelearn.learners.contract import Hypothesis
from rulelearn.search.best_so_far import announce_best, unannounced
from rulelearn.search.budget import Run
from rulelearn.search.invention.folding import folded
from rulelearn.search.invention.trials import Trials
from rulelearn.search.rewriting import is_within, readable
from rulelearn.search.settings import SearchSettings
from rulelearn.tasks.coverage import derived, derived_by
from rulelearn.tasks.relational import RelationalTask


def with_invention(
    task: RelationalTask,
    induce: Callable[[RelationalTask], Hypothesis],
    settings: SearchSettings,
    run: Run,
    folds: bool = True,
) -> Hypothesis:
    """What `induce` learns, unless a program with helpers is a shorter description of the examples."""
    plain = induce(task)
    if not task.bias.invention:
        return plain
    trials = Trials(task, rules_of(plain), settings, run)
    trials.search()
    if trials.best != trials.first and not trials.is_consistent(trials.best) and not run.is_overdue:
        vocabulary = trials.vocabulary
        with unannounced():
            trials.consider(rules_of(induce(vocabulary.offering(vocabulary.used_by(trials.best)))))
    program = trials.program(trials.best)
    if folds or not all(is_within(rule, task.bias) for rule in program):
        program = folded(program, task)
    if program == trials.first:
        return plain
    shown = _shown(program, task)
    return Hypothesis(shown, plain.notes if trials.best == trials.first else _notes(program, task))


def rules_of(hypothesis: Hypothesis) -> list[Rule]:
    return [each for each in hypothesis.statements if isinstance(each, Rule)]


def _shown(program: Sequence[Rule], task: RelationalTask) -> tuple[Rule, ...]:
    """The target's rules, each with what it covers, and then the helpers'."""
    knowledge, rules = task.knowledge.view(rules=program), []
    for rule in sorted(program, key=lambda each: each.head.predicate != task.target):
        comment = ""
        if rule.head.predicate == task.target:
            comment = "{} positive, {} wrong".format(*task.examples.count(derived_by(rule, knowledge, task.examples)))
        rules.append(replace(readable(_as_chain(rule)), comment=comment))
    return tuple(rules)


def _as_chain(rule: Rule) -> Rule:
    """With the body in the order in which it leads away from the first argument."""
    body, left, reached = [], list(rule.body), set(rule.head.terms[:1])
    while left:
        body.append(near := next((each for each in left if reached.intersection(variables(each))), left[0]))
        left.remove(near)
        reached.update(variables(near))
    return replace(rule, body=tuple(body))


def _notes(program: Sequence[Rule], task: RelationalTask) -> tuple[str, ...]:
    examples = task.examples
    right, wrong = examples.count(derived(task.knowledge.view(rules=program), task.target, examples))
    announce_best(examples, program, right, wrong)
    if right < examples.positives:
        return examples.coverage(right, wrong), "no further rule was found that explains enough to pay for its length"
    return examples.coverage(right, wrong), "the search stopped because no positive example was left"
