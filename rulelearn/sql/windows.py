"""A window as running totals, so that no question is ever paired with a member.

The members and the rows that ask stand in one UNION ALL. Sorted within its group, a question comes right after the
members below its bound, and reads their total. The rows that ask go through whole, so nothing is joined back.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from sqlglot import exp

from rulelearn.sql import tables
from rulelearn.sql.aggregates import extreme, parts_of
from rulelearn.sql.arithmetic import in_order
from rulelearn.sql.operands import Dialect, Holds, Kind, Operand, Sql, all_of, cast, fill, is_not, labelled, name

_BEFORE, _MEMBER, _AFTER = map(exp.Literal.number, range(3))
"""The order of those at one position."""
_ROWS_SO_FAR = exp.WindowSpec(kind="ROWS", start="UNBOUNDED", start_side="PRECEDING", end="CURRENT ROW")
_FRACTION = "ROUND((:v - ROUND(:v)) * 1073741824) / 1073741824"
_DIGITS = {"whole": "ROUND(:v)", "fraction": _FRACTION, "rest": f":v - ROUND(:v) - {_FRACTION}"}
"""Each of these adds up without rounding. So no row outside a window leaves a trace in the difference of two totals."""


class Cut(NamedTuple):
    """A place in the order of a group."""

    position: Sql
    tie: Sql


def cut(bounds: Sequence[tuple[str, Sql]], kind: Holds, dialect: Dialect) -> Cut | None:
    """The tightest of some bounds on one side. It has no position if one of them has none."""

    def tighter(a: Cut, b: Cut) -> Cut:
        wins = "<" if bounds[0][0] in ("<", "<=") else ">"
        x, y = in_order(a.position, kind, dialect), b.position
        template = (
            f"CASE WHEN :x {wins} :y OR :x = :y AND :s {wins}= :t THEN :a WHEN :x = :y OR :y {wins} :x THEN :b END"
        )
        return Cut(*(fill(template, x=x, y=y, s=a.tie, t=b.tie, a=p, b=q) for p, q in zip(a, b, strict=True)))

    cuts = [Cut(limit, _BEFORE if operator in ("<", ">=") else _AFTER) for operator, limit in bounds]
    return reduce(tighter, cuts) if cuts else None


@dataclass(frozen=True)
class Members:
    """Each counts once."""

    rows: exp.Select
    """Has the columns that the others name, under the alias `members`."""
    keys: Sequence[Sql]
    position: Operand
    value: Operand
    moments: Set[str]


@dataclass(frozen=True)
class Questions:
    rows: exp.Select
    """Its columns are carried through."""
    keys: Sequence[Sql]
    lower: Cut | None
    upper: Cut | None


def answered(function: str, rank: int, questions: Questions, members: Members, dialect: Dialect) -> exp.Select:
    """The questions, with a column named after the function. Only rows with `asks` true are questions.

    With both bounds, the value of `min` and `max` must be the position. That of `latest` always must.
    """
    events = _Events(questions, members, dialect)
    if function == "count":
        result = events.unless_empty(events.count())
    elif function in ("sum", "mean"):
        result = events.total(function)
    else:
        result = events.latest(rank) if function == "latest" else events.extreme(function)
    has_bounds = all_of(is_not(tables.field("events", side), exp.Null()) for side in events.cuts)
    return events.select(labelled(exp.case().when(has_bounds, result), function))


class _Events:
    def __init__(self, questions: Questions, members: Members, dialect: Dialect) -> None:
        self._questions, self._members, self._dialect = questions, members, dialect
        sides = {"lower": questions.lower, "upper": questions.upper}
        self.cuts = {side: each for side, each in sides.items() if each}
        self._values: dict[str, Sql] = {}
        """What the members bring."""
        self._frames: dict[str, exp.Window] = {}

    def count(self) -> Sql:
        """Not positive if the window is empty."""
        return self._between("COUNT(:v)", self._brought("one", exp.Literal.number(1)))

    def total(self, function: str) -> Sql:
        [value] = parts_of(function, self._members.value, self._dialect)
        digits = {"value": ":v"} if value.kind is Kind.INTEGER else _DIGITS
        brought = [self._brought(label, fill(each, self._dialect, v=value.sql)) for label, each in digits.items()]
        totals = [self._between("COALESCE(SUM(:v), 0)", each) for each in brought]
        total, count = reduce(lambda a, b: fill(":a + :b", a=a, b=b), totals), self._between("COUNT(:v)", brought[0])
        if function == "mean":
            total = fill(":total / :count", self._dialect, total=cast(total, "DOUBLE"), count=count)
        return exp.case().when(fill(":count > 0", count=count), total)

    def extreme(self, function: str) -> Sql:
        parts = [
            Operand(self._brought(f"value {place}", each.sql), each.kind)
            for place, each in enumerate(parts_of(function, self._members.value, self._dialect), 1)
        ]
        is_upward = "upper" in self.cuts and (function == "max" or "lower" not in self.cuts)
        found = extreme(function, parts, self._members.moments, self._dialect)
        found = self._over(found, "upper") if is_upward else self._over(found, "lower", is_downward=True)
        return self.unless_empty(found) if len(self.cuts) > 1 else found

    def latest(self, rank: int) -> Sql:
        """Each member brings the answer of a window that ends with it. Those answers only ever rise."""
        position = in_order(self._members.position.sql, self._members.position.kind, self._dialect)
        order = exp.Order(expressions=[exp.Ordered(this=position.copy())])
        keys = [each.copy() for each in self._members.keys]
        earlier = exp.Window(this=fill(f"LAG(:v, {rank - 1})", v=position), partition_by=keys, order=order, over="OVER")
        first = earlier.copy()
        first.set("this", fill("FIRST_VALUE(:v)", v=position))
        since = self._brought("since", fill("COALESCE(:earlier, :first)", earlier=earlier, first=first))
        found = self._over(fill("MAX(:v)", v=since), "upper")
        if "lower" not in self.cuts:
            return found
        least = self._over(fill("MIN(:v)", v=self._brought("value", position)), "lower", is_downward=True)
        return self.unless_empty(fill("CASE WHEN :a > :b THEN :a ELSE :b END", a=found, b=least))

    def select(self, result: Sql) -> exp.Select:
        asking, giving = self._questions.rows.copy(), self._members.rows.copy()
        carried = [each.alias_or_name for each in asking.expressions]
        giving.set("expressions", [labelled(exp.Null(), label) for label in carried])
        keys = zip(self._questions.keys, self._members.keys, strict=True)
        pairs: dict[str, tuple[Sql, Sql]] = {f"key {place}": each for place, each in enumerate(keys, 1)}
        pairs["asks"] = exp.true(), exp.false()
        for side, (position, tie) in self.cuts.items():
            pairs |= {side: (position, self._members.position.sql), f"{side} tie": (tie, _MEMBER)}
        pairs |= {label: (exp.Null(), each) for label, each in self._values.items()}
        for label, (asked, given) in pairs.items():
            asking.append("expressions", labelled(asked, label))
            giving.append("expressions", labelled(given, label))
        events = tables.aliased(
            tables.step(exp.Union(this=asking, expression=giving, distinct=False), "events"), "events"
        )
        columns = [*(tables.field("events", each) for each in (*carried, "asks")), result]
        return exp.Select(expressions=columns, from_=exp.From(this=events), windows=[*self._frames.values()])

    def _brought(self, label: str, value: Sql) -> Sql:
        self._values[label] = value
        return tables.field("events", label)

    def unless_empty(self, result: Sql) -> Sql:
        return exp.case().when(fill(":count > 0", count=self.count()), result)

    def _between(self, template: str, value: Sql) -> Sql:
        below = self._over(fill(template, v=value), "upper")
        if "lower" not in self.cuts:
            return below
        return fill(":a - :b", a=below, b=self._over(fill(template, v=value), "lower"))

    def _over(self, total: Sql, side: str, *, is_downward: bool = False) -> Sql:
        """With each aggregate in it taken from one end of the group to the cut, or over all if there is no cut."""
        label = f"{'above' if is_downward else 'below'} {side}" if side in self.cuts else "all"
        keys = [tables.field("events", f"key {place + 1}") for place in range(len(self._members.keys))]
        frame = self._frames[label] = exp.Window(this=name(label), partition_by=keys)
        if side in self.cuts:
            position = in_order(tables.field("events", side), self._members.position.kind, self._dialect)
            order = [
                exp.Ordered(this=x, desc=is_downward or None) for x in (position, tables.field("events", f"{side} tie"))
            ]
            frame.set("order", exp.Order(expressions=order))
            frame.set("spec", _ROWS_SO_FAR.copy())

        def framed(part: Sql) -> Sql:
            return (
                exp.Window(this=part.copy(), alias=name(label), over="OVER") if isinstance(part, exp.AggFunc) else part
            )

        return total.transform(framed)
