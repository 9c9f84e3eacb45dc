"""The tests of a row's date, as the period in which it must lie."""

from typing import NamedTuple

from rulelearn.language.syntax import Aggregate, Expression, Operation
from rulelearn.models.prose.reading import Cell, NoWordsError, Scope, Source, Test

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_UNIX_DAYS = (86_400, 86_400_000)


class Limit(NamedTuple):
    """A row's date is before or after so many `days` before the moment, or the day of one of the `latest` rows."""

    date: Cell
    operator: str
    days: float = 0
    moment: Cell | str = ""
    latest: Aggregate | None = None


class Period(NamedTuple):
    """From `start` days or rows ago to `end`. With no start it is all the past."""

    unit: str = "days"
    start: float | None = None
    end: float | None = None
    is_strict: bool = True
    """Whether the moment itself is left out."""

    @property
    def previous(self) -> "Period":
        return self._replace(start=2 * self.start, end=self.start) if self.start else self

    def of(self, noun: str, plural: str) -> str:
        """The rows in the period.

        >>> Period("rows", 5, 0).of("order", "orders"), Period("days", 90, 30).of("order", "orders")
        ('last 5 orders', 'orders 30 days to 90 days old')
        """
        if self.unit == "rows":
            last = f"last {noun}" if self.start == 1 else f"last {self.start:g} {plural}"
            return f"{last} but the last {self.end:g}" if self.end else last
        if self.start is None and not self.end:
            return f"earlier {plural}" if self.is_strict else f"{plural} so far"
        if self.start is None:
            return f"{plural} over {_days(self.end or 0)} old"
        if self.end is None:
            return f"{plural} at most {_days(self.start)} old"
        return (
            f"{plural} {_days(self.end)} to {_days(self.start)} old"
            if self.end
            else f"{plural} of the last {span(self)}"
        )


def span(period: Period) -> str:
    """What follows `the last`."""
    return _days(period.start or 0).removeprefix("1 ")


def _days(number: float) -> str:
    count, unit = (number * 24, "hour") if number < 1 else (number, "day")
    return f"{count:g} {unit}{'s' * (f'{count:g}' != '1')}"


def limit_of(scope: Scope, test: Test) -> Limit | None:
    """If the test compares the date of one of the scope's own rows with a moment that is fixed outside them."""
    if test.operator not in _MIRRORED:
        return None
    left, right = scope.resolved(test.left), scope.resolved(test.right)
    match left, right:
        case Operation("-", (now, day)), int() | float() as age if date := own_date(scope, day):
            moment = moment_of(scope, now)
            return Limit(date, _MIRRORED[test.operator], age, moment) if moment else None
    if not (date := own_date(scope, left)):
        return None
    match right:
        case Aggregate(function="latest") if test.operator in (">=", "<"):
            return Limit(date, test.operator, right.rank, latest=right)
        case Operation("+" | "-" as sign, (now, int() | float() as days)) if moment := moment_of(scope, now):
            return Limit(date, test.operator, days if sign == "-" else -days, moment)
    return Limit(date, test.operator, 0, moment) if (moment := moment_of(scope, right)) else None


def period_of(limits: list[Limit]) -> Period:
    """A day is known at its end, so a limit one day off the moment is the moment's."""
    timed, ranked = [each for each in limits if not each.latest], [each for each in limits if each.latest]
    starts, ends = ([each for each in timed if sign in each.operator] for sign in "><")
    end = max(ends, key=lambda each: (each.days, each.operator == "<"), default=None)
    is_now = end and (end.days, end.operator) in ((0, "<"), (0, "<="), (1, "<="), (-1, "<"))
    start = min((each.days for each in starts), default=None)
    if (
        len({each.moment for each in timed}) > 1
        or (start is not None and start <= 0)
        or (end and end.days < 0 and not is_now)
    ):
        raise NoWordsError
    if not ranked:
        is_strict = not (end and is_now) or (end.days, end.operator) in ((0, "<"), (1, "<="))
        return Period("days", start, 0 if is_now else end.days if end else None, is_strict)
    firsts, lasts = ([each.days for each in ranked if each.operator == sign] for sign in (">=", "<"))
    if starts or not (firsts and is_now):
        raise NoWordsError
    return Period("rows", min(firsts), max(lasts, default=0))


def own_date(scope: Scope, part: Source | Expression) -> Cell | None:
    date = date_of(scope, part)
    return date if date and any(each.is_many and each in scope.own_things for each in date.thing.lineage) else None


def moment_of(scope: Scope, part: Source | Expression) -> Cell | str:
    match scope.resolved(part):
        case Operation("days", (str(date),)):
            return date
    return cell if (cell := date_of(scope, part)) and not any(each.is_many for each in cell.thing.lineage) else ""


def date_of(scope: Scope, part: Source | Expression) -> Cell | None:
    """The first cell of a date that is read as a day number: whole, in parts, as a period's end or in Unix time."""
    match formula := scope.resolved(part):
        case Operation("days") | Operation("-", (Operation("days", (_, _, _)), 1)):
            cells = list(scope.cells(formula))
        case Operation("/", (_, divisor)) if divisor in _UNIX_DAYS:
            cells = list(scope.cells(formula))
        case _:
            return None
    return cells[0] if len({each.thing for each in cells}) == 1 else None
