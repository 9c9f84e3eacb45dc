"""Aggregates in plain words, and what two of them make: a share, a ratio, a change, the days since a last row."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from rulelearn.language.syntax import Aggregate, Expression, Operation
from rulelearn.models.prose.groups import Group, Groups, has_other_dates, traits_in_words
from rulelearn.models.prose.periods import Period, date_of, moment_of, span
from rulelearn.models.prose.reading import NoWordsError, Scope, Source, Test, Thing

_ADJECTIVES = {"sum": "total", "mean": "mean", "min": "lowest", "max": "highest"}


class Speaker(Protocol):
    def said(self, scope: Scope, part: Source | Expression, thing: Thing | None = None) -> str: ...

    def traits(self, scope: Scope, tests: list[Test], thing: Thing) -> Iterator[str]: ...


class _Summary(NamedTuple):
    """`the {measure} of {group} {after}`."""

    measure: str
    group: Group
    after: str = ""

    def __str__(self) -> str:
        return f"the {self.measure} of {self.group} {self.after}".rstrip()


def aggregate_in_words(speaker: Speaker, scope: Scope, aggregate: Aggregate) -> str:
    return str(_summary(speaker, scope, aggregate))


def compound_in_words(speaker: Speaker, scope: Scope, formula: Operation) -> str | None:
    if summary := _compound(speaker, scope, formula):
        return str(summary)
    if formula.operator != "-" or len(formula.operands) != 2:
        return None
    match scope.resolved(formula.operands[1]):
        case Aggregate(function="max", terms=(day,)) as last if moment_of(scope, formula.operands[0]):
            if date_of(scope.inside(last), day):
                return f"the days since the last of {_summary(speaker, scope, last).group}"
    later, earlier = (_compound(speaker, scope, each) for each in formula.operands)
    if not (later and earlier and (period := later.group.period) and period.start and not period.end):
        return None
    if earlier != later._replace(group=later.group._replace(period=period.previous)):
        return None
    before = span(period) if period.unit == "days" else "one" if period.start == 1 else f"{period.start:g}"
    return f"{later}, less that of the {before} before"


def _compound(speaker: Speaker, scope: Scope, part: Source | Expression) -> _Summary | None:
    """An aggregate, or the quotient of two over the same rows."""
    match scope.resolved(part):
        case Aggregate() as aggregate:
            return _summary(speaker, scope, aggregate)
        case Operation("/", (a, b)) if all(isinstance(scope.resolved(each), Aggregate) for each in (a, b)):
            some, whole = _compound(speaker, scope, a), _compound(speaker, scope, b)
        case _:
            return None
    assert some and whole
    if some.group == whole.group and some.measure.startswith("total ") and whole.measure.startswith("total "):
        return _Summary(f"{some.measure} per {whole.measure}", some.group)
    extra = tuple(each for each in some.group.traits if each not in whole.group.traits)
    is_part = some.group._replace(traits=whole.group.traits) == whole.group and {*whole.group.traits} < {
        *some.group.traits
    }
    if some.measure == whole.measure == "number" and is_part:
        return _Summary("share", whole.group, traits_in_words(extra, "have"))
    return None


def _summary(speaker: Speaker, outer: Scope, aggregate: Aggregate) -> _Summary:
    scope, function = outer.inside(aggregate), aggregate.function
    values = aggregate.terms[: function != "count"]
    thing = _counted(scope, aggregate)
    groups = Groups(scope, lambda tests, each: list(speaker.traits(scope, tests, each)), thing)
    if function not in ("count", *_ADJECTIVES) or groups.below(None):
        raise NoWordsError
    if list(speaker.traits(scope, groups.tests.get(None, []), Thing(None))):
        raise NoWordsError
    group = groups.of(thing)
    if not values:
        return _Summary("number", group)
    value = speaker.said(scope, values[0], thing)
    is_latest = function == "mean" and group.period == Period("rows", 1, 0)
    if (
        value.startswith("days since ")
        and function in ("min", "max")
        and isinstance(scope.resolved(values[0]), Operation)
    ):
        date = next(each for each in scope.cells(values[0]) if thing in each.thing.lineage)
        named = f" {value.removeprefix('days since ')}" if date.thing is not thing or has_other_dates(date) else ""
        return _Summary(f"days since the {'last' if function == 'min' else 'first'}{named}", group)
    return _Summary(value if is_latest else f"{_ADJECTIVES[function]} {value}".replace("total total", "total"), group)


def _counted(scope: Scope, aggregate: Aggregate) -> Thing:
    """The rows of which each counts once."""
    own, is_count = scope.own_things, aggregate.function == "count"
    listed = [scope.things.get(each) for each in aggregate.terms[not is_count :]]
    many = [each for each in own if each.is_many]
    if aggregate.function in ("min", "max"):
        lineage = {each for cell in scope.cells(aggregate.terms[0]) for each in cell.thing.lineage}
        listed = [*[each for each in many if each in lineage][-1:]]
    elif not listed and many and all(each in many[-1].lineage for each in many):  # it ranges over every solution
        listed = [many[-1]]
    if len(listed) != 1 or (thing := listed[0]) is None or thing not in own:
        raise NoWordsError
    return thing
