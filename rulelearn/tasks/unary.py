"""A unary predicate as the target of a learner that knows only tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rulelearn.errors import TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.knowledge.functions import computed_predicate
from rulelearn.language.syntax import Atom, Predicate, Rule, Statement
from rulelearn.tasks.attributes import ANY, MISSING, ROW, Flag, Nominal
from rulelearn.tasks.examples import stated_examples
from rulelearn.tasks.tabular import RowSource, TabularTask
from rulelearn.tasks.view import AttributeView, attribute_view, individuals

_NO, _YES = 0, 1


@dataclass(frozen=True)
class UnaryTask:
    """The individuals as rows of class `yes` or `no`, and the rules that make a model of those define the target."""

    table: TabularTask
    before: tuple[Statement, ...]
    after: tuple[Statement, ...]
    helpers: tuple[Rule, ...] = ()


def unary_task(
    knowledge: Knowledge, target: Predicate, *, use: Sequence[str], ignore: Sequence[str], rows: Predicate | None = None
) -> UnaryTask:
    """`rows` holds of all that is to be classified, if that is not every individual."""
    examples = stated_examples(knowledge, target)
    view = attribute_view(knowledge, target, use, ignore)
    if not view.attributes:
        hint = "load facts of the form p(X) or p(X, Value); of a table, make a column the target"
        raise TaskError(f"there is nothing to learn {target} from", hint=hint)
    keys, stated = individuals(knowledge), examples.columns[0]
    codes = np.full(len(keys), MISSING if examples.negatives else _NO, np.int32)
    codes[np.isin(keys, stated[examples.positives :])] = _NO
    codes[np.isin(keys, stated[: examples.positives])] = _YES
    defines = computed_predicate(target)
    row_predicate, domain_rules = (rows, ()) if rows else _domain(view, f"{defines.name}_row")
    source = RowSource(knowledge, None, np.arange(len(keys)))
    task = TabularTask(view, Nominal(target.name, ("no", "yes"), codes), defines, row_predicate, source, {})
    bridge = Rule(Atom(target.name, (ROW,)), (Atom(defines.name, (ROW, "yes")),))
    return UnaryTask(task.take(np.flatnonzero(codes != MISSING)), (bridge,), domain_rules)


def _domain(view: AttributeView, name: str) -> tuple[Predicate, tuple[Statement, ...]]:
    """A predicate that holds of every individual: one of the user's, or else the union of the attributes."""
    for each in view.attributes:
        if isinstance(each, Flag) and not each.arguments and each.truths.all():
            return Predicate(each.name, 1), ()
    atoms = (Atom(each.name, (ROW, ANY)[: len(each.atom(ANY).terms)]) for each in view.attributes)
    return Predicate(name, 1), tuple(Rule(Atom(name, (ROW,)), (atom,)) for atom in dict.fromkeys(atoms))
