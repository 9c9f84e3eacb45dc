"""A list of rules about one row of a table, as a CASE over that row."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from rulelearn.language.builtins import Builtin
from rulelearn.language.syntax import Aggregate, Atom, Rule, Variable
from rulelearn.sources.table import Table
from rulelearn.sql import tables
from rulelearn.sql.arithmetic import compared
from rulelearn.sql.bodies import MAX_NODES, Body
from rulelearn.sql.operands import Dialect, Kind, Operand, Sql, common_kind, converted, fill, is_not, labelled
from rulelearn.sql.rules import blamed_on
from rulelearn.sql.tables import Formula, Places, Stored

_MOST_JOINS_IN_SQLITE = 63


def is_about_any_row(rules: Sequence[Rule]) -> bool:
    return bool(rules) and all(len(rule.head.terms) == 2 and isinstance(rule.head.terms[0], Variable) for rule in rules)


def first_value(rules: Sequence[Rule], outer: Body, table: Table, alias: str | None = None) -> Formula:
    """What the first rule that fires gives to a row of the table. With no `alias`, the outer query gains the row."""
    alias, cases = alias or outer.row(table, Variable("_")), []
    for rule in rules:
        cases.append(case(rule, outer, table, alias))
        if is_total := cases[-1][0] == exp.true():
            break
    kind = common_kind(value.kind for _, value in cases)
    whens = [exp.If(this=test, true=converted(value, kind, outer.dialect).copy()) for test, value in cases]
    default = whens.pop().args["true"] if is_total else None
    sql = default if default and not whens else exp.Case(ifs=whens, default=default)
    return Formula(table, alias, Operand(sql, kind), is_total)


def formula(rules: Sequence[Rule], places: Places, dialect: Dialect) -> Formula | None:
    """Ordered rules that read nothing but their own row are one more column of it, and need no CTE."""
    if not is_about_any_row(rules):
        return None
    read: set[Table] = set()
    for rule in rules:
        found = {_table_of(each, rule, places) for each in rule.body if isinstance(each, Atom)}
        if not found or None in found:
            return None
        read.update(filter(None, found))
    if len(read) > 1:
        return None
    result = first_value(rules, outer := Body(places, dialect), read.pop())
    nodes = list(result.value.sql.walk())
    is_plain = not outer.joins.optional and not any(isinstance(each, exp.Select) for each in nodes)
    return result if is_plain and len(nodes) <= MAX_NODES // 10 else None


def case(rule: Rule, outer: Body, table: Table, alias: str, merge: str = "MIN(:value)") -> tuple[Sql, Operand]:
    """When the rule fires for the row, and what it then gives. `merge` makes one of several values.

    What the rule reads is joined to the outer query, once for all its rules, and never so that a row comes twice.
    """
    with blamed_on(rule.origin):
        if not any(isinstance(each, Aggregate) for each in rule.body):
            beside = replace(outer.joins, optional=[*outer.joins.optional], partners={**outer.joins.partners})
            body = _of_row(rule, replace(outer, beside=beside), table, alias)
            test = body.holds()
            if not test.find(exp.Select) and _has_room(len(beside.optional), outer.dialect):
                outer.joins = beside
                return test, body.value(rule.head.terms[1])
        if _has_room(len(outer.joins.optional) + 1, outer.dialect):
            return _derived(rule, outer, tables.row(table, alias), merge)
        return _correlated(rule, _of_row(rule, outer, table, alias), merge)


def _table_of(atom: Atom, rule: Rule, places: Places) -> Table | None:
    """If the atom is about the row in the rule's head."""
    place = places(atom.predicate)
    if isinstance(place, Stored | Builtin) or (not isinstance(place, Formula) and place.role == "positional"):
        return None
    return place.table if atom.terms[0] == rule.head.terms[0] else None


def _has_room(joins: int, dialect: Dialect) -> bool:
    return dialect != "sqlite" or joins <= _MOST_JOINS_IN_SQLITE


def _of_row(rule: Rule, outer: Body, table: Table, alias: str) -> Body:
    row = rule.head.terms[0]
    assert isinstance(row, Variable)
    body = Body(outer.places, outer.dialect, aliases=outer.aliases, is_correlated=True, beside=outer.beside)
    body.bindings[row.name], body.rows[table, row] = tables.row(table, alias), alias
    return body.add(rule.body)


def _derived(rule: Rule, outer: Body, row: Operand, merge: str) -> tuple[Sql, Operand]:
    """The rule is evaluated for all rows at once."""
    body = Body(outer.places, outer.dialect).add(rule.body)
    key, value = map(body.value, rule.head.terms)
    is_known = value.value is not None or value.kind is Kind.NOTHING
    found = body.select([labelled(key.sql, "row"), *([] if is_known else [labelled(value.sql, "value")])])
    merged = [] if is_known else [labelled(fill(merge, value=tables.field("found", "value")), "value")]
    query = exp.select(tables.field("found", "row"), *merged).from_(tables.aliased(found, "found"), copy=False)
    query.group_by(tables.field("found", "row"), copy=False)

    def on(alias: str) -> Sql:
        return compared(Operand(tables.field(alias, "row"), key.kind), "=", row, outer.dialect)

    alias = outer.joins.partner(tables.step(query, "rule"), on, lambda: outer.alias("fired"))
    test = is_not(tables.field(alias, "row"), exp.Null())
    return test, value if is_known else Operand(tables.field(alias, "value"), value.kind)


def _correlated(rule: Rule, body: Body, merge: str) -> tuple[Sql, Operand]:
    value = body.value(rule.head.terms[1])
    if any(each.table in body.joins.sources for each in value.sql.find_all(exp.Column)):
        only = fill(merge, value=tables.field("found", "value"))
        found = tables.aliased(body.select([labelled(value.sql, "value")]), "found")
        value = Operand(exp.Subquery(this=exp.select(only).from_(found, copy=False)), value.kind)
    return body.holds(), value
