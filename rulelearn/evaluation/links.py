"""How high a model of links ranks facts that it has not seen, once the other true answers are filtered out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TypeAlias

import numpy as np

from rulelearn import progress
from rulelearn.core.relation import Relation
from rulelearn.errors import SettingError, TaskError
from rulelearn.evaluation.folds import stratified_holdout
from rulelearn.evaluation.link_report import LAST_RANK, Ranks, link_evaluation
from rulelearn.evaluation.plan import holdout_share
from rulelearn.evaluation.request import SEED, Request
from rulelearn.evaluation.result import Evaluation
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.learners.links.ranking import Question, Ranker
from rulelearn.learning.driver import learn
from rulelearn.learning.links import Completion
from rulelearn.plurals import counted
from rulelearn.sources.options import TableOptions
from rulelearn.tasks.graph_relations import graph_task
from rulelearn.values import Value

Held: TypeAlias = Mapping[Predicate, Relation]

_DEFAULT_HOLDOUT = 0.1


def evaluate_links(knowledge: Knowledge, request: Request, options: TableOptions) -> Evaluation:
    _check(request)
    knowledge = knowledge.as_graph()
    task = graph_task(knowledge, request.target, request.use, request.ignore)
    targets = [task.graph.relations[each] for each in task.targets]
    held = _test_facts(knowledge, request, options) if request.test else _held_out(knowledge, targets, request)
    training, repeated = _without(knowledge, held)
    if request.target or request.use or request.ignore:
        held = {relation: facts for relation, facts in held.items() if relation in targets}
    if not any(each in targets for each in held):
        raise TaskError(f"the test facts have none of the relations to be predicted, such as {targets[0]}")
    model = request.model or learn(
        training,
        target=request.target,
        learner="links",
        settings=request.settings,
        use=request.use,
        ignore=request.ignore,
        seed=request.seed,
        timeout=request.timeout,
    )
    ranker = Completion.by(model, training).ranker
    ranks = {relation.name: _ranks(ranker, relation, list(knowledge.tuples(held[relation]))) for relation in held}
    known = sum(len(training.relation(each)) for each in task.graph.relations)
    title = f"links: {counted(sum(map(len, held.values())), 'test fact')}, {counted(known, 'known fact')}"
    return link_evaluation(title, ranks, list(_notes(ranker, held, repeated, request)))


def _check(request: Request) -> None:
    if len(set(request.learners)) > 1 or request.against:
        raise SettingError("links rank missing facts, so they cannot be compared with another learner or model")
    for name in ("folds", "group", "split", "curve", "bias", "as_of", "outcome"):
        if getattr(request, name):
            hint = "the facts that --holdout or --test gives are ranked"
            raise SettingError(f"links are evaluated without {name}", hint=hint)
    if request.model and not request.test:
        raise SettingError("a model of links is scored on facts that the graph lacks", hint="name them with --test")


def _test_facts(knowledge: Knowledge, request: Request, options: TableOptions) -> Held:
    test = knowledge.blank()
    test.load(*request.test, options=options.for_learner("links"))
    try:
        return {each: test.relation(each) for each in graph_task(test, None, (), ()).graph.relations}
    except TaskError as error:
        raise TaskError("the test sources have no facts of two arguments", hint=error.hint) from None


def _held_out(knowledge: Knowledge, targets: list[Predicate], request: Request) -> Held:
    """That share of each relation, whatever the order of the files. What rules derive could be derived again."""
    share = holdout_share(_DEFAULT_HOLDOUT if request.holdout is None else request.holdout)
    stated = {each: knowledge.relation(each).columns for each in targets if not knowledge.rules(each)}
    labels = np.repeat(np.arange(len(stated)), [each.shape[1] for each in stated.values()])
    if len(labels) < 2:
        raise TaskError("fewer than 2 facts are stated of relations without rules, so none can be held out")
    chosen = np.zeros(len(labels), bool)
    chosen[stratified_holdout(labels, share, SEED.read("seed", request.seed))] = True
    held = {}
    for label, (relation, facts) in enumerate(stated.items()):
        ranks = knowledge.dictionary.ranks(facts.ravel()).reshape(2, -1)
        if len(rows := np.lexsort(ranks)[chosen[labels == label]]):
            held[relation] = Relation.distinct(np.ascontiguousarray(facts[:, rows]))
    return held


def _without(knowledge: Knowledge, held: Held) -> tuple[Knowledge, int]:
    """The graph with no test fact in it, and how many it had."""
    rest, repeated = {}, 0
    for relation in filter(knowledge.defines, held):
        facts = knowledge.relation(relation).columns
        if (is_held := held[relation].index((0, 1)).contains(facts)).any():
            rest[relation] = Relation(np.ascontiguousarray(facts[:, ~is_held]))
            repeated += int(is_held.sum())
    return knowledge.view(hide=rest, facts=rest), repeated


def _ranks(ranker: Ranker, relation: Predicate, facts: list[tuple[Value, ...]]) -> Ranks:
    progress.status.info("ranking %s", relation)
    objects, subjects = (list(_filtered(ranker, relation, facts, asks_subject)) for asks_subject in (False, True))
    return Ranks(objects, subjects)


def _filtered(ranker: Ranker, relation: Predicate, facts: list[tuple[Value, ...]], asks_subject: bool) -> Iterator[int]:
    """Each answer's place among the wrong ones, or 0 if it has none. The ranker itself leaves out the known facts."""
    wanted: defaultdict[Value, set[Value]] = defaultdict(set)
    for subject, object_ in facts:
        wanted[object_ if asks_subject else subject].add(subject if asks_subject else object_)
    for entity, answers in wanted.items():
        question = Question(relation, entity, asks_subject)
        listed = ranker.rank(question, LAST_RANK + len(answers)) if relation in ranker.rules else []
        places = [place for place, (value, _) in enumerate(listed, 1) if value in answers]
        ranks = [rank for above, place in enumerate(places) if (rank := place - above) <= LAST_RANK]
        yield from ranks + [0] * (len(answers) - len(ranks))


def _notes(ranker: Ranker, held: Held, repeated: int, request: Request) -> Iterator[str]:
    if request.test and repeated:
        seen = " The model may have learned from them." if request.model else ""
        yield f"Test facts that were in the graph too, and were taken out of it: {repeated}.{seen}"
    if unruled := sum(len(facts) for relation, facts in held.items() if not ranker.rules.get(relation)):
        yield f"Test facts of a relation for which the model has no rule, which score 0: {unruled}."
    if strange := sum(int((~np.isin(each.columns, ranker.graph.entities).all(axis=0)).sum()) for each in held.values()):
        yield f"Test facts with an entity that the graph lacks, which score 0: {strange}."
