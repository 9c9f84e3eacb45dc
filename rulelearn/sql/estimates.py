"""Keeps a database from guessing that a CTE has next to no rows, for it would then join by nested loops."""

from collections.abc import Collection, Sequence

from sqlglot import exp

from rulelearn.sql.operands import Sql, all_of, fill


def with_hidden_filters(conditions: Sequence[Sql]) -> list[Sql]:
    """For PostgreSQL, which guesses that two tests leave one row in 40,000, and that a COALESCE leaves half."""
    filters: dict[str, list[Sql]] = {}
    others = []
    for condition in conditions:
        used = {each.table for each in condition.find_all(exp.Column)}
        if len(used) == 1 and not isinstance(condition, exp.Is) and not condition.find(exp.Select):
            filters.setdefault(used.pop(), []).append(condition)
        else:
            others.append(condition)
    return [*others, *(fill("COALESCE(:test, FALSE)", test=all_of(own)) for own in filters.values())]


def inflate_joined(ctes: Sequence[exp.CTE], query: exp.Query, recursive: Collection[str]) -> None:
    """For SQLite, which guesses 100 rows for a grouping, and a million for a table. So each gains none of a table's."""
    sources = (each for part in (*ctes, query) for each in part.find_all(exp.Table))
    joined = {each.name for each in sources if _is_looked_up(each)}
    for cte in ctes:
        if cte.alias in joined and cte.alias not in recursive and not cte.this.is_star:
            no_rows = exp.select(*(exp.Null() for _ in cte.this.selects)).from_("sqlite_master").where(exp.false())
            cte.set("this", exp.Union(this=cte.this, expression=no_rows, distinct=False))


def _is_looked_up(source: exp.Table) -> bool:
    select = source.parent_select
    return bool(select and (select.args.get("joins") or select.parent_select))
