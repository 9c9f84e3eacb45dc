"""Which examples of a task a program derives."""

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.relation import Relation
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Predicate, Rule, Variable
from rulelearn.tasks.examples import Examples

_NUMBER = Variable("Number of the example")


def derived(knowledge: Knowledge, target: Predicate, examples: Examples) -> NDArray[np.bool_]:
    """For each example, whether the target holds of it. Nothing else of the target is computed."""
    atom = target.open_atom
    example = Atom("example to derive", (_NUMBER, *atom.terms))
    numbered = Relation(np.vstack([np.arange(len(examples), dtype=np.int32), examples.columns]))
    found = np.zeros(len(examples), bool)
    found[knowledge.view(facts={example.predicate: numbered}).solve((example, atom), (_NUMBER,)).columns[0]] = True
    return found


def derived_by(rule: Rule, knowledge: Knowledge, examples: Examples) -> NDArray[np.bool_]:
    """For each example, whether this one rule gives it. The knowledge answers its calls, also of the target."""
    head = Atom("derived by one rule", rule.head.terms)
    return derived(knowledge.view(rules=[Rule(head, rule.body, rule.origin)]), head.predicate, examples)
