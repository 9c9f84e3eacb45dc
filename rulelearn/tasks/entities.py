"""Which arguments name the rows of which table, so that customer 1 is never taken for order 1."""

from collections.abc import Collection, Iterator

from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Predicate, Variable
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.types import Entities, Place


def entities(knowledge: Knowledge, predicates: Collection[Predicate]) -> Entities:
    """What is known of the arguments of tables' predicates, and of those that rules pass on from them."""
    if sum(table.has_header for table in knowledge.catalog.tables) < 2:
        return {}
    known: dict[Place, str | None] = {}
    derived = [each for each in dict.fromkeys([*predicates, *knowledge.predicates()]) if knowledge.rules(each)]
    used = [each for p in derived for rule in knowledge.rules(p) for each in rule.body if isinstance(each, Atom)]
    for predicate in dict.fromkeys([*predicates, *(atom.predicate for atom in used)]):
        known.update(_of_table(knowledge, predicate))
    while passed := {place: name for p in derived for place, name in _passed_on(knowledge, p, known)}:
        known.update(passed)
    return known


def defined_of(knowledge: Knowledge, table: Table) -> list[Predicate]:
    """The predicates that rules define, and whose first argument names the table's rows."""
    defined = [each for each in knowledge.predicates() if knowledge.rules(each) and not each.label]
    defined = list(filter(knowledge.is_listable, defined))
    known = entities(knowledge, [rows := knowledge.catalog.name_of(table)]) if defined else {}
    if not (known and (own := known.get(Place(rows, 0)))):
        return []
    columns = set(knowledge.catalog.predicates())
    return [each for each in defined if each not in columns and known.get(Place(each, 0)) == own]


def _of_table(knowledge: Knowledge, predicate: Predicate) -> Iterator[tuple[Place, str | None]]:
    if (claim := knowledge.catalog.find(predicate)) is None or not claim.table.has_header:
        return
    table = claim.table
    columns = table.columns if claim.role == "positional" else (table.key, claim.column)[: predicate.arity]
    for position, column in enumerate(columns):
        owner = _owner(knowledge, table, column)
        if owner or knowledge.links:  # with no link at all, the tables are no database, and the data decide
            yield Place(predicate, position), f"rows of {owner.source}" if owner else None


def _owner(knowledge: Knowledge, table: Table, column: Column | None) -> Table | None:
    """The table whose rows a column names. A key that is itself a link names the rows of the parent."""
    parents = {(link.table, link.column): link.parent for link in knowledge.links}
    chain = [table] if column == table.key else []
    while column and (parent := parents.get((table, column))) and parent not in chain:
        chain.append(parent)
        table, column = parent, parent.key
    return chain[-1] if chain else None


def _passed_on(knowledge: Knowledge, predicate: Predicate, known: Entities) -> Iterator[tuple[Place, str | None]]:
    for rule in knowledge.rules(predicate):
        bound = {
            term: known[place]
            for atom in rule.body
            if isinstance(atom, Atom)
            for position, term in enumerate(atom.terms)
            if isinstance(term, Variable) and (place := Place(atom.predicate, position)) in known
        }
        for position, term in enumerate(rule.head.terms):
            if isinstance(term, Variable) and term in bound and Place(predicate, position) not in known:
                yield Place(predicate, position), bound[term]
