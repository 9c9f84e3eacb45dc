"""The two things that are exported: the answers to a goal, and the predictions of a model."""

from sqlglot import exp

from rulelearn.knowledge import Knowledge
from rulelearn.language.safety import check_safety
from rulelearn.language.syntax import Atom, Query, Rule, Variable, atoms, outer_variables
from rulelearn.models.model import SavedModel
from rulelearn.sources.table import Table
from rulelearn.sql import tables
from rulelearn.sql.bodies import Body
from rulelearn.sql.cases import first_value, is_about_any_row
from rulelearn.sql.operands import (
    Dialect,
    Kind,
    RowOf,
    as_text,
    is_not,
    labelled,
    shown_kind,
)
from rulelearn.sql.planner import refuse_unless_rules
from rulelearn.sql.statement import Statement
from rulelearn.sql.tables import Stored
from rulelearn.sql.views import Target


def goal_sql(knowledge: Knowledge, goal: Query, dialect: Dialect, *, keeps_case: bool = False) -> str:
    """A column for each variable. With none, there is one row if the goal holds."""
    check_safety(goal)
    statement = Statement(knowledge, Target(dialect, keeps_case))
    terms = tuple(dict.fromkeys(outer_variables(*goal.body)))
    branch, kinds = statement.goal(goal.body, terms, goal.origin)
    answer = Stored("answer", tuple(each.name for each in terms), tuple(map(shown_kind, kinds)))
    return statement.text(branch.select_distinct(answer))


def model_sql(model: SavedModel, knowledge: Knowledge, dialect: Dialect, *, keeps_case: bool = False) -> str:
    """Each row's key, or else its columns, with its prediction; or the facts that a relational model derives."""
    view, target = model.applied_to(knowledge), model.header.defines
    for predicate in view.dependencies.needed([target]):
        refuse_unless_rules(view, predicate)
    if (table := view.catalog.focus) is None:
        terms = tuple(map(Variable, model.header.arguments))
        return goal_sql(view, Query((Atom(target.name, terms),)), dialect, keeps_case=keeps_case)
    rules = view.rules(target)
    is_list = (view.is_ordered(target) or len(rules) == 1) and not view.dependencies.is_recursive(target)
    if not (is_list and is_about_any_row(rules) and not view.has_facts(target)):
        rules = [Rule(target.open_atom, (target.open_atom,))]
    statement = Statement(view, Target(dialect, keeps_case, is_model=True))
    statement.need(atom for rule in rules for atom in atoms(*rule.body))
    return statement.text(_predictions(Body(statement.place, dialect), statement.view(table), rules, target.name))


def _predictions(outer: Body, table: Table, rules: list[Rule], label: str) -> exp.Select:
    prediction = first_value(rules, outer, table)
    if isinstance(kind := prediction.value.kind, RowOf):
        raise kind.refusal()
    shown = [table.key] if table.key else [each for each in table.columns if each.header.casefold() != label.casefold()]
    columns = [
        labelled(tables.field(prediction.alias, tables.part_label(table, each, "written")), each.header)
        for each in shown
    ]
    value = as_text(prediction.value) if kind is Kind.TAGGED else prediction.value.sql
    select = outer.select([*columns, labelled(value, label)])
    if prediction.is_total:
        return select
    is_predicted = is_not(tables.field("predictions", label), exp.Null())
    return tables.all_rows(select, "predictions").where(is_predicted, copy=False)
