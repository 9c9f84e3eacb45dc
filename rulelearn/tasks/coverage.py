"""Which examples of a task a program derives."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.relation import Relation
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Literal, Predicate, Rule, Variable
from rulelearn.tasks.examples import Examples

_EXAMPLE = "example to derive"
_NUMBER = Variable("Number of the example")


def with_examples(knowledge: Knowledge, examples: Examples) -> Knowledge:
    """A view that also holds the examples, numbered, as `matches` and `satisfying` need."""
    numbered = Relation(np.vstack([np.arange(len(examples), dtype=np.int32), examples.columns]))
    return knowledge.view(facts={Predicate(_EXAMPLE, numbered.arity): numbered})


def matches(numbered: Knowledge, head: Atom, body: Sequence[Literal], *variables: Variable) -> Relation:
    """The number of each example that the body holds of, with each value that the variables take for it."""
    return numbered.solve((Atom(_EXAMPLE, (_NUMBER, *head.terms)), *body), (_NUMBER, *variables))


def satisfying(numbered: Knowledge, examples: Examples, head: Atom, body: Sequence[Literal]) -> NDArray[np.bool_]:
    found = np.zeros(len(examples), bool)
    found[matches(numbered, head, body).columns[0]] = True
    return found


def derived(knowledge: Knowledge, target: Predicate, examples: Examples) -> NDArray[np.bool_]:
    """For each example, whether the target holds of it. Nothing else of the target is computed."""
    return satisfying(with_examples(knowledge, examples), examples, target.open_atom, [target.open_atom])


def derived_by(rule: Rule, knowledge: Knowledge, examples: Examples) -> NDArray[np.bool_]:
    """For each example, whether this one rule gives it. The knowledge answers its calls, also of the target."""
    head = Atom("derived by one rule", rule.head.terms)
    return derived(knowledge.view(rules=[Rule(head, rule.body, rule.origin)]), head.predicate, examples)
