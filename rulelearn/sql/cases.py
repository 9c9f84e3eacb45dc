"""A list of rules about one row of a table, as a CASE over that row."""

from collections.abc import Sequence

from sqlglot import exp

from rulelearn.language.syntax import Atom, Rule, Variable
from rulelearn.sources.table import Table
from rulelearn.sql import tables
from rulelearn.sql.bodies import MAX_NODES, Body
from rulelearn.sql.operands import Dialect, Operand, Sql, common_kind, converted, fill, labelled
from rulelearn.sql.rules import blamed_on
from rulelearn.sql.tables import Formula, Places, Stored


def is_about_any_row(rules: Sequence[Rule]) -> bool:
    return bool(rules) and all(len(rule.head.terms) == 2 and isinstance(rule.head.terms[0], Variable) for rule in rules)


def first_value(rules: Sequence[Rule], outer: Body, table: Table, alias: str | None = None) -> Formula:
    """What the first rule that fires gives to a row of the table. With no `alias`, the outer query gains the row."""
    alias, cases = alias or outer.row(table, Variable("_")), []
    for rule in rules:
        with blamed_on(rule.origin):
            cases.append(_case(rule, outer, table, alias))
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
    result = first_value(rules, Body(places, dialect), read.pop())
    nodes = list(result.value.sql.walk())
    return None if len(nodes) > MAX_NODES // 10 or any(isinstance(each, exp.Select) for each in nodes) else result


def _table_of(atom: Atom, rule: Rule, places: Places) -> Table | None:
    """If the atom is about the row in the rule's head."""
    place = places(atom.predicate)
    if isinstance(place, Stored) or (not isinstance(place, Formula) and place.role == "positional"):
        return None
    return place.table if atom.terms[0] == rule.head.terms[0] else None


def _case(rule: Rule, outer: Body, table: Table, alias: str) -> tuple[Sql, Operand]:
    """When the rule fires for the row, and what it then gives."""
    row, term = rule.head.terms
    assert isinstance(row, Variable)
    body = Body(outer.places, outer.dialect, aliases=outer.aliases.copy(), is_correlated=True)
    body.bindings[row.name], body.rows[table, row] = tables.row(table, alias), alias
    value = body.add(rule.body).value(term)
    if any(each.table in body.joins.sources for each in value.sql.find_all(exp.Column)):
        only = fill("MIN(:value)", value=tables.field("found", "value"))
        found = tables.aliased(body.select([labelled(value.sql, "value")]), "found")
        value = Operand(exp.Subquery(this=exp.select(only).from_(found, copy=False)), value.kind)
    return body.holds(), value
