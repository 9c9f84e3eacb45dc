"""A network as a program, with a predicate for each variable and a choice for each row of its table."""

from collections.abc import Iterable
from contextlib import suppress

from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import LABELS, Atom, Choice, Outcome, Rule, Statement
from rulelearn.language.words import snake_case
from rulelearn.probability.nodes import Nodes, rows
from rulelearn.probability.tabulation import NAMING
from rulelearn.spelling import SpellingError, read_number, spell
from rulelearn.values import Value, canonical

_RESERVED = (*LABELS, "query", "evidence", "not", "row")


def network_program(nodes: Nodes) -> list[Statement]:
    """Facts of `network_variable/2` keep the names that differ from their predicates'."""
    predicates = predicate_names(nodes)
    atoms = {
        name: {state: Atom(predicates[name], (state_value(state),)) for state in node.states}
        for name, node in nodes.items()
    }
    statements: list[Statement] = [
        Rule(Atom(NAMING.name, (predicate, name))) for name, predicate in predicates.items() if predicate != name
    ]
    for name, node in nodes.items():
        for labels, numbers in rows(nodes, node):
            outcomes = tuple(map(Outcome, map(canonical, numbers), atoms[name].values()))
            body = tuple(atoms[parent][label] for parent, label in zip(node.parents, labels, strict=True))
            statements.append(Choice(outcomes, body, node.origin))
    return statements


def predicate_names(names: Iterable[str]) -> dict[str, str]:
    """Lower snake case, numbered where that is taken or means something else in a program.

    >>> predicate_names(["HeartRate", "A", "a", "pos"])
    {'HeartRate': 'heart_rate', 'A': 'a_2', 'a': 'a', 'pos': 'pos_2'}
    """
    stems = {name: snake_case(name) or "variable" for name in names}
    unchanged = {name for name, stem in stems.items() if name == stem} - set(_RESERVED)
    free = FreshNames([*_RESERVED, *unchanged])
    return {name: name if name in unchanged else free.fresh(stem) for name, stem in stems.items()}


def state_value(state: str) -> Value:
    """A number if the state is spelt just as that number prints, so that the spelling is never lost.

    >>> [state_value(each) for each in ("2", "-0.5", "2.0", "007", "None")]
    [2, -0.5, '2.0', '007', 'None']
    """
    with suppress(SpellingError):
        if spell(number := read_number(state)) == state:
            return number
    return state
