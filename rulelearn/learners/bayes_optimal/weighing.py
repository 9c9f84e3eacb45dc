"""Brute-force Bayesian learning: the posterior of every hypothesis, written down as a model."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rulelearn.errors import SettingError, TaskError
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Rule
from rulelearn.learners.bayes_optimal.pool import rule_pool
from rulelearn.learners.bayes_optimal.posterior import Record, greatest, log_likelihood, normalised
from rulelearn.learners.bayes_optimal.voters import Voter, given_voters
from rulelearn.learners.contract import Hypothesis, task_setting
from rulelearn.learners.settings import list_setting, models_setting, setting
from rulelearn.models.model import SavedModel
from rulelearn.models.parameters import parameter_facts
from rulelearn.search.budget import Run
from rulelearn.tasks.tabular import TabularTask
from rulelearn.tasks.view import AttributeView
from rulelearn.values import Value, canonical, significant


@dataclass(frozen=True)
class BayesOptimalSettings:
    hypotheses: tuple[SavedModel, ...] = models_setting("the models to weigh; with none, a pool is searched for")
    priors: tuple[float, ...] = list_setting(0.0, "a weight for each of the hypotheses; with none, all alike", least=0)
    noise: float = setting(0.1, "the chance that a row's class was recorded wrongly", least=0, most=0.5)
    pool: int = setting(10, "with no hypotheses, how many rule lists are searched for", least=1, most=1000)
    task: str = task_setting()


@dataclass(frozen=True)
class _Posterior:
    """What the data says of one hypothesis."""

    name: str
    record: Record
    log_prior: float
    log_likelihood: float
    log_posterior: float


def fit_table(task: TabularTask, settings: BayesOptimalSettings, run: Run) -> Hypothesis:
    voters = _voters(task, settings, run)
    classes = _classes(task, voters)
    posteriors = _weigh(task, voters, len(classes), settings.noise)
    most_probable = [posteriors[each].name for each in greatest([each.log_posterior for each in posteriors])]
    most_likely = [posteriors[each].name for each in greatest([each.log_likelihood for each in posteriors])]
    statements = (
        *_posterior_facts(task, posteriors),
        parameter_facts(task.defines, "class", classes),
        *(statement for each in voters for statement in each.statements),
    )
    notes = (
        f"Each hypothesis votes with its posterior, given {len(task.view)} labelled rows and noise {settings.noise:g}.",
        f"MAP: {', '.join(map(show, most_probable))}. Maximum likelihood: {', '.join(map(show, most_likely))}.",
    )
    ballots = AttributeView(tuple(each.votes for each in voters), len(task.view), frozenset())
    return Hypothesis(statements, notes, reads=ballots)


def _voters(task: TabularTask, settings: BayesOptimalSettings, run: Run) -> list[Voter]:
    if settings.hypotheses:
        return given_voters(task, settings.hypotheses, settings.priors)
    if settings.priors:
        raise SettingError("priors are given, but no hypotheses", hint="name their files, as in hypotheses=a.dl,b.dl")
    return rule_pool(task, settings.pool, run)


def _classes(task: TabularTask, voters: Sequence[Voter]) -> list[Value]:
    """The commonest comes first, since the first wins a tie."""
    sizes = np.bincount(task.classes.codes, minlength=len(task.classes.values))
    seen = [task.classes.values[label] for label in np.argsort(-sizes, kind="stable")]
    return list(dict.fromkeys([*seen, *(value for each in voters for value in each.classes)]))


def _weigh(task: TabularTask, voters: Sequence[Voter], classes: int, noise: float) -> list[_Posterior]:
    records = [each.record(task.classes) for each in voters]
    priors = normalised([each.log_prior for each in voters])
    likelihoods = [log_likelihood(each, classes, noise) for each in records]
    if max(joint := priors + likelihoods) == -math.inf:
        wrong, name = min((r.wrong, c.name) for r, c in zip(records, voters, strict=True) if c.log_prior > -math.inf)
        message = f"with no noise the data rules out every hypothesis: even {show(name)} gets {wrong} wrong"
        raise TaskError(message, hint="allow for some, as with noise=0.1")
    names = [each.name for each in voters]
    return list(map(_Posterior, names, records, priors, likelihoods, normalised(joint)))


def _posterior_facts(task: TabularTask, posteriors: Sequence[_Posterior]) -> Iterator[Rule]:
    for each in posteriors:
        posterior = canonical(significant(math.exp(each.log_posterior), 10))
        silent = f", {each.record.silent} without a class" if each.record.silent else ""
        comment = (
            f"prior {math.exp(each.log_prior):.4g}, {each.record.wrong} wrong{silent}, "
            f"log likelihood {each.log_likelihood:.6g}"
        )
        yield Rule(Atom(f"{task.defines.name}_posterior", (each.name, posterior)), comment=comment)
