"""Values and conditions in plain words. All is read from the rules, so an edited rule is still described truly."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.syntax import Aggregate, Expression, Operation, Predicate, Rule, Variable
from rulelearn.models.prose.aggregates import aggregate_in_words, compound_in_words
from rulelearn.models.prose.groups import Groups
from rulelearn.models.prose.nouns import FENCES, RELATIONS, label, noun, one_of, possessive, relation, with_article
from rulelearn.models.prose.periods import date_of, moment_of, own_date
from rulelearn.models.prose.reading import Cell, NoWordsError, Scope, Source, Test, Thing
from rulelearn.moments import canonical_moment

_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_PARTS_OF_DATES = ("year", "month", "weekday", "hour")
_PLACES = {"category", "department", "city", "country", "region", "league"}
"""A row is said to be in a value of these columns."""


class Prose:
    """`helpers` gives the rules of a predicate that is to be spelt out, and not called by its name."""

    def __init__(self, knowledge: Knowledge, helpers: Callable[[Predicate], Sequence[Rule]] = lambda _: ()) -> None:
        self._knowledge, self._helpers = knowledge, helpers

    def definition(self, rule: Rule) -> str | None:
        """The value that a helper gives a row, or what holds of the row. None if it cannot be said."""
        if len(rule.head.terms) == 1:
            return " and ".join(self.conditions(rule) or ()) or None
        if len(rule.head.terms) != 2 or (value := self.value(rule, rule.head.terms[1])) is None:
            return None
        conditions = self.conditions(rule)
        return None if conditions is None else ", if ".join(filter(None, [value, " and ".join(conditions)]))

    def value(self, rule: Rule, part: Expression) -> str | None:
        try:
            scope = Scope(self._knowledge, rule, rule.body)
            if holders := [x for cell in scope.cells(part) for x in cell.thing.lineage if x.is_many]:
                group = Groups(scope, self._tracer(scope), holders[-1]).of(holders[-1])
                return f"the {self.said(scope, part, holders[-1])} of each of {group}"
            return self.said(scope, part)
        except NoWordsError:
            return None

    def conditions(self, rule: Rule) -> list[str] | None:
        """Of the row that the rule's first argument names."""
        try:
            return list(self._conditions(Scope(self._knowledge, rule, rule.body))) if rule.head.terms else None
        except NoWordsError:
            return None

    def _conditions(self, scope: Scope) -> Iterator[str]:
        groups = Groups(scope, self._tracer(scope))
        for left, tests in self._by_subject(scope, groups.tests.get(None, [])):
            if isinstance(left, Cell) and tests[0].operator in ("holds", "fails", "unused"):
                yield from (self._statement(left, each.operator) for each in tests)
            else:
                yield f"{self.said(scope, left)} " + " and ".join(f"is {self._relation(scope, x)}" for x in tests)
        has_aggregates = any(isinstance(each, Aggregate) for each in scope.body)
        for thing in (each for each in groups.hanging_from(None) if each.is_many or not has_aggregates):
            yield f"{_subject(thing.above)} has {groups.having(thing)}"

    def _statement(self, cell: Cell, operator: str) -> str:
        subject = _subject(cell.thing)
        if operator == "unused":
            return f"{subject} has no {_referrer(cell)}"
        if cell.claim:
            return (
                f"{self._cell(cell, None)} is {relation('=' if operator == 'holds' else '!=', cell.claim.value or '')}"
            )
        if not (meaning := self._spelt_out(cell)):
            return f"{'not ' * (operator == 'fails')}“{label(cell)}”" + f" holds of {subject}" * bool(cell.thing.above)
        if operator == "holds":
            return meaning
        before, has, rest = meaning.partition(" has ")
        is_simple = has and rest.startswith(("a ", "an ")) and len(self.conditions(self._rule_of(cell)) or ()) == 1
        return f"{before} has no {rest.partition(' ')[2]}" if is_simple else f"it is not so that ({meaning})"

    def _tracer(self, scope: Scope) -> Callable[[list[Test], Thing], list[str]]:
        return lambda tests, thing: list(self.traits(scope, tests, thing))

    def traits(self, scope: Scope, tests: list[Test], thing: Thing) -> Iterator[str]:
        """What tells a row from the others of its group."""
        for left, own in self._by_subject(scope, tests):
            name, operators = self.said(scope, left, thing), [each.operator for each in own]
            if isinstance(left, Cell) and operators[0] in ("holds", "fails", "unused"):
                yield from (_trait_of_flag(left, name, thing, each) for each in operators)
            elif operators in (["known"], ["missing"]):
                yield f"with {with_article(name) if operators == ['known'] else f'no {name}'}"
            elif operators == ["="] and name.lower() in _PLACES and isinstance(own[0].right, str):
                yield f"in {own[0].right}"
            else:
                yield f"with {name} " + " and ".join(self._relation(scope, each, thing) for each in own)

    def _by_subject(self, scope: Scope, tests: list[Test]) -> Iterator[tuple[Source | Expression, list[Test]]]:
        said = (each for each in tests if not _goes_without_saying(scope, each))
        return ((left, list(own)) for left, own in groupby(said, lambda each: scope.resolved(each.left)))

    def _relation(self, scope: Scope, test: Test, thing: Thing | None = None) -> str:
        if test.operator in ("known", "missing"):
            return test.operator
        if isinstance(test.right, Variable | Operation):
            return (RELATIONS[test.operator] or "the same as ") + self.said(scope, test.right, thing or Thing(None))
        return relation(test.operator, test.right)

    def said(self, scope: Scope, part: Source | Expression, thing: Thing | None = None) -> str:
        """A value. Those of `thing`, and of the rows that it points to, have no article."""
        match value := scope.resolved(part):
            case Cell():
                return self._cell(value, thing)
            case Aggregate():
                return aggregate_in_words(self, scope, value)
            case Operation():
                return compound_in_words(self, scope, value) or self._formula(scope, value, thing)
            case Variable() if value in scope.things and not any(x.is_many for x in scope.things[value].lineage):
                return _subject(scope.things[value])
            case Variable():
                raise NoWordsError
        return value if isinstance(value, str) else show(value)

    def _formula(self, scope: Scope, formula: Operation, thing: Thing | None) -> str:
        the = "" if thing and any(thing in each.thing.lineage for each in scope.cells(formula)) else "the "
        if date := date_of(scope, formula):
            is_in_parts = len(set(scope.cells(formula))) > 1
            return self._cell(date, thing, "date" if is_in_parts else "")
        match formula:
            case Operation("days", (str(day),)):
                return day
            case Operation("-", (later, earlier)) if all(_is_day(scope, each) for each in (later, earlier)):
                start, end = (self.said(scope, each, thing) for each in (earlier, later))
                is_age = own_date(scope, earlier) and isinstance(moment_of(scope, later), Cell)
                return f"{the}days since {start}" if is_age else f"{the}days from {start} to {end}"
            case Operation(part, (moment,)) if part in _PARTS_OF_DATES:
                return f"{the}{part}{' (1 is Monday)' * (part == 'weekday')} of {self.said(scope, moment, thing)}"
        operands = [self.said(scope, each, thing) for each in formula.operands]
        if formula.operator not in _ARITHMETIC or len(operands) != 2:
            return f"{formula.operator}({', '.join(operands)})"
        is_nested = [isinstance(scope.resolved(each), Operation) for each in formula.operands]
        left, right = (f"({each})" if nested else each for each, nested in zip(operands, is_nested, strict=True))
        return f"{left} {_ARITHMETIC[formula.operator]} {right}"

    def _cell(self, cell: Cell, thing: Thing | None, name: str = "") -> str:
        lineage, name = cell.thing.lineage, name or label(cell)
        if thing in lineage:
            nouns = [noun(each) for each in lineage[lineage.index(thing) + 1 :]]
            return " ".join([*(each for each in nouns if not name.startswith(each)), name])
        if any(each.is_many for each in lineage):
            raise NoWordsError
        if meaning := self._spelt_out(cell):
            return meaning
        return f"{possessive(cell.thing)} {name}" if cell.thing.above or thing else name

    def _spelt_out(self, cell: Cell) -> str | None:
        if cell.thing.above or cell.claim or len(self._helpers(cell.atom.predicate)) != 1:
            return None
        return Prose(self._knowledge).definition(self._rule_of(cell))

    def _rule_of(self, cell: Cell) -> Rule:
        return self._helpers(cell.atom.predicate)[0]


