"""Answers that are not yet facts, by the weights of the rules that hold of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from rulelearn.core.relation import Relation
from rulelearn.errors import TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Directive, Predicate, Rule, Statement, Variable, atoms, constants
from rulelearn.learners.links.grounding import CANDIDATES, FIRED, bundle_of, ground, scratch_for
from rulelearn.learners.links.program import MISSING_LINK, Weighted, shape_of, weighted_rules
from rulelearn.learners.links.shapes import Plan, Sameness, Shape, Trait, plan_of
from rulelearn.tasks.graph import Numbers, graph_of
from rulelearn.values import Value

_ROOM = 1 << 16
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
        own = {MISSING_LINK, *(each.head.predicate for each in every)}
        helpers = [x for x in statements[1:] if not (isinstance(x, Rule) and x.head.predicate in own)]
        self._knowledge = view = knowledge.view()
        view.add(helpers)
        read = {*self.rules, *(atom.predicate for rule in every for atom in atoms(*rule.body))}
        read = {each for each in read if each.arity == 2 and not each.label and not view.is_builtin(each)}
        if self.rules and not any(map(knowledge.defines, self.rules)):
            raise TaskError(f"the graph has none of the model's relations, such as {next(iter(self.rules))}")
        view.add([Directive("dynamic", (each,)) for each in sorted(read) if not view.defines(each)])
        named = view.dictionary.encode_all(list({each for rule in every for each in constants(rule.head, *rule.body)}))
        self.graph = graph_of(view, sorted(filter(view.is_listable, read)), named.tolist())
        self._labels = {each: 2 * number for number, each in enumerate(self.graph.relations)}
        self._compiled = cache(self._compile)
        self._scratch = scratch_for(self.graph.edges, plan_of((), 0, False), _ROOM)

    def rank(self, question: Question, top: int) -> list[tuple[Value, float]]:
        """Each with the chance that it is the answer, if one is missing. Equal scores go in the order of the values."""
        candidates, fired = self._fired(question)
        compiled = self._compiled(question.relation, question.asks_subject)
        scores = np.bincount(fired[:, 0], compiled.weights[fired[:, 1]], len(candidates)).round(6)
        is_offered = np.bincount(fired[:, 0], compiled.proposes[fired[:, 1]], len(candidates)) > 0
        is_offered &= ~np.isin(candidates, self._known(question))
        candidates, scores = candidates[is_offered], scores[is_offered]
        best = np.lexsort((candidates, -scores))[:top]
        chances = np.exp(scores[best] - np.logaddexp.reduce(scores, initial=0))
        return [
            (self.graph.values[each], chance)
            for each, chance in zip(candidates[best].tolist(), chances.tolist(), strict=True)
        ]

    def reasons(self, relation: Predicate, subject: Value, object_: Value) -> list[Weighted]:
        """The rules that hold of a pair, the weightiest first."""
        candidates, fired = self._fired(Question(relation, subject, False))
        groups = self._compiled(relation, False).groups
        held = fired[candidates[fired[:, 0]] == self.graph.numbers.get(object_, -1), 1]
        return sorted((each for group in held.tolist() for each in groups[group]), key=lambda each: -abs(each.weight))

    def _known(self, question: Question) -> Numbers:
        edges, entity = self.graph.edges, self.graph.numbers.get(question.entity)
        bundle = (
            -1 if entity is None else bundle_of(edges, entity, self._labels[question.relation] + question.asks_subject)
        )
        return (
            edges.targets[edges.first_edges[bundle] : edges.first_edges[bundle + 1]]
            if bundle >= 0
            else edges.targets[:0]
        )

    def _compile(self, relation: Predicate, asks_subject: bool) -> _Compiled:
        shaped: defaultdict[Shape, list[Weighted]] = defaultdict(list)
        others = []
        for each in self.rules[relation]:
            shape = shape_of(each.rule, self._labels, self.graph.numbers)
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
        compiled, entity = (
            self._compiled(question.relation, question.asks_subject),
            self.graph.numbers.get(question.entity),
        )
        if entity is None:
            return np.empty(0, np.int32), np.empty((0, 2), np.int32)
        written = range(compiled.shaped, len(compiled.groups))
        proposed = [
            (each, self._by_engine(compiled.groups[each][0].rule, question))
            for each in written
            if compiled.proposes[each]
        ]
        given = np.array([(each, rule) for rule, some in proposed for each in some], np.int32).reshape(-1, 2)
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
            scratch, work = self._scratch, 10 * (len(plan.depths) + len(self._scratch.fired) // 100)
            ground.sized(work)(self.graph.edges, plan, scratch, entity, given)
            if (count := int(scratch.counts[FIRED])) <= len(scratch.fired):
                return scratch.candidates[: scratch.counts[CANDIDATES]], scratch.fired[:count]
            self._scratch = scratch._replace(fired=np.empty((2 * count, 2), np.int32))

    def _by_engine(self, rule: Rule, question: Question, among: Numbers | None = None) -> list[int]:
        """The entities that a rule of no known shape holds of."""
        answer, head = Variable("Answer"), replace(rule.head, label="one rule")
        goal = [replace(head, terms=(answer, question.entity) if question.asks_subject else (question.entity, answer))]
        facts = {} if among is None else {_CANDIDATE: Relation(self.graph.entities[among][None])}
        goal += [Atom(each.name, (answer,), each.label) for each in facts]
        view = self._knowledge.view(facts=facts, rules=[replace(rule, head=head)])
        found = view.dictionary.decode_all(view.solve(goal, [answer], rule.origin).columns[0])
        return [self.graph.numbers[each] for each in found if each in self.graph.numbers]
