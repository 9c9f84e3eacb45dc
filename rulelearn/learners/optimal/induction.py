"""From a task to the best program, and to a statement of just what was proved about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rulelearn.language.syntax import Rule
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.optimal.enumeration import candidate
from rulelearn.learners.optimal.search import Ending, Search
from rulelearn.learners.optimal.selection import Candidate, Prices, Selection, derived_by
from rulelearn.learners.optimal.settings import OptimalSettings
from rulelearn.learners.optimal.skeletons import MOST_BINDINGS
from rulelearn.learners.optimal.space import Space, without_names
from rulelearn.learners.rules import relations
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.search.bounds import centred
from rulelearn.search.budget import Run
from rulelearn.search.coverage import Coverage
from rulelearn.search.rewriting import readable
from rulelearn.tasks.examples import Examples, Negatives
from rulelearn.tasks.relational import RelationalTask

_MOST_RETRIES = 3


@dataclass(frozen=True)
class Answer:
    program: tuple[Candidate, ...]
    consistent_search: Ending | None
    noisy_search: Ending | None
    """None for a search that was not needed."""


def fit_relation(task: RelationalTask, settings: OptimalSettings, run: Run) -> Hypothesis:
    """In a sampled closed world, what the program wrongly derives joins the negatives, and it is learned again."""
    bias = without_names(task.bias, task.relations)
    bounds = (
        (bias.most_variables, settings.variables),
        (bias.most_literals, settings.literals),
        (bias.most_rules, settings.rules),
    )
    variables, literals, rules = (default if declared is None else declared for declared, default in bounds)
    space = Space(bias, variables, literals, rules, settings.negation)
    found = relations.fit_relation(task, RuleSettings(negation=settings.negation), run)
    greedy = [each for each in found.statements if isinstance(each, Rule)]

    answer = _best(task, space, greedy, settings, run)
    for _ in range(_MOST_RETRIES):
        harder = None if run.is_overdue else task.with_counterexamples([each.rule for each in answer.program], run.seed)
        if harder is None:
            break
        task, answer = harder, _best(harder, space, greedy, settings, run)

    right, wrong = derived_by(answer.program)
    notes = [task.examples.coverage(right.bit_count(), wrong.bit_count()), *_claim(answer, task.examples, space)]
    coverage = Coverage(task)
    if any(map(coverage.is_recursive, greedy)):
        notes.append("the rules learner finds a recursive program, which may be better")
    ordered = sorted(answer.program, key=lambda each: -each.right.bit_count())
    return Hypothesis(tuple(_shown(each, coverage) for each in ordered), tuple(notes))


def _best(task: RelationalTask, space: Space, greedy: Sequence[Rule], settings: OptimalSettings, run: Run) -> Answer:
    """The smallest consistent program. Failing that, or with noise, the one with fewest literals plus mistakes."""
    examples, coverage = task.examples, Coverage(task)
    seed = [candidate(rule, coverage.covered(rule), examples.positives) for rule in greedy if space.admits(rule)]
    search, ending = Search(task, space, seed, settings.effort * 1e6, run), None
    if not settings.noise and examples.source is not Negatives.PRESUMED:
        too_many = space.most_rules * (space.most_literals + 1) + 1
        consistent = Selection(Prices(1, too_many, too_many), examples.positives, space.most_rules, too_many)
        ending = search.improve(consistent)
        if consistent.program is not None:
            return Answer(consistent.program, ending, None)
    prices = _prices(examples)
    noisy = Selection(prices, examples.positives, space.most_rules, prices.missed * examples.positives)
    noisy_ending = search.improve(noisy)
    return Answer(noisy.program or (), ending, noisy_ending)


def _prices(examples: Examples) -> Prices:
    """A mistake costs a literal, except that presumed negatives weigh no more, together, than the positives."""
    if examples.source is Negatives.PRESUMED and examples.negatives > examples.positives:
        return Prices(examples.negatives, examples.negatives, examples.positives)
    return Prices(1, 1, 1)


def _claim(answer: Answer, examples: Examples, space: Space) -> Iterator[str]:
    size = sum(each.size for each in answer.program)
    endings = (answer.consistent_search, answer.noisy_search)
    aim = "the smallest consistent program" if answer.noisy_search is None else "the fewest literals plus mistakes"
    if Ending.OUT_OF_WORK in endings:
        yield f"size {size}, not proved best: the search was cut short; raise effort, or lower literals or variables"
    elif Ending.SKIPPED in endings:
        yield f"size {size}, not proved best: joins of over {MOST_BINDINGS:,} bindings were skipped; lower variables"
    elif examples.is_sample:
        yield f"size {size}, not proved best: the search was complete, but on a sample of the negatives; state them"
    else:
        yield f"size {size}, proved best: {aim}"
    if answer.consistent_search and answer.noisy_search:
        if answer.consistent_search is Ending.COMPLETE:
            yield "no program within the bounds is consistent, so the labels were taken to be noisy"
        else:
            yield "no consistent program was found, nor ruled out; if the labels are noisy, set noise=true"
    yield (
        f"bounds: no recursion{'' if space.negation else ' or negation'}, variables={space.most_variables},"
        f" literals={space.most_literals}, rules={space.most_rules}"
    )


def _shown(each: Candidate, coverage: Coverage) -> Rule:
    comment = f"{each.right.bit_count()} positive, {each.wrong.bit_count()} wrong"
    return replace(readable(centred(each.rule, coverage)), comment=comment)
