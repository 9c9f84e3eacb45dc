"""The hypotheses that are weighed, and how the user's own models become some."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from rulelearn.errors import Origin, SettingError, TaskError, did_you_mean, warn
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Directive, Predicate, Rule, Statement, Variable
from rulelearn.language.words import snake_case
from rulelearn.learners.bayes_optimal.embedding import embedded
from rulelearn.learners.bayes_optimal.posterior import Record, log
from rulelearn.models.inputs import inputs, value_tests
from rulelearn.models.model import SavedModel
from rulelearn.tasks.attributes import MISSING, ROW, Nominal
from rulelearn.tasks.tabular import TabularTask
from rulelearn.values import Value


@dataclass(frozen=True)
class Voter:
    name: str
    statements: tuple[Statement, ...]
    """They define its `ballot`."""
    log_prior: float
    """Up to a constant that all voters share."""
    votes: Nominal
    """The class that it gives to each row of the task."""

    @property
    def classes(self) -> list[Value]:
        """Those that it gives, and those that its rules name for other rows."""
        heads = (each.head for each in self.statements if isinstance(each, Rule))
        named = (head.terms[1] for head in heads if head.predicate == Predicate(self.votes.name, 2))
        return [*self.votes.values, *(each for each in named if not isinstance(each, Variable))]

    def record(self, truth: Nominal) -> Record:
        right = int((self.votes.recoded(truth.values) == truth.codes).sum())
        silent = int((self.votes.codes == MISSING).sum())
        return Record(right, len(truth.codes) - right - silent, silent)


def ballot(defines: Predicate, hypothesis: str) -> Predicate:
    """The predicate by which a hypothesis gives a row its class."""
    return Predicate(f"{defines.name}_by_{hypothesis}", 2)


def given_voters(task: TabularTask, models: Sequence[SavedModel], priors: Sequence[float]) -> list[Voter]:
    if priors and len(priors) != len(models):
        raise SettingError(f"priors needs one number for each hypothesis: {len(models)}, not {len(priors)}")
    if priors and not any(priors):
        raise SettingError("at least one of the priors must be above 0")
    voters = []
    for place, (name, model) in enumerate(zip(_names(models), models, strict=True)):
        statements, votes = _carried(task, model, ballot(task.defines, name), f"{task.defines.name}_h{place + 1}")
        voters.append(Voter(name, tuple(statements), log(priors[place]) if priors else 0.0, votes))
        _check_classes(voters[-1], task.classes, Origin(model.source))
    return voters


def _names(models: Sequence[SavedModel]) -> list[str]:
    """Those of their files if that tells them all apart, and else numbers."""
    stems = {snake_case(PurePath(each.source).stem): None for each in models if not each.source.startswith("<")}
    return list(stems) if len(stems) == len(models) else [f"h{place + 1}" for place in range(len(models))]


def _carried(
    task: TabularTask, model: SavedModel, predicate: Predicate, prefix: str
) -> tuple[list[Statement], Nominal]:
    """The model's statements as they stand in the model that weighs it, and the class that they give each row."""
    defines, origin = model.header.defines, Origin(model.source)
    if model.header.reading:
        message = f"a hypothesis must be plain rules, and a {model.header.learner} model is not"
        raise TaskError(message, origin, "write one, or learn one with rules, tree or id3")
    if defines == task.defines:
        statements = embedded(model.statements, defines, predicate.name, prefix)
        return statements, _votes(task, model, statements, predicate)
    if defines != Predicate(task.classes.name, 1) or tuple(task.classes.values) != ("no", "yes"):
        raise TaskError(f"this hypothesis defines {defines}, so it is no model of {task.classes.name}", origin)

    holds = Atom(f"{prefix}_{defines.name}", (ROW,))
    yes = Rule(Atom(predicate.name, (ROW, "yes")), (holds,))
    statements = [*embedded(model.statements, defines, holds.name, prefix), Directive("ordered", (predicate,)), yes]
    is_yes = _votes(task, model, statements, predicate).codes != MISSING
    otherwise = Rule(Atom(predicate.name, (ROW, "no")), task.body([]))
    return [*statements, otherwise], Nominal(predicate.name, task.classes.values, is_yes.astype(np.int32))


def _votes(task: TabularTask, model: SavedModel, statements: list[Statement], predicate: Predicate) -> Nominal:
    """These rows need not have every value that the model tests for."""
    tests = value_tests(model.header, inputs(statements))
    unseen = [Directive("dynamic", (each,)) for each in tests if not task.source.knowledge.defines(each)]
    return task.derived([*statements, *unseen], predicate)


def _check_classes(voter: Voter, truth: Nominal, origin: Origin) -> None:
    """A misspelt class would only look like a poor hypothesis."""
    for each in dict.fromkeys(voter.classes):
        if each not in truth.values:
            hint = did_you_mean(str(each), map(str, truth.values))
            warn(f"this hypothesis gives the class {show(each)}, which no row has in {truth.name}", origin, hint)
