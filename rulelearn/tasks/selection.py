"""Which predicates may serve as attributes for a target, and which of them the user has chosen."""

from collections.abc import Sequence

from rulelearn.errors import TaskError, did_you_mean
from rulelearn.knowledge import Knowledge
from rulelearn.knowledge.functions import computed_predicate
from rulelearn.language.syntax import Predicate
from rulelearn.sources.table import Table
from rulelearn.tasks.entities import defined_of
from rulelearn.tasks.targets import ColumnTarget, Target, table_of


def attribute_predicates(
    knowledge: Knowledge, target: Target | Table, use: Sequence[str], ignore: Sequence[str]
) -> list[Predicate]:
    """The table's columns in their order, then every other `p(R)` and `p(R, V)` by name."""
    table = table_of(target)
    ignored = {each for name in ignore for each in called(knowledge, table, name)}
    own = table.name if table and is_linked(knowledge, table) else None
    named = {name: _of_own_rows(knowledge, target, called(knowledge, table, name)) for name in use if name != own}
    chosen = [each for name in named if named[name] for each in _usable(knowledge, target, name, named[name])]
    if not use or own in use:  # in a database, a table's name stands for its attributes
        chosen += _columns(knowledge, table) + _of_own_rows(knowledge, target, _written(knowledge))
    columns = {each: place for place, each in enumerate(_columns(knowledge, table))}
    ordered = sorted(set(chosen) - ignored, key=lambda each: (columns.get(each, len(columns)), each))
    barred = barred_predicates(knowledge, target, ordered)
    return [each for each in ordered if each not in barred]


def is_linked(knowledge: Knowledge, table: Table) -> bool:
    """Whether the table is one of a database, and has links to follow."""
    is_alone = table.has_short_names and len(knowledge.catalog.tables) == 1
    return not is_alone and any(table in (link.table, link.parent) for link in knowledge.links)


def is_timed(knowledge: Knowledge, as_of: str | None, outcomes: Sequence[str]) -> bool:
    """Whether the user has spoken of time, so that its rules hold even for a table with no links."""
    return as_of is not None or bool(outcomes) or any(each.action == "dated" for each in knowledge.corrections)


def _of_own_rows(knowledge: Knowledge, target: Target | Table, predicates: list[Predicate]) -> list[Predicate]:
    """The rest of a database is read along its links: order 1 says nothing of customer 1."""
    if not (isinstance(target, ColumnTarget) and is_linked(knowledge, target.table)):
        return predicates
    linked = {table for link in knowledge.links for table in (link.table, link.parent)} - {target.table}
    other = {each for table in linked for each in defined_of(knowledge, table)} - {*defined_of(knowledge, target.table)}
    predicates = [each for each in predicates if each not in other]
    return [each for each in predicates if not ((claim := knowledge.catalog.find(each)) and claim.table in linked)]


def _columns(knowledge: Knowledge, table: Table | None) -> list[Predicate]:
    return [knowledge.catalog.name_of(table, column) for column in table.columns] if table else []


def _written(knowledge: Knowledge) -> list[Predicate]:
    """Facts and rules. Other tables stay out, as their rows may merely share numbers with these."""
    of_tables = set(knowledge.catalog.predicates())
    of_tables -= {
        Predicate(table.name, len(table.columns)) for table in knowledge.catalog.tables if not table.has_header
    }
    prefixes = tuple(f"{computed_predicate(each).name}_" for each in knowledge.models)
    parameters = {
        each for each in knowledge.predicates() if each.name.startswith(prefixes) and knowledge.has_facts(each)
    }
    written = (each for each in knowledge.predicates() if not (each in of_tables or each in parameters or each.label))
    return list(filter(knowledge.is_listable, written))


def called(knowledge: Knowledge, table: Table | None, name: str) -> list[Predicate]:
    """The predicates that a name given to `use` or `ignore` stands for."""
    known = [each for each in knowledge.predicates() if not each.label]
    found = [each for each in known if name in (each.name, str(each))]
    if table and (column := table.column(name)):
        found.append(knowledge.catalog.name_of(table, column))
    elif "." in name:
        tables = knowledge.catalog.tables
        found += [knowledge.catalog.name_of(each, column) for each in tables if (column := each.column(name))]
    if not found:
        names = [each.name for each in known]
        raise TaskError(f"there is no column or predicate {name} to use or ignore", hint=did_you_mean(name, names))
    long_names = {Predicate(f"{table.name}_{each.name}", 2): each for each in table.columns} if table else {}
    return [
        knowledge.catalog.name_of(table, long_names[each]) if table and each in long_names else each for each in found
    ]


def _usable(knowledge: Knowledge, target: Target | Table, name: str, named: list[Predicate]) -> list[Predicate]:
    barred = barred_predicates(knowledge, target, named)
    if all(each in barred for each in named):
        raise TaskError(f"{name} cannot be an attribute: {barred[named[0]]}")
    return named


def barred_predicates(
    knowledge: Knowledge, target: Target | Table, predicates: list[Predicate]
) -> dict[Predicate, str]:
    """Why each of some predicates is no attribute."""
    barred = {each: "it is not of the form p(R) or p(R, V)" for each in predicates if each.arity not in (1, 2)}
    needed = knowledge.dependencies.needed([each for each in predicates if each not in barred])
    revealing = [each for each in needed if _reveals(knowledge, target, each)]
    barred |= dict.fromkeys(knowledge.dependencies.dependents(revealing), "it depends on the target")
    barred |= dict.fromkeys(knowledge.uncertain, "it depends on a probabilistic choice")
    if table := table_of(target):
        barred[knowledge.catalog.name_of(table, table.key)] = "it names the rows"
        barred[knowledge.catalog.name_of(table)] = "it names the rows"
    return barred


def _reveals(knowledge: Knowledge, target: Target | Table, predicate: Predicate) -> bool:
    """Is this the target under any of its names, its examples or its model?"""
    if isinstance(target, Predicate):
        return predicate._replace(label="") == target or _is_of_model(knowledge, target, predicate)
    meaning = knowledge.catalog.find(predicate)
    if isinstance(target, Table):
        return meaning is not None and meaning.table is target and meaning.role == "positional"
    if predicate == target.defines or _is_of_model(knowledge, target.defines, predicate):
        return True
    if meaning and target.is_shown_by(meaning.table, meaning.column):
        return True
    if meaning is None or meaning.table is not target.table:
        return False
    return meaning.role == "positional" or meaning.column == target.column


def _is_of_model(knowledge: Knowledge, defines: Predicate, predicate: Predicate) -> bool:
    """A loaded model keeps its parameters and helpers under its own prefix."""
    return defines in knowledge.models and f"{predicate.name}_".startswith(f"{computed_predicate(defines).name}_")
