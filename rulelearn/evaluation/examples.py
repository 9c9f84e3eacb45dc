"""The examples of a relation as cases to train and test on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.relation import Relation
from rulelearn.errors import TaskError, warn
from rulelearn.evaluation.cases import Firing, Outcome, chances_of
from rulelearn.evaluation.folds import Numbers
from rulelearn.evaluation.ranking import Chances
from rulelearn.evaluation.scorecards import scorecard_of
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Literal, Predicate, Rule, Term, atoms
from rulelearn.models.fingerprint import Overlap
from rulelearn.models.model import SavedModel
from rulelearn.models.provenance import overlap
from rulelearn.sources.options import TableOptions
from rulelearn.tasks.declarations import declared_target
from rulelearn.tasks.examples import Examples, Negatives, stated_examples
from rulelearn.tasks.relational import relational_task
from rulelearn.tasks.targets import statements_of
from rulelearn.values import Value

_ASKED = "asked example"
_NOTES = {
    Negatives.CLOSED_WORLD: "The negative examples are drawn from what is not stated.",
    Negatives.PRESUMED: "No negative examples are given. Those drawn may be true, so the error may be too high.",
}


class ExampleCases:
    """Positive and negative examples. A model sees neither them nor the target's own facts and rules."""

    noun = "example"
    lacks: Sequence[str] = ()

    def __init__(self, knowledge: Knowledge, target: Predicate, seed: int, training: Examples | None = None) -> None:
        self._knowledge, self._predicate, self._seed = knowledge, target, seed
        examples = stated_examples(knowledge, target)
        if examples.source is not Negatives.GIVEN:
            examples = relational_task(knowledge, target, seed=seed).examples
        self._examples = examples if training is None else _apart_from(examples, training)
        self._background = knowledge.view(hide=statements_of(knowledge, target))
        self.name = self.target = str(target)
        self.truths: Sequence[Value] = ["pos"] * self._examples.positives + ["neg"] * self._examples.negatives
        self.notes: Sequence[str] = [_NOTES[self._examples.source]] if self._examples.source in _NOTES else []

    def dealing_order(self, ignore: Sequence[str]) -> Numbers:
        return np.arange(len(self.truths))

    def groups(self, name: str) -> Numbers:
        names = [f"arg{place + 1}" for place in range(self._predicate.arity)]
        if name not in names:
            raise TaskError(f"the examples of {self.name} are grouped by {' or '.join(names)}, not by {name}")
        ranks = self._background.dictionary.ranks(self._examples.columns[names.index(name)])
        return np.unique(ranks, return_inverse=True)[1]

    def without(self, held: Numbers) -> Knowledge:
        """A closed world's negatives are spelt out, or else each held positive would count as one."""
        examples = self._examples
        is_kept = np.isin(np.arange(len(examples)), held, invert=True)
        labelled = {"pos": is_kept & examples.is_positive, "neg": is_kept & ~examples.is_positive}
        for label, kind in (("pos", "positive"), ("neg", "negative")):
            if not labelled[label].any():
                raise TaskError(f"{self.name} has too few {kind} examples: holding some out leaves none to learn from")
        if examples.source is Negatives.PRESUMED and self._predicate.arity > 1:
            del labelled["neg"]  # they are guesses, and a learner must know that
        facts = {self._predicate._replace(label=k): Relation(examples.columns[:, v]) for k, v in labelled.items()}
        return self._background.view(facts=facts)

    def read_test(self, sources: Sequence[object], options: TableOptions) -> "ExampleCases":
        view = self._background.view()
        view.load(*sources, options=options)
        if not any(len(view.relation(self._predicate._replace(label=label))) for label in ("pos", "")):
            raise TaskError(f"the test data has no positive examples of {self.name}")
        return ExampleCases(view, self._predicate, self._seed, training=self._examples)

    def predict(self, model: SavedModel, chosen: Numbers) -> Sequence[Value | None]:
        return ["pos" if each else "neg" for each in self._derived(self._asking(model, chosen), chosen)]

    def chances(self, model: SavedModel, chosen: Numbers) -> Chances | None:
        columns = list(map(self._background.dictionary.decode_all, self._examples.columns[:, chosen]))
        keys = columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))
        if (found := chances_of(model, self._background, keys)) is None:
            return None
        positive = found.get("yes", np.zeros(len(chosen)))
        return {"pos": positive, "neg": 1 - positive}

    def overlap(self, model: SavedModel) -> Overlap | None:
        return overlap(model, self._knowledge)

    def outcomes(self, model: SavedModel) -> Iterator[Outcome]:
        arguments = zip(*map(self._background.dictionary.decode_all, self._examples.columns), strict=True)
        names = (show(Atom(self._predicate.name, each)) for each in arguments)
        return map(Outcome, names, self.truths, self.predict(model, np.arange(len(self.truths))))

    def firings(self, model: SavedModel, chosen: Numbers) -> Iterator[Firing]:
        view = self._asking(model, chosen)
        if card := scorecard_of(model):
            for rule in card.rules:
                cases = np.flatnonzero(self._holds(view, card.key(rule), rule.body, chosen))
                yield Firing(
                    rule, cases, self._examples.is_positive[chosen[cases]] == card.is_right(rule, "yes"), False
                )
            return
        if rules := class_rules(view, self._predicate):
            yield from (self._class_firing(view, rule, chosen) for rule in rules)
            return
        derived = self._derived(view, chosen)
        for rule in view.rules(self._predicate):
            cases = np.flatnonzero(derived & self._holds(view, rule.head.terms, rule.body, chosen))
            yield Firing(rule, cases, self._examples.is_positive[chosen[cases]], view.is_ordered(self._predicate))

    def _class_firing(self, view: Knowledge, rule: Rule, chosen: Numbers) -> Firing:
        cases = np.flatnonzero(self._holds(view, rule.head.terms[:-1], rule.body, chosen))
        is_right = self._examples.is_positive[chosen[cases]] == (rule.head.terms[-1] == "yes")
        return Firing(rule, cases, is_right, view.is_ordered(rule.head.predicate))

    def _asking(self, model: SavedModel, chosen: Numbers) -> Knowledge:
        """The model with the examples as a relation to join, so that it need not derive all that it could."""
        asked = {Predicate(_ASKED, self._predicate.arity): Relation(self._examples.columns[:, chosen])}
        return model.applied_to(self._background).view(facts=asked)

    def _derived(self, view: Knowledge, chosen: Numbers) -> NDArray[np.bool_]:
        goal = self._predicate.open_atom
        return self._holds(view, goal.terms, [goal], chosen)

    def _holds(
        self, view: Knowledge, terms: tuple[Term, ...], body: Sequence[Literal], chosen: Numbers
    ) -> NDArray[np.bool_]:
        return _are_among(self._examples.columns[:, chosen], view.solve((Atom(_ASKED, terms), *body), terms))


