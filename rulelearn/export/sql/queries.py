"""The two things that are exported: the answers to a goal, and the predictions of a model."""

from sqlglot import exp

from rulelearn.export.sql import tables
from rulelearn.export.sql.bodies import Body
from rulelearn.export.sql.operands import (
    Dialect,
    Operand,
    RowOf,
    Sql,
    common_kind,
    converted,
    fill,
    is_not,
    labelled,
)
from rulelearn.export.sql.rules import blamed_on, compile_rule, kinds_of
from rulelearn.export.sql.statement import Statement, refuse_unless_rules
from rulelearn.export.sql.tables import Stored
from rulelearn.knowledge import Knowledge
from rulelearn.language.safety import check_safety
from rulelearn.language.syntax import Atom, Query, Rule, Variable, atoms, outer_variables
from rulelearn.models.model import SavedModel
from rulelearn.sources.table import Table


def goal_sql(knowledge: Knowledge, goal: Query, dialect: Dialect) -> str:
    """A column for each variable. With none, there is one row if the goal holds."""
    check_safety(goal)
    statement = Statement(knowledge, dialect)
    statement.need(atoms(*goal.body))
    terms = tuple(dict.fromkeys(outer_variables(*goal.body)))
    branch = compile_rule(Rule(Atom("answer", terms), goal.body, goal.origin), statement.place, dialect)
    kinds = kinds_of([branch], [], len(terms))
    for kind in kinds:
        if isinstance(kind, RowOf):
            with blamed_on(goal.origin):
                raise kind.refusal()
    select = branch.select(Stored("answer", tuple(each.name for each in terms), kinds))
    return statement.text(select if branch.is_distinct else select.distinct(copy=False))


def model_sql(model: SavedModel, knowledge: Knowledge, dialect: Dialect) -> str:
    """Each row's key, or else its columns, with its prediction; or the facts that a relational model derives."""
    view, target = model.applied_to(knowledge), model.header.defines
    for predicate in view.dependencies.needed([target]):
        refuse_unless_rules(view, predicate)
    if (table := view.catalog.focus) is None:
        terms = tuple(Variable(f"arg{place + 1}") for place in range(target.arity))
        return goal_sql(view, Query((Atom(target.name, terms),)), dialect)
    rules = view.rules(target)
    is_list = (view.is_ordered(target) or len(rules) == 1) and not view.dependencies.is_recursive(target)
    if not (rules and is_list and not view.has_facts(target) and all(map(_is_of_any_row, rules))):
        rules = [Rule(target.open_atom, (target.open_atom,))]
    statement = Statement(view, dialect)
    statement.need(atom for rule in rules for atom in atoms(*rule.body))
    return statement.text(_predictions(statement, table, rules, target.name))


def _is_of_any_row(rule: Rule) -> bool:
    return isinstance(rule.head.terms[0], Variable)


def _predictions(statement: Statement, table: Table, rules: list[Rule], label: str) -> exp.Select:
    outer = Body(statement.place, statement.dialect)
    alias = outer.row(table, Variable("_"))
    cases = []
    for rule in rules:
        with blamed_on(rule.origin):
            cases.append(_case(outer, table, alias, rule))
        if cases[-1][0] == exp.true():
            break
    kind = common_kind(value.kind for _, value in cases)
    if isinstance(kind, RowOf):
        raise kind.refusal()
    whens = [exp.If(this=test, true=converted(value, kind, statement.dialect).copy()) for test, value in cases]
    default = whens.pop().args["true"] if cases[-1][0] == exp.true() else None
    prediction = exp.Case(ifs=whens, default=default) if whens or default is None else default
    shown = [table.key] if table.key else [each for each in table.columns if each.name != label]
    select = outer.select([*(tables.field(alias, each.header) for each in shown), labelled(prediction, label)])
    if default is not None:
        return select
    is_predicted = is_not(tables.field("predictions", label), exp.Null())
    return exp.select("*").from_(tables.aliased(select, "predictions"), copy=False).where(is_predicted, copy=False)


def _case(outer: Body, table: Table, alias: str, rule: Rule) -> tuple[Sql, Operand]:
    """When the rule fires for the row of the outer query, and what it then predicts."""
    row, term = rule.head.terms
    body = Body(outer.places, outer.dialect, aliases=outer.aliases.copy(), is_correlated=True)
    body.bindings[row.name], body.rows[table, row] = tables.row(table, alias), alias  # type: ignore[union-attr]
    value = body.add(rule.body).value(term)
    if any(each.table in body.joins.sources for each in value.sql.find_all(exp.Column)):
        only = fill("MIN(:value)", value=tables.field("found", "value"))
        found = tables.aliased(body.select([labelled(value.sql, "value")]), "found")
        value = Operand(exp.Subquery(this=exp.select(only).from_(found, copy=False)), value.kind)
    return body.holds(), value
