"""A sum of the points that numbered rules give to a row, as one expression over that row."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Aggregate, Atom, Rule, Variable
from rulelearn.sources.catalog import TablePredicate
from rulelearn.sql.bodies import Body
from rulelearn.sql.cases import case
from rulelearn.sql.operands import NUMBERS, Dialect, Operand, Sql, cast, exact, fill
from rulelearn.sql.rules import Branch
from rulelearn.sql.tables import Places, Stored

_LONGEST_SUM = 50  # SQLite and sqlglot go only so deep into an expression


def added_points(rule: Rule, knowledge: Knowledge, places: Places, dialect: Dialect) -> Branch | None:
    """None unless it is `score(R, S) :- row(R), S = sum { P, Rule : points(R, Rule, P) }`, as a scorecard has it."""
    match rule:
        case Rule(
            Atom(_, (Variable() as row, Variable() as total)),
            (Atom(_, (listed,)) as rows, Aggregate(left, "=", "sum", (points, number), (Atom() as given,))),
        ) if (listed, left, given.terms) == (row, total, (row, number, points)):
            named = {each for each in (row, total, points, number) if isinstance(each, Variable)}
        case _:
            return None
    place, stored, rules = places(rows.predicate), places(given.predicate), _numbered(given, knowledge)
    is_plain = len(named - {Variable("_")}) == 4 and isinstance(place, TablePredicate) and place.role == "row"
    if not (is_plain and rules and isinstance(stored, Stored) and stored.kinds[2] in NUMBERS):
        return None
    assert isinstance(place, TablePredicate)
    body = Body(places, dialect).add([rows])
    cases = [case(each, body, place.table, body.row(place.table, row), "SUM(DISTINCT :value)") for each in rules]
    addends = [exp.case().when(test, exact(value, dialect)).else_("0") for test, value in cases]
    return Branch(body, [body.value(row), Operand(_sum(addends), stored.kinds[2])], key_width=1)


def _numbered(given: Atom, knowledge: Knowledge) -> list[Rule]:
    """Its rules without their numbers, if each has one of its own and nothing else gives points."""
    predicate = given.predicate
    rules = knowledge.rules(predicate)
    numbers = {each.head.terms[1] for each in rules if isinstance(each.head.terms[0], Variable)}
    has_others = knowledge.has_facts(predicate) or knowledge.catalog.find(predicate)
    if has_others or knowledge.is_ordered(predicate) or knowledge.dependencies.is_recursive(predicate):
        return []
    if len(numbers) < len(rules) or any(isinstance(each, Variable) for each in numbers):
        return []
    return [replace(each, head=replace(each.head, terms=each.head.terms[::2])) for each in rules]


def _sum(addends: Sequence[Sql]) -> Sql:
    """In 64 bits, although each constant may have fewer."""
    if len(addends) > _LONGEST_SUM:
        half = len(addends) // 2
        return fill(":a + :b", a=_sum(addends[:half]), b=_sum(addends[half:]))
    total = cast(exp.Literal.number(0), "BIGINT")
    for each in addends:
        total = exp.Add(this=total, expression=each)
    return total
