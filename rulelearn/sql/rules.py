"""The rules of a predicate as one query, given where the predicates that they use are. No recursion happens here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce

from sqlglot import exp

from rulelearn.errors import Origin
from rulelearn.language.syntax import Predicate, Rule
from rulelearn.sources.catalog import TablePredicate
from rulelearn.sql import tables
from rulelearn.sql.bodies import Body
from rulelearn.sql.operands import (
    Dialect,
    InexpressibleError,
    Operand,
    Sql,
    constant,
    converted,
    fill,
    labelled,
    name,
    typed,
)
from rulelearn.sql.tables import Places, Stored
from rulelearn.values import Value

NO_ARGUMENTS = "holds"
"""The one column of a predicate without arguments, since a table must have some."""
_WIDEST_UNION = 400  # SQLite allows 500


@dataclass(frozen=True)
class Branch:
    """A compiled rule. Its columns are written only once the kinds of all rules of its predicate are known."""

    body: Body
    head: list[Operand]
    key_width: int | None = None
    """How many of the first columns single out a row. None if even all of them may not."""

    def select(self, target: Stored, *, is_typed: bool = False) -> exp.Select:
        values = [converted(each, kind, self.body.dialect) for each, kind in zip(self.head, target.kinds, strict=True)]
        return self.body.select(_labelled(values, target, is_typed=is_typed))

    def select_distinct(self, target: Stored, *, is_typed: bool = False) -> exp.Select:
        select = self.select(target, is_typed=is_typed)
        return select if self.key_width is not None else select.distinct(copy=False)


def compile_rule(rule: Rule, places: Places, dialect: Dialect, *, is_recursive: bool = False) -> Branch:
    with blamed_on(rule.origin):
        body = Body(places, dialect, is_recursive=is_recursive).add(rule.body)
        head = [body.value(term) for term in rule.head.terms]
    widths = (each for each in range(len(head) + 1) if body.joins.is_determined_by(rule.head.terms[:each]))
    return Branch(body, head, next(widths, None))


def compile_table(predicate: Predicate, claim: TablePredicate, places: Places, dialect: Dialect) -> Branch:
    """What a table gives to a predicate that has rules or facts as well."""
    body, atom = Body(places, dialect), predicate.open_atom
    body.look_up(atom, claim)
    return Branch(body, [body.value(term) for term in atom.terms])


@contextmanager
def blamed_on(origin: Origin | None) -> Iterator[None]:
    try:
        yield
    except InexpressibleError as refusal:
        raise InexpressibleError(refusal.message, refusal.origin or origin, refusal.hint) from None


def stated(facts: Sequence[Sequence[Value]], target: Stored, dialect: Dialect, *, is_typed: bool = False) -> exp.Select:
    """Facts as VALUES, or no rows at all."""
    if not facts:
        nulls = [typed(exp.Null(), kind) for kind in target.kinds]
        return exp.Select(expressions=_labelled(nulls, target)).where(exp.false())
    if not target.columns:
        return exp.Select(expressions=_labelled([], target))
    rows = [
        exp.Tuple(expressions=[converted(constant(v), k, dialect) for v, k in zip(fact, target.kinds, strict=True)])
        for fact in facts
    ]
    columns = [f"column{place + 1}" for place in range(len(target.columns))]  # SQLite has only these names
    label = exp.TableAlias(
        this=exp.to_identifier("facts"), columns=[] if dialect == "sqlite" else [*map(name, columns)]
    )
    fields = _labelled([tables.field("facts", each) for each in columns], target, is_typed=is_typed)
    return exp.Select(expressions=fields, from_=exp.From(this=exp.Values(expressions=rows, alias=label)))


def union(selects: Sequence[exp.Query]) -> exp.Query:
    if len(selects) > _WIDEST_UNION:
        parts = (selects[start : start + _WIDEST_UNION] for start in range(0, len(selects), _WIDEST_UNION))
        return union([tables.all_rows(union(part)) for part in parts])
    return reduce(lambda left, right: exp.Union(this=left, expression=right, distinct=True), selects)


def distinct_rows(branches: Sequence[Branch], target: Stored, is_ordered: bool, *, is_typed: bool) -> exp.Query:
    if len(branches) == 1:
        return branches[0].select_distinct(target, is_typed=is_typed)
    if is_ordered:
        return _first_match(branches, target, is_typed=is_typed)
    return union([each.select(target, is_typed=is_typed) for each in branches])


def _first_match(branches: Sequence[Branch], target: Stored, *, is_typed: bool = False) -> exp.Query:
    """Of an ordered predicate: for each key, the values of the first rule that gives any."""
    selects = [each.select(target, is_typed=is_typed) for each in branches]
    for number, select in enumerate(selects, 1):
        select.append("expressions", exp.Alias(this=exp.Literal.number(number), alias=name("rule #")))
    keys = [tables.field("fired", each) for each in target.columns[:-1]]
    first = exp.Window(this=exp.Min(this=tables.field("fired", "rule #")), partition_by=keys, over="OVER")
    ranked = exp.Select(expressions=[exp.Star(), exp.Alias(this=first, alias=name("first #"))])
    ranked.from_(tables.aliased(union(selects), "fired"), copy=False)
    wins = fill(":a = :b", a=tables.field("ranked", "rule #"), b=tables.field("ranked", "first #"))
    columns = _labelled([tables.field("ranked", each) for each in target.columns], target)
    return exp.Select(expressions=columns).from_(tables.aliased(ranked, "ranked"), copy=False).where(wins).distinct()


def _labelled(values: Sequence[Sql], target: Stored, *, is_typed: bool = False) -> list[Sql]:
    if is_typed:
        values = [typed(value, kind) for value, kind in zip(values, target.kinds, strict=True)]
    columns = [labelled(value, label) for value, label in zip(values, target.columns, strict=True)]
    return columns or [labelled(exp.true(), NO_ARGUMENTS)]
