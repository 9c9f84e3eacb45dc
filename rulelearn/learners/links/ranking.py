"""Answers that are not yet facts, by the weights of the rules that hold of them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from threading import Lock
from typing import NamedTuple

import numpy as np

from rulelearn.core.relation import Relation
from rulelearn.errors import TaskError, did_you_mean, warn
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Directive, Facts, Predicate, Rule, Statement, Variable, atoms, constants
from rulelearn.learners.links.grounding import CANDIDATES, FIRED, WORK, bundle_of, ground, scratch_for
from rulelearn.learners.links.program import Weighted, is_own, shape_of, weighted_rules
from rulelearn.learners.links.shapes import Plan, Sameness, Shape, Trait, plan_of
from rulelearn.plurals import listed
from rulelearn.tasks.graph import Numbers, graph_of
from rulelearn.values import Value

_ROOM = 1 << 16
_WORK_OF_A_HIT, _WORK_OF_A_QUERY = 4, 500_000
_CANDIDATE = Predicate("candidate", 1, "ranked")


class Question(NamedTuple):
    relation: Predicate
    entity: Value
    asks_subject: bool


class _Compiled(NamedTuple):
    plan: Plan
    groups: list[list[Weighted]]
    """The rules of each shape, and after those each rule that has no shape."""
    shaped: int
    weights: np.ndarray
    proposes: np.ndarray


class Ranker:
    def __init__(self, statements: Sequence[Statement], knowledge: Knowledge) -> None:
        """A relation that the graph lacks has no facts, but it must have some of the model's."""
        self.rules = weighted_rules(statements)
        every = [each.rule for some in self.rules.values() for each in some]
        read = {atom.predicate: atom for rule in reversed(every) for atom in atoms(*rule.body)}
        self.knowledge = view = _with_helpers(knowledge, statements, read, self.rules)
        listable = [x for x in sorted({*self.rules, *read}) if not (x.label or view.is_builtin(x))]
        listable = list(filter(view.is_listable, listable))
        named = view.dictionary.encode_all(list({each for rule in every for each in constants(rule.head, *rule.body)}))
        others = [view.relation(each) for each in listable if each.arity != 2]
        others += [view.facts(each) for each in view.predicates() if view.has_facts(each) and each not in listable]
        also = np.concatenate([named, *(each.columns.ravel() for each in others)])
        self.graph = graph_of(view, [each for each in listable if each.arity == 2], np.unique(also).tolist())
        self.work = 0
        """Spent so far, in edges followed."""
        self._labels = {each: 2 * number for number, each in enumerate(self.graph.relations)}
        self._shapes, self._compiled = cache(self._shapes_of), cache(self._compile)
        self._scratch, self._lock = scratch_for(self.graph.edges, plan_of((), 0, False), _ROOM), Lock()

    def rank(self, question: Question, top: int) -> list[tuple[Value, float]]:
        """Each with the chance that it is the answer, if one is missing. Equal scores go in the order of the values."""
        compiled = self._compiled(question.relation, question.asks_subject)
        candidates, fired = self._fired(question)
        scores = np.bincount(fired[:, 0], compiled.weights[fired[:, 1]], len(candidates)).round(6)
        is_offered = np.bincount(fired[:, 0], compiled.proposes[fired[:, 1]], len(candidates)) > 0
        if len(known := self._known(question)):
            is_offered &= known.take(np.searchsorted(known, candidates), mode="clip") != candidates
        candidates, scores = candidates[is_offered], scores[is_offered]
        highest = scores.max(initial=0)
        total = np.exp(np.sort(scores) - highest).sum() + np.exp(-highest)  # "none of them" has the score 0
        if len(scores) > top:
            is_close = scores >= np.partition(scores, -top)[-top]
            candidates, scores = candidates[is_close], scores[is_close]
        best = np.lexsort((candidates, -scores))[:top]
        values = map(self.graph.values.__getitem__, candidates[best].tolist())
        return list(zip(values, (np.exp(scores[best] - highest) / total).tolist(), strict=True))

    def reasons(self, relation: Predicate, subject: Value, object_: Value) -> list[Weighted]:
        """The rules that hold of a pair, the weightiest first."""
        candidates, fired = self._fired(Question(relation, subject, False))
        groups = self._compiled(relation, False).groups
        held = np.sort(fired[candidates[fired[:, 0]] == self.graph.numbers.get(object_, -1), 1])
        return sorted((each for group in held.tolist() for each in groups[group]), key=lambda each: -abs(each.weight))

    def label_of(self, relation: Predicate, asks_subject: bool) -> int:
        """That of the edges which answer such a question, or -1 if there can be none."""
        return self._labels[relation] + asks_subject if relation in self._labels else -1

    def _known(self, question: Question) -> Numbers:
        edges, entity = self.graph.edges, self.graph.numbers.get(question.entity)
        label = self.label_of(question.relation, question.asks_subject)
        if entity is None or (bundle := bundle_of(edges, entity, label)) < 0:
            return edges.targets[:0]
        return edges.targets[edges.first_edges[bundle] : edges.first_edges[bundle + 1]]

    def _shapes_of(self, relation: Predicate) -> list[Shape | None]:
        return [shape_of(each.rule, self._labels, self.graph.numbers) for each in self.rules[relation]]

    def _compile(self, relation: Predicate, asks_subject: bool) -> _Compiled:
        shaped: defaultdict[Shape, list[Weighted]] = defaultdict(list)
        others = []
        for each, shape in zip(self.rules[relation], self._shapes(relation), strict=True):
            if shape is None or (each.proposes and isinstance(shape, Trait | Sameness)):
                others.append([each])
            else:
                shaped[shape].append(each)
        groups = [*shaped.values(), *sorted(others, key=lambda group: not group[0].proposes)]
        weights = np.array([sum(each.weight for each in group) for group in groups], np.float64)
        proposes = np.array([any(each.proposes for each in group) for group in groups], np.float64)
        return _Compiled(
            plan_of(list(shaped), 2 * len(self._labels), asks_subject), groups, len(shaped), weights, proposes
        )

    def _fired(self, question: Question) -> tuple[Numbers, Numbers]:
        """The candidates, and rows of a candidate's place and a group of rules that holds of it."""
        compiled = self._compiled(question.relation, question.asks_subject)
        if (entity := self.graph.numbers.get(question.entity)) is None:
            return np.empty(0, np.int32), np.empty((0, 2), np.int32)
        written = range(compiled.shaped, len(compiled.groups))
        proposed = [
            (each, self._by_engine(compiled.groups[each][0].rule, question))
            for each in written
            if compiled.proposes[each]
        ]
        given = np.array([(each, rule) for rule, some in proposed for each in some], np.int32).reshape(-1, 2)
        with self._lock:  # threads would share the scratch
            candidates, fired = self._grounded(compiled.plan, entity, given)
        for rule in (each for each in written if not compiled.proposes[each]):
            places = np.flatnonzero(
                np.isin(candidates, self._by_engine(compiled.groups[rule][0].rule, question, candidates))
            )
            fired = np.vstack([fired, np.column_stack([places, np.full(len(places), rule)])]).astype(np.int32)
        return candidates, fired

    def _grounded(self, plan: Plan, entity: int, given: Numbers) -> tuple[Numbers, Numbers]:
        if len(self._scratch.work) < len(plan.depths):
            self._scratch = self._scratch._replace(work=np.zeros(len(plan.depths), np.int64))
        while True:
            scratch, edges = self._scratch, self.graph.edges
            ground.sized(10 * len(plan.depths) + len(edges.targets))(edges, plan, scratch, entity, given)
            self.work += int(scratch.counts[WORK] + scratch.counts[FIRED] * _WORK_OF_A_HIT)
            scratch.counts[WORK] = 0
            if (count := int(scratch.counts[FIRED])) <= len(scratch.fired):
                return scratch.candidates[: scratch.counts[CANDIDATES]].copy(), scratch.fired[:count].copy()
            self._scratch = scratch._replace(fired=np.empty((2 * count, 2), np.int32))

    def _by_engine(self, rule: Rule, question: Question, among: Numbers | None = None) -> list[int]:
        """The entities that a rule of no known shape holds of."""
        answer, head = Variable("Answer"), replace(rule.head, label="one rule")
        goal = [replace(head, terms=(answer, question.entity) if question.asks_subject else (question.entity, answer))]
        facts = {} if among is None else {_CANDIDATE: Relation(self.graph.entities[among][None])}
        goal += [Atom(each.name, (answer,), each.label) for each in facts]
        self.work += _WORK_OF_A_QUERY
        view = self.knowledge.view(facts=facts, rules=[replace(rule, head=head)])
        found = view.dictionary.decode_all(view.solve(goal, [answer], rule.origin).columns[0])
        return [self.graph.numbers[each] for each in found if each in self.graph.numbers]


