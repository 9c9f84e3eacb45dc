"""The two things that are exported: the answers to a goal, and the predictions of a model."""

from collections.abc import Mapping
from dataclasses import replace

from sqlglot import exp

from rulelearn.knowledge import Knowledge
from rulelearn.language.chances import chances_of, classes_of
from rulelearn.language.safety import check_safety
from rulelearn.language.syntax import Atom, Predicate, Query, Rule, Variable, atoms, outer_variables
from rulelearn.models.model import SavedModel
from rulelearn.models.probabilities import derived_distributions, no_probabilities, probability_predicate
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
from rulelearn.sql.terms import with_marked_terms, without_mark
from rulelearn.sql.unfolding import unfolded
from rulelearn.sql.views import Target
from rulelearn.values import Value, sort_key


def goal_sql(knowledge: Knowledge, goal: Query, dialect: Dialect, *, keeps_case: bool = False) -> str:
    """A column for each variable. With none, there is one row if the goal holds."""
    check_safety(goal)
    terms = tuple(dict.fromkeys(outer_variables(*goal.body)))
    plain = with_marked_terms(*unfolded(knowledge, goal))
    statement = Statement(plain.knowledge, Target(dialect, keeps_case))
    branch, kinds = statement.goal(plain.goal.body, terms, goal.origin)
    answer = Stored("answer", tuple(each.name for each in terms), tuple(map(shown_kind, kinds)))
    select = branch.select_distinct(answer)
    for column, term, kind in zip(select.expressions, terms, answer.kinds, strict=False):
        if term.name in plain.holders and kind in (Kind.SYMBOL, Kind.MIXED):
            column.replace(labelled(without_mark(column.unalias()), term.name))
    return statement.text(select)


def model_sql(
    model: SavedModel, knowledge: Knowledge, dialect: Dialect, *, keeps_case: bool = False, probabilities: bool = False
) -> str:
    """Each row's key, or else its columns, with its prediction; or the facts that a relational model derives."""
    model.refuse_links("an export to SQL")
    view, target = model.applied_to(knowledge), model.header.defines
    for predicate in view.dependencies.needed([target]):
        refuse_unless_rules(view, predicate)
    probability = probability_predicate(model) if probabilities else None
    if probabilities and not probability:
        raise no_probabilities(model)
    if (table := view.catalog.focus) is None:
        terms = tuple(map(Variable, model.header.arguments))
        goal = Atom(probability.name, (*terms, "yes", Variable("p(yes)"))) if probability else Atom(target.name, terms)
        return goal_sql(view, Query((goal,)), dialect, keeps_case=keeps_case)
    view, _ = unfolded(view, Query((target.open_atom,)))
    rules = view.rules(target)
    is_list = (view.is_ordered(target) or len(rules) == 1) and not view.dependencies.is_recursive(target)
    if not (is_list and is_about_any_row(rules) and not view.has_facts(target)):
        rules = [Rule(target.open_atom, (target.open_atom,))]
    chances = _chance_rules(model, view, rules, probability) if probability else {}
    statement = Statement(view, Target(dialect, keeps_case, is_model=True))
    statement.need(atom for each in (rules, *chances.values()) for rule in each for atom in atoms(*rule.body))
    outer = Body(statement.place, dialect)
    return statement.text(_predictions(outer, statement.view(table), rules, target.name, chances))


def _chance_rules(
    model: SavedModel, view: Knowledge, rules: list[Rule], probability: Predicate
) -> dict[Value, list[Rule]]:
    """For each class, a list of rules that gives a row its chance."""
    if any(each.numbers for each in rules) and not any(isinstance(each.head.terms[1], Variable) for each in rules):
        classes = classes_of(rules)
        stated = [(each, chances_of(each, classes)) for each in rules]
        return {
            label: [replace(each, head=Atom("chance", (each.head.terms[0], own[label]))) for each, own in stated]
            for label in classes
        }
    row, chance = Variable("R"), Variable("P")
    named = {each.head.terms[1] for each in view.rules(probability)}
    labels = sorted((each for each in named if not isinstance(each, Variable)), key=sort_key)
    are_all = len(labels) == len(named) and not view.has_facts(probability)  # which spares evaluating the model
    return {
        label: [Rule(Atom("chance", (row, chance)), (Atom(probability.name, (row, label, chance)),))]
        for label in (labels if are_all else derived_distributions(model, view).classes)
    }


def _predictions(
    outer: Body, table: Table, rules: list[Rule], label: str, chances: Mapping[Value, list[Rule]]
) -> exp.Select:
    prediction = first_value(rules, outer, table)
    if isinstance(kind := prediction.value.kind, RowOf):
        raise kind.refusal()
    shown = [table.key] if table.key else [each for each in table.columns if each.header.casefold() != label.casefold()]
    columns = [
        labelled(tables.field(prediction.alias, tables.part_label(table, each, "written")), each.header)
        for each in shown
    ]
    value = as_text(prediction.value) if kind is Kind.TAGGED else prediction.value.sql
    shares = (
        labelled(first_value(own, outer, table, prediction.alias).value.sql, f"p({each})")
        for each, own in chances.items()
    )
    select = outer.select([*columns, labelled(value, label), *shares])
    if prediction.is_total:
        return select
    is_predicted = is_not(tables.field("predictions", label), exp.Null())
    return tables.all_rows(select, "predictions").where(is_predicted, copy=False)
