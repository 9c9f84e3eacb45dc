"""Between a saved model that is not plain rules and its learner's predictor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.core.relation import Relation
from rulelearn.errors import Origin, TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.knowledge.functions import computed_predicate
from rulelearn.language.syntax import Directive, Predicate, Statement
from rulelearn.learners.registry import LEARNERS
from rulelearn.models.header import Header
from rulelearn.models.history import require_history
from rulelearn.models.model import ModelOfChoices, SavedModel
from rulelearn.models.parameters import Parameters
from rulelearn.models.predictor import Classifier, Predictor
from rulelearn.models.predictor_inputs import empty_view, hand_over, needed
from rulelearn.models.probabilities import Distributions, derived_distributions, no_probabilities, probability_predicate
from rulelearn.models.reading import Reading
from rulelearn.sources.catalog import TablePredicate
from rulelearn.tasks.attributes import MISSING, Nominal, as_nominal
from rulelearn.tasks.view import AttributeView
from rulelearn.values import Value

if TYPE_CHECKING:
    from rulelearn.probability.network import Network


@dataclass(frozen=True, eq=False)
class ComputedModel:
    """A predictor, as a predicate of a row and its value."""

    predictor: Predictor
    reading: Reading
    tabled: Mapping[Predicate, TablePredicate] = field(default_factory=dict)

    @property
    def inputs(self) -> Sequence[Predicate]:
        return needed(self.reading, self.tabled)

    @cached_property
    def companions(self) -> Mapping[Predicate, "ComputedModel"]:
        return {name: replace(self, predictor=each) for name, each in self.predictor.companions.items()}

    def over(self, tabled: Mapping[Predicate, TablePredicate]) -> "ComputedModel":
        return replace(self, tabled=tabled)

    def rows(self, inputs: Mapping[Predicate, Relation], dictionary: Dictionary) -> tuple[Codes, AttributeView]:
        return hand_over(self.reading, self.tabled, inputs, dictionary)

    def evaluate(self, inputs: Mapping[Predicate, Relation], dictionary: Dictionary) -> Relation:
        keys, rows = self.rows(inputs, dictionary)
        if not len(rows):
            return Relation.empty(2)
        found = self.predictor.predict(rows)
        if isinstance(found, Nominal):
            known = found.codes != MISSING
            values = dictionary.encode_all(found.values)[found.codes[known]]
        else:
            known = np.isfinite(found.numbers)
            values = dictionary.encode_numbers(found.numbers[known])
        return Relation(np.stack([keys[known], values]))

    def explain(self, fact: Sequence[Value], inputs: Mapping[Predicate, Relation], dictionary: Dictionary) -> list[str]:
        keys, rows = self.rows(inputs, dictionary)
        places = np.flatnonzero(keys == dictionary.encode(fact[0]))
        return self.predictor.explain(rows, int(places[0])) if len(places) else []


def resolve(statements: Sequence[Statement]) -> ComputedModel | None:
    """The code that computes a model's predicate, unless its rules do. The first statement is its header."""
    first = statements[0]
    if not isinstance(first, Directive) or not {"rows", "reads"} & set(first.options):
        return None
    header = Header.from_directive(first)
    make = LEARNERS[header.learner].predictor if header.learner in LEARNERS else None
    if make is None or header.reading is None:
        hint = "reads= is only for models that are not rules; a later version of rulelearn may know this learner"
        raise TaskError(f"there is no code to compute a model of the learner {header.learner}", first.origin, hint)
    return ComputedModel(make(_parameters(header.defines, header.reading, statements)), header.reading)


def has_probabilities(saved: SavedModel) -> bool:
    if saved.header.reading:
        model = resolve(saved.statements)
        return model is not None and isinstance(model.predictor, Classifier)
    return probability_predicate(saved) is not None


def distributions(saved: SavedModel, knowledge: Knowledge, as_written: bool = False) -> Distributions:
    """`as_written` is as for `SavedModel.predict`."""
    if not (saved.header.reading or probability_predicate(saved)):
        raise no_probabilities(saved)
    view = saved.applied_to(knowledge)
    require_history(saved.header, view.catalog)
    found = _computed_distributions(saved, view) if saved.header.reading else derived_distributions(saved, view)
    table = view.catalog.focus
    return found._replace(keys=table.written_keys(list(found.keys))) if as_written and table else found


def _computed_distributions(saved: SavedModel, view: Knowledge) -> Distributions:
    model = view.computed(computed_predicate(saved.header.defines))
    if not (isinstance(model, ComputedModel) and isinstance(model.predictor, Classifier)):
        raise no_probabilities(saved)
    keys, rows = model.rows({each: view.relation(each) for each in model.inputs}, view.dictionary)
    classes = model.predictor.classes
    if not len(rows):
        return Distributions([], [], classes, np.empty((0, len(classes))))
    found = as_nominal(model.predictor.predict(rows))
    values = [*found.values, ""]
    predictions = [values[code] for code in found.codes.tolist()]
    return Distributions(view.dictionary.decode_all(keys), predictions, classes, model.predictor.probabilities(rows))


def probabilities(saved: SavedModel, knowledge: Knowledge) -> dict[Value, dict[Value, float]]:
    """For each row, in the table's order, the probability of each class."""
    keys, _, classes, shares = distributions(saved, knowledge, as_written=True)
    return {key: dict(zip(classes, row, strict=True)) for key, row in zip(keys, shares.tolist(), strict=True)}


def network(saved: SavedModel) -> "Network":
    """The Bayesian network that a model is."""
    from rulelearn.probability.loading import program_network

    header = saved.header
    method = LEARNERS.get(header.learner)
    if header.reading and method and method.network:
        return method.network(_parameters(header.defines, header.reading, saved.statements))
    if header.reading or header.target:
        raise TaskError(f"a model by the {header.learner} learner is not a network", hint="bayes_net learns networks")
    if isinstance(saved, ModelOfChoices) and method and method.network:
        return program_network(saved.choices)
    return program_network(saved.statements)


def _parameters(defines: Predicate, reading: Reading, statements: Sequence[Statement]) -> Parameters:
    header = statements[0]
    origin = header.origin if isinstance(header, Directive) else None
    return Parameters(computed_predicate(defines), empty_view(reading), statements, origin or Origin("<model>"))