def scored_predicate(knowledge: Knowledge, model: SavedModel, target: str | None) -> Predicate:
    if target is not None and (goal := declared_target(knowledge, target, None)) != model.header.defines:
        raise TaskError(f"the model defines {model.header.defines}, not {goal}")
    return model.header.defines


def class_rules(view: Knowledge, target: Predicate) -> list[Rule]:
    """A table learner defines a target through rules for `yes` and `no`. Those are the ones worth scoring."""
    classifier, rules = Predicate(f"predicted_{target.name}", target.arity + 1), view.rules(target)
    calls = [atom.predicate for rule in rules for atom in atoms(*rule.body)]
    return view.rules(classifier) if calls == [classifier] else []


def _apart_from(test: Examples, training: Examples) -> Examples:
    """Drops the drawn negatives that training states, which may be positive. Stated repeats draw a warning."""
    is_repeat = _are_among(test.columns, Relation(training.columns[:, _are_stated(training)]))
    if repeats := (is_repeat & _are_stated(test)).sum():
        warn(f"test examples that are training examples too: {repeats}")
    return replace(test, columns=np.ascontiguousarray(test.columns[:, _are_stated(test) | ~is_repeat]))


def _are_stated(examples: Examples) -> NDArray[np.bool_]:
    return examples.is_positive | (examples.source is Negatives.GIVEN)


def _are_among(tuples: NDArray[np.int32], relation: Relation) -> NDArray[np.bool_]:
    return relation.index(tuple(range(relation.arity))).contains(np.ascontiguousarray(tuples))
