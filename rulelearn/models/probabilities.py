"""The probabilities of classes that a model's own rules derive."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.tuple_set import number_rows
from rulelearn.errors import TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.language.chances import implied_by
from rulelearn.language.printer import show
from rulelearn.language.syntax import Directive, Predicate, Rule
from rulelearn.models.header import Header
from rulelearn.models.model import SavedModel
from rulelearn.values import Value, sort_key


class Distributions(NamedTuple):
    """What a classifier says of each row. A tagger's prediction need not be the row's most probable class."""

    keys: Sequence[Any]
    """Values, or for a relation of several arguments their tuples."""
    predictions: Sequence[Value]
    classes: Sequence[Value]
    probabilities: NDArray[np.float64]


def classified(header: Header) -> Predicate:
    """What gives each case its class. For a relation that is `yes` or `no`."""
    name, arity, _ = header.defines
    return header.defines if header.is_of_table else Predicate(f"predicted_{name}", arity + 1)


def probability_predicate(saved: SavedModel) -> Predicate | None:
    """`probability_y/3`, if the model writes rules for it or has a list with numbers."""
    listed = classified(saved.header)
    probability = implied_by(listed).probability
    if saved.header.reading or saved.header.regresses:
        return None
    rules = [each for each in saved.statements if isinstance(each, Rule)]
    has_numbers = is_list(saved) and any(each.numbers and each.head.predicate == listed for each in rules)
    return probability if has_numbers or any(each.head.predicate == probability for each in rules) else None


def is_list(saved: SavedModel) -> bool:
    directives = (each for each in saved.statements if isinstance(each, Directive) and each.name == "ordered")
    return any(classified(saved.header) in each.arguments for each in directives)


def no_probabilities(saved: SavedModel) -> TaskError:
    if saved.header.is_of_links:
        return TaskError("a model of links has no classes", hint="rank and predict give each answer with its score")
    if saved.header.regresses:
        return TaskError("this model predicts a quantity, so it has no probabilities of classes")
    if is_list(saved):
        hint = "`rulelearn refit MODEL SOURCE...` gives it probabilities, from labelled rows"
        return TaskError("the rules of this model have no probabilities", hint=hint)
    message = f"this model by the {saved.header.learner} learner gives no probabilities of classes"
    return TaskError(message, hint="given a target, scorecard, tree and naive_bayes do, and rules for a column")


def derived_distributions(saved: SavedModel, view: Knowledge) -> Distributions:
    """For the cases that the model predicts: a table's rows in its order, or else sorted. `view` holds the model."""
    if (predicate := probability_predicate(saved)) is None:
        raise no_probabilities(saved)
    cases: Sequence[Any]
    if table := view.catalog.focus:
        cases, predictions = saved.row_values(view, table)
        columns = [cases]
    else:
        facts = list(view.tuples(view.relation(classified(saved.header))).rows())
        *columns, predictions = [[each[at] for each in facts] for at in range(predicate.arity - 1)]
        cases = columns[0] if len(columns) == 1 else [each[:-1] for each in facts]
    *keys, labels, chances = view.relation(predicate).columns
    wanted = np.array([view.dictionary.encode_all(each) for each in columns], np.int32)
    numbers, _ = number_rows(np.hstack([wanted, np.array(keys)]))
    codes, places = np.unique(labels, return_inverse=True)
    shares = np.zeros((len(numbers) and numbers.max() + 1, len(codes)))
    shares[numbers[len(cases) :], places] = _as_chances(chances, predicate, view)
    classes = view.dictionary.decode_all(codes)
    order = sorted(range(len(classes)), key=lambda place: sort_key(classes[place]))
    return Distributions(cases, predictions, [classes[at] for at in order], shares[numbers[: len(cases)]][:, order])


def _as_chances(codes: NDArray[np.int32], predicate: Predicate, view: Knowledge) -> NDArray[np.float64]:
    distinct, places = np.unique(codes, return_inverse=True)
    values = view.dictionary.decode_all(distinct)
    for value in values:
        if isinstance(value, str) or not -1e-9 <= value <= 1 + 1e-9:
            raise TaskError(
                f"{predicate} gives {show(value)}, which is no probability", view.rules(predicate)[0].origin
            )
    return np.array(values, np.float64).clip(0, 1)[places]