def _with_helpers(
    knowledge: Knowledge,
    statements: Sequence[Statement],
    read: Mapping[Predicate, Atom],
    relations: Collection[Predicate],
) -> Knowledge:
    """A view that defines all that is read. The engine gets the weighted rules only if other rules read them."""
    if relations and not any(map(knowledge.defines, relations)):
        raise TaskError(f"the graph has none of the model's relations, such as {next(iter(relations))}")
    body = [each for each in statements if not (isinstance(each, Directive) and each.name == "model")]
    helpers = [each for each in body if not (isinstance(each, Rule | Facts) and is_own(_defined(each)))]
    used = {atom.predicate: atom for each in helpers if isinstance(each, Rule) for atom in atoms(*each.body)} | {**read}
    view = knowledge.view()
    view.add(body if any(is_own(each) and not view.defines(each) for each in used) else helpers)
    view.admit(read.values())
    lacking = [x for x in sorted({*relations, *used}) if not (x.label or view.defines(x) or view.is_builtin(x))]
    if unread := [each for each in lacking if each in used]:
        hint = did_you_mean(str(unread[0]), map(str, knowledge.predicates()))
        warn(f"the graph has no facts of {listed(list(map(str, unread)))}", used[unread[0]].origin, hint)
    view.add([Directive("dynamic", (each,)) for each in lacking])
    return view


def _defined(statement: Rule | Facts) -> Predicate:
    return statement.head.predicate if isinstance(statement, Rule) else statement.predicate
