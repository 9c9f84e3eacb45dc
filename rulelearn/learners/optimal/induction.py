"""From a task to the best program: that of the `rules` learner, unless the complete search finds a better one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from rulelearn.core.relation import Relation
from rulelearn.language.syntax import Predicate, Rule
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.optimal.claims import Answer, claim, way_outside
from rulelearn.learners.optimal.recursive_search import candidates_of, is_recursive
from rulelearn.learners.optimal.search import Search
from rulelearn.learners.optimal.selection import Candidate, Prices, Selection, derived_by
from rulelearn.learners.optimal.settings import OptimalSettings
from rulelearn.learners.rules import relations
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.search.best_so_far import announce_best
from rulelearn.search.bounds import centred
from rulelearn.search.budget import Run
from rulelearn.search.coverage import Coverage
from rulelearn.search.rewriting import readable
from rulelearn.tasks.bias import Bias, Mode, Slot
from rulelearn.tasks.examples import Examples, Negatives
from rulelearn.tasks.relational import RelationalTask

_MOST_RETRIES = 3
_ONLY_LISTED = (
    "not proved best: this is the program of the rules learner, since the complete search needs background"
    "\nthat can be listed; --ignore the predicates that need an argument bound, if the target can do without them"
)


def fit_relation(task: RelationalTask, settings: OptimalSettings, run: Run) -> Hypothesis:
    """In a sampled closed world, what the program wrongly derives joins the negatives, and it is learned again."""
    task = replace(task, bias=_without_names(task.bias, task.relations))
    # The default bounds are there to end the complete search, so they do not hold the rules learner back.
    found = relations.fit_relation(
        _bounded(task, settings, OptimalSettings()), RuleSettings(negation=settings.negation), run
    )
    if task.runnable:
        return replace(found, notes=(*found.notes, _ONLY_LISTED))
    greedy = [each for each in found.statements if isinstance(each, Rule)]
    task = _bounded(task, settings)

    answer = _best(task, greedy, settings, run)
    for _ in range(_MOST_RETRIES):
        harder = None if run.is_overdue else task.with_counterexamples([each.rule for each in answer.program], run.seed)
        if harder is None:
            break
        task, answer = harder, _best(harder, greedy, settings, run)

    right, wrong = derived_by(answer.program)
    notes = (task.examples.coverage(right.bit_count(), wrong.bit_count()), *claim(answer, task, settings.negation))
    return Hypothesis(_shown(answer.program, greedy, task), notes)


def _bounded(task: RelationalTask, settings: OptimalSettings, ignored: OptimalSettings | None = None) -> RelationalTask:
    """With the settings as limits, where the bias has none and they differ from those ignored."""

    def limit(declared: int | None, name: str) -> int | None:
        return declared or (
            None if getattr(settings, name) == getattr(ignored, name, None) else getattr(settings, name)
        )

    bias = replace(
        task.bias,
        most_variables=limit(task.bias.most_variables, "variables"),
        most_literals=limit(task.bias.most_literals, "literals"),
        most_rules=limit(task.bias.most_rules, "rules"),
    )
    return replace(task, bias=bias)


def _without_names(bias: Bias, relations: Mapping[Predicate, Relation]) -> Bias:
    """The bias without constants that only name things. A complete search would list the examples with them."""

    def slot(mode: Mode, position: int) -> Slot:
        own, facts = mode.slots[position], relations[mode.predicate]
        is_alone = sum(each.type == own.type for each in mode.slots) == 1
        is_name = own.takes_constant and is_alone and len(np.unique(facts.columns[position])) == len(facts)
        return replace(own, takes_constant=False) if is_name else own

    body = (replace(mode, slots=tuple(slot(mode, at) for at in range(len(mode.slots)))) for mode in bias.body)
    return replace(bias, body=tuple(body))


def _best(task: RelationalTask, greedy: Sequence[Rule], settings: OptimalSettings, run: Run) -> Answer:
    """The smallest consistent program. Failing that, or with noise, the one with fewest literals plus mistakes."""
    examples, rival = task.examples, candidates_of(greedy, task)
    most_rules, most_literals = task.bias.most_rules or 0, task.bias.most_literals or 0
    seed = [each for each in rival if not is_recursive(each.rule) and not way_outside([each.rule], task)]
    search, outcome = Search(task, settings.negation, seed, settings.effort * 1e6, run), None
    announce = partial(announce_best, examples)
    if not settings.noise and examples.source is not Negatives.PRESUMED:
        too_many = max(most_rules * (most_literals + 1), sum(each.size for each in rival)) + 1
        consistent = Selection(Prices(1, too_many, too_many), examples.positives, most_rules, too_many, announce)
        consistent.adopt(rival)
        outcome = search.improve(consistent)
        if consistent.program is not None:
            return Answer(consistent.program, outcome, None)
    prices = _prices(examples)
    noisy = Selection(prices, examples.positives, most_rules, prices.missed * examples.positives, announce)
    noisy.adopt(rival)
    noisy_outcome = search.improve(noisy)
    return Answer(noisy.program or (), outcome, noisy_outcome)


def _prices(examples: Examples) -> Prices:
    """A mistake costs a literal, except that presumed negatives weigh no more, together, than the positives."""
    if examples.source is Negatives.PRESUMED and examples.negatives > examples.positives:
        return Prices(examples.negatives, examples.negatives, examples.positives)
    return Prices(1, 1, 1)


def _shown(program: Sequence[Candidate], greedy: Sequence[Rule], task: RelationalTask) -> tuple[Rule, ...]:
    """Base rules first, and then the widest. A whole program of the `rules` learner stays as that wrote it."""
    rules = [each.rule for each in program]
    if rules == list(greedy) and (way_outside(rules, task) or any(map(is_recursive, rules))):
        return tuple(greedy)
    coverage, shown = Coverage(task), []
    for each in sorted(program, key=lambda each: (is_recursive(each.rule), -each.right.bit_count())):
        rule = each.rule if is_recursive(each.rule) else centred(each.rule, coverage)
        comment = f"{each.right.bit_count()} positive, {each.wrong.bit_count()} wrong"
        shown.append(replace(readable(rule), comment=comment))
    return tuple(shown)