def _is_day(scope: Scope, part: Expression) -> bool:
    return bool(date_of(scope, part) or moment_of(scope, part))


def _subject(thing: Thing | None) -> str:
    return possessive(thing).removesuffix("'s") if thing and thing.above else "it"


def _referrer(cell: Cell) -> str:
    if not cell.claim:
        raise NoWordsError
    return one_of(Thing(cell.claim.table, is_many=True))


def _trait_of_flag(cell: Cell, name: str, thing: Thing, operator: str) -> str:
    if operator == "unused":
        return f"has {'' if cell.thing is thing else f'{with_article(noun(cell.thing))} that has '}no {_referrer(cell)}"
    if cell.claim:
        return f"with {name} {relation('=' if operator == 'holds' else '!=', cell.claim.value or '')}"
    return f"with “{name}”{' false' * (operator == 'fails')}"


def _goes_without_saying(scope: Scope, test: Test) -> bool:
    """That a divisor is above 0, and that a cell which is used as a number or a date is no stray word."""
    left, operator, right = test
    if (operator, right) == (">", 0) and isinstance(scope.resolved(left), Aggregate):
        return any(
            isinstance(x, Operation) and x.operator == "/" and x.operands[1] == left for x in scope.sources.values()
        )
    if (operator, right) in FENCES:
        return scope.outer is not None or any(x.left == left and x[1:] not in FENCES for x in scope.tests)
    if operator != "!=" or not isinstance(right, str) or canonical_moment(right):
        return False
    cell = scope.resolved(left)
    return isinstance(cell, Cell) and any(_is_measured(scope, cell, each) for each in scope.sources)


def _is_measured(scope: Scope, cell: Cell, variable: Expression) -> bool:
    source = scope.resolved(variable)
    if not (isinstance(source, Cell) and (source.thing, source.atom.name) == (cell.thing, cell.atom.name)):
        return False
    column = cell.claim and cell.claim.column and cell.claim.table.cells(cell.claim.column)
    is_bounded = any(each.left == variable and each.operator in ("<", "<=", ">", ">=") for each in scope.tests)
    return is_bounded or bool(column and column.notation.is_ordered)
