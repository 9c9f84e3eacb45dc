"""A classifier as facts, and back. Under the prefix of `predicted_play`:

    target(play).  variable(outlook, "Outlook").  state(outlook, sunny).  cut(humidity, 82.5).
    arc(play, outlook).  cpt1(outlook, no, sunny, 0.6).

`cptN` is for a variable with N parents, whose states stand in the order of the arcs and before its own.
"""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from rulelearn.errors import TaskError
from rulelearn.features.discretisation import read_cuts
from rulelearn.language.printer import show
from rulelearn.language.syntax import Facts, Predicate
from rulelearn.learners.bayes_net.classifier import TARGET, NetworkClassifier
from rulelearn.learners.bayes_net.sample import MOST_CELLS, Floats, Structure, families
from rulelearn.learners.bayes_net.variables import Variable, as_network, intervals
from rulelearn.models.parameters import FactTable, Parameters, facts_by_name
from rulelearn.probability.nodes import ROW_TOLERANCE
from rulelearn.tasks.attributes import Numeric
from rulelearn.values import Value, canonical


def classifier_facts(defines: Predicate, classifier: NetworkClassifier) -> list[Facts]:
    variables = classifier.variables
    rows: dict[str, list[tuple[Value, ...]]] = {"target": [(variables[TARGET].label,)]}
    rows["variable"] = [(each.label, each.name) for each in variables]
    rows["state"] = [(each.label, state) for each in variables if each.cuts is None for state in each.states]
    rows["cut"] = [(each.label, cut) for each in variables if each.cuts is not None for cut in each.cuts]
    rows["arc"] = []
    for family, table in zip(families(classifier.structure), classifier.tables, strict=True):
        label = variables[family[-1]].label
        rows["arc"] += [(variables[parent].label, label) for parent in family[:-1]]
        cells = zip(product(*(variables[each].states for each in family)), table.ravel().tolist(), strict=True)
        rows.setdefault(f"cpt{len(family) - 1}", []).extend((label, *states, canonical(p)) for states, p in cells)
    return facts_by_name(defines, rows)


def read_classifier(parameters: Parameters) -> NetworkClassifier:
    variables = _variables(parameters)
    structure = _structure(parameters.facts("arc", 2, required=False), variables)
    tables: dict[int, Floats] = {}
    for count in sorted(set(map(len, structure))):
        facts = parameters.facts(f"cpt{count}", count + 3)
        own = facts.split(0, [variable.label for variable in variables], "variable")
        for child, family in enumerate(families(structure)):
            if len(family) == count + 1:
                tables[child] = _table(own[child], [variables[each] for each in family], parameters)
            elif len(own[child]):
                raise own[child].fault(0, f"the arcs give this variable {len(family) - 1} parents, not {count}")
    classifier = NetworkClassifier(variables, structure, [tables[child] for child in range(len(variables))])
    as_network(variables, structure, classifier.tables)  # which refuses a cycle
    return classifier


def _variables(parameters: Parameters) -> list[Variable]:
    """The target comes first. A variable that the model does not read is hidden."""
    listed, target = parameters.facts("variable", 2), parameters.facts("target", 1)
    target.codes(0, listed.keys(0), "variable")
    names = dict(zip(*listed.columns, strict=True))
    labels = list(dict.fromkeys([*target.single().columns[0], *names]))
    states = parameters.facts("state", 2).split(0, labels, "variable")
    cuts = parameters.facts("cut", 2, required=False).split(0, labels, "variable")
    read = dict(zip(parameters.reads.labels, parameters.reads.attributes, strict=True))
    found = []
    for place, label in enumerate(labels):
        name, attribute = str(names[label]), read.get(str(label))
        if isinstance(attribute, Numeric):
            found.append(intervals(str(label), name, read_cuts(cuts[place], attribute)))
        elif not len(states[place]):
            raise TaskError(f"this model gives the variable {show(label)} no state", parameters.origin)
        else:
            is_hidden = place != TARGET and attribute is None
            found.append(Variable(str(label), name, states[place].distinct(1), is_hidden=is_hidden))
    return found


def _structure(arcs: FactTable, variables: Sequence[Variable]) -> Structure:
    labels = [variable.label for variable in variables]
    parents, children = arcs.codes(0, labels, "variable"), arcs.codes(1, labels, "variable")
    arcs.require_once(parents, children)
    return tuple(tuple(parents[children == child].tolist()) for child in range(len(variables)))


def _table(facts: FactTable, family: Sequence[Variable], parameters: Parameters) -> Floats:
    """A cell without a fact is 0."""
    shape, label = [len(each.states) for each in family], show(family[-1].label)
    if math.prod(shape) > MOST_CELLS:
        raise TaskError(f"the table of {label} has over {MOST_CELLS:,} numbers", parameters.origin)
    cells = [facts.codes(place, each.states, f"state of {each.name} called") for place, each in enumerate(family, 1)]
    facts.require_once(*cells)
    table = np.zeros(shape)
    table[tuple(cells)] = facts.numbers(least=0, most=1)
    totals = table.sum(axis=-1, keepdims=True)
    if (wrong := abs(totals - 1) > ROW_TOLERANCE).any():
        if (blamed := wrong[(*cells[:-1], 0 * cells[-1])]).any():
            total = totals[tuple(each[blamed.argmax()] for each in cells[:-1])].item()
            raise facts.fault(int(blamed.argmax()), f"the probabilities of {label} sum to {total:g}, not 1")
        given = (
            f"{each.name}={each.states[state]}" for each, state in zip(family[:-1], np.argwhere(wrong)[0], strict=False)
        )
        message = f"this model lacks the probabilities of {label} given {', '.join(given) or 'nothing'}"
        raise TaskError(message, parameters.origin)
    scaled: Floats = table / totals
    return scaled
