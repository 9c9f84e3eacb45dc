"""The variables of a network, and how the attributes of rows become their states."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rulelearn.errors import SettingError
from rulelearn.features.discretisation import interval_names, intervals_of, mdl_cuts, quantile_cuts
from rulelearn.learners.bayes_net.sample import Codes, Structure, Tables
from rulelearn.probability.network import Network, Node
from rulelearn.tasks.attributes import Attribute, Nominal, Numeric, as_nominal
from rulelearn.tasks.view import AttributeView
from rulelearn.values import Value

_FEW_NUMBERS = 12
"""With no target, a column of up to this many whole numbers is taken for codes or counts: each is a state."""
_MOST_HIDDEN_STATES = 1000


@dataclass(frozen=True, eq=False)
class Variable:
    label: str
    """What facts call it."""
    name: str
    """What the network calls it: the column's header, if it has one."""
    states: Sequence[Value]
    cuts: Sequence[Value] | None = None
    """For a number. Its states are then the intervals, counted from 1."""
    is_hidden: bool = False

    @property
    def state_names(self) -> tuple[str, ...]:
        return tuple(map(str, self.states) if self.cuts is None else interval_names(self.cuts))

    def codes(self, attribute: Attribute) -> Codes:
        """Each row's state. A value that is no state is missing."""
        if self.cuts is not None and isinstance(attribute, Numeric):
            return intervals_of(attribute, self.cuts)
        return as_nominal(attribute).recoded(self.states)


def intervals(label: str, name: str, cuts: Sequence[Value]) -> Variable:
    return Variable(label, name, range(1, len(cuts) + 2), cuts)


def observed(
    view: AttributeView, headers: Mapping[str, str], classes: Nominal | None, bins: int
) -> dict[Attribute, Variable]:
    """A variable for each attribute that some row has."""
    found = {}
    for label, attribute in zip(view.labels, view.attributes, strict=True):
        name = headers.get(label, label)
        if not (states := as_nominal(attribute).narrowed().values):
            continue
        if not isinstance(attribute, Numeric) or (classes is None and _are_few(states, bins)):
            found[attribute] = Variable(label, name, states)
        else:
            cuts = quantile_cuts(attribute, bins) if classes is None else mdl_cuts(attribute, classes.codes)
            found[attribute] = intervals(label, name, cuts)
    return found


def hidden(texts: Sequence[str], others: Sequence[Variable]) -> list[Variable]:
    """The variables that `cause` or `cause:3` stand for."""
    taken = {name for variable in others for name in (variable.label, variable.name)}
    found = []
    for text in texts:
        name, colon, count = (part.strip() for part in text.partition(":"))
        size = int(count) if count.isdecimal() and len(count) < 9 else 0 if colon else 2
        if not name or name == "*" or "->" in name or not 2 <= size <= _MOST_HIDDEN_STATES:
            message = f"hidden takes a name and from 2 to {_MOST_HIDDEN_STATES} states, as cause:3, not {text!r}"
            raise SettingError(message)
        if name in taken:
            raise SettingError(f"hidden names {name!r}, which is already a variable", hint="choose a new name")
        taken.add(name)
        found.append(Variable(name, name, [f"s{state}" for state in range(1, size + 1)], is_hidden=True))
    return found


def as_network(variables: Sequence[Variable], structure: Structure, tables: Tables) -> Network:
    return Network(
        Node(variable.name, variable.state_names, tuple(variables[each].name for each in parents), table)
        for variable, parents, table in zip(variables, structure, tables, strict=True)
    )


def _are_few(numbers: Sequence[Value], bins: int) -> bool:
    return len(numbers) <= bins or (len(numbers) <= _FEW_NUMBERS and all(isinstance(each, int) for each in numbers))
