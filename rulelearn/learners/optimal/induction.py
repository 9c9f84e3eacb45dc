"""From a task to the best program, and to a statement of just what was proved about it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rulelearn.core.relation import Relation
from rulelearn.language.syntax import Predicate, Rule
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.optimal.enumeration import candidate
from rulelearn.learners.optimal.search import Ending, Search
from rulelearn.learners.optimal.selection import Candidate, Prices, Selection, derived_by
from rulelearn.learners.optimal.settings import OptimalSettings
from rulelearn.learners.rules import relations
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.search.bounds import centred
from rulelearn.search.budget import Run
from rulelearn.search.coverage import Coverage
from rulelearn.search.rewriting import is_within, readable
from rulelearn.search.skeletons import MOST_COMPLETE_BINDINGS
from rulelearn.tasks.bias import Bias, Mode, Slot
from rulelearn.tasks.examples import Examples, Negatives
from rulelearn.tasks.relational import RelationalTask

_MOST_RETRIES = 3
_MOST_NAMED = 6


@dataclass(frozen=True)
class Answer:
    program: tuple[Candidate, ...]
    consistent_search: Ending | None
    noisy_search: Ending | None
    """None for a search that was not needed."""


def fit_relation(task: RelationalTask, settings: OptimalSettings, run: Run) -> Hypothesis:
    """In a sampled closed world, what the program wrongly derives joins the negatives, and it is learned again."""
    bias = replace(
        _without_names(task.bias, task.relations),
        invention=False,
        most_variables=task.bias.most_variables or settings.variables,
        most_literals=task.bias.most_literals or settings.literals,
        most_rules=task.bias.most_rules or settings.rules,
    )
    task = replace(task, bias=bias)
    found = relations.fit_relation(task, RuleSettings(negation=settings.negation), run)
    greedy = [each for each in found.statements if isinstance(each, Rule)]

    answer = _best(task, greedy, settings, run)
    for _ in range(_MOST_RETRIES):
        harder = None if run.is_overdue else task.with_counterexamples([each.rule for each in answer.program], run.seed)
        if harder is None:
            break
        task, answer = harder, _best(harder, greedy, settings, run)

    right, wrong = derived_by(answer.program)
    notes = [task.examples.coverage(right.bit_count(), wrong.bit_count()), *_claim(answer, task, settings.negation)]
    coverage = Coverage(task)
    if any(map(coverage.is_recursive, greedy)):
        notes.append("the rules learner finds a recursive program, which may be better")
    ordered = sorted(answer.program, key=lambda each: -each.right.bit_count())
    return Hypothesis(tuple(_shown(each, coverage) for each in ordered), tuple(notes))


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
    examples, coverage = task.examples, Coverage(task)
    most_rules, most_literals = task.bias.most_rules or 0, task.bias.most_literals or 0
    within = (each for each in greedy if is_within(each, task.bias, counts_blanks=True))
    flat = [each for each in within if each.body and not coverage.is_recursive(each)]
    seed = [candidate(rule, coverage.covered(rule), examples.positives) for rule in flat]
    search, ending = Search(task, settings.negation, seed, settings.effort * 1e6, run), None
    if not settings.noise and examples.source is not Negatives.PRESUMED:
        too_many = most_rules * (most_literals + 1) + 1
        consistent = Selection(Prices(1, too_many, too_many), examples.positives, most_rules, too_many)
        ending = search.improve(consistent)
        if consistent.program is not None:
            return Answer(consistent.program, ending, None)
    prices = _prices(examples)
    noisy = Selection(prices, examples.positives, most_rules, prices.missed * examples.positives)
    noisy_ending = search.improve(noisy)
    return Answer(noisy.program or (), ending, noisy_ending)


def _prices(examples: Examples) -> Prices:
    """A mistake costs a literal, except that presumed negatives weigh no more, together, than the positives."""
    if examples.source is Negatives.PRESUMED and examples.negatives > examples.positives:
        return Prices(examples.negatives, examples.negatives, examples.positives)
    return Prices(1, 1, 1)


def _claim(answer: Answer, task: RelationalTask, negation: bool) -> Iterator[str]:
    size = sum(each.size for each in answer.program)
    endings = (answer.consistent_search, answer.noisy_search)
    aim = "the smallest consistent program" if answer.noisy_search is None else "the fewest literals plus mistakes"
    if Ending.OUT_OF_WORK in endings:
        yield f"size {size}, not proved best: the search was cut short; raise effort, or lower literals or variables"
    elif Ending.SKIPPED in endings:
        limit = f"{MOST_COMPLETE_BINDINGS:,}"
        yield f"size {size}, not proved best: joins of over {limit} bindings were skipped; lower variables"
    elif task.examples.is_sample:
        yield f"size {size}, not proved best: the search was complete, but on a sample of the negatives; state them"
    else:
        yield f"size {size}, proved best: {aim}"
    if answer.consistent_search and answer.noisy_search:
        if answer.consistent_search is Ending.COMPLETE:
            yield "no program within the bounds is consistent, so the labels were taken to be noisy"
        else:
            yield "no consistent program was found, nor ruled out; if the labels are noisy, set noise=true"
    bias = task.bias
    yield (
        f"bounds: no recursion{'' if negation else ' or negation'}, variables={bias.most_variables},"
        f" literals={bias.most_literals}, rules={bias.most_rules}"
    )
    yield f"searched: rules over {', '.join(str(mode.predicate) for mode in bias.body[:_MOST_NAMED])}" + (
        f"{' and others' if len(bias.body) > _MOST_NAMED else ''}, with the types and constants that --types shows"
    )


def _shown(each: Candidate, coverage: Coverage) -> Rule:
    comment = f"{each.right.bit_count()} positive, {each.wrong.bit_count()} wrong"
    return replace(readable(centred(each.rule, coverage)), comment=comment)
