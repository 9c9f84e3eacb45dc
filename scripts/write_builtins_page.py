"""Writes the tables of docs/reference/builtins.md from those of the built-ins and the functions."""

import re
from collections.abc import Iterable
from pathlib import Path

from rulelearn.language.builtins import TOPICS, Builtin
from rulelearn.language.functions import NAMED, OPERATORS, Function

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference" / "builtins.md"


def page() -> str:
    """The page as it is, with the first table under each of these headings written anew."""
    tables = {
        topic: _table("Built-in | Modes | Meaning | In SQL", map(_builtin, rows)) for topic, rows in TOPICS.items()
    }
    tables["Functions"] = _table("Function | Meaning | After `=`", map(_function, (*OPERATORS, *NAMED)))
    text = PAGE.read_text(encoding="utf-8")
    for heading, table in tables.items():
        [found] = re.finditer(rf"^## {heading}\n\n((?:\|.*\n)+)", text, re.MULTILINE)
        text = text[: found.start(1)] + table + text[found.end(1) :]
    return text


def _table(header: str, rows: Iterable[str]) -> str:
    return f"| {header} |\n|{'---|' * len(header.split('|'))}\n" + "".join(f"| {each} |\n" for each in rows)


def _builtin(row: list[Builtin]) -> str:
    first, *twins = row
    names = ", also ".join([f"`{first.signature}`", *(f"`{each.name}`" for each in twins)])
    modes = (f"`{each}`" for each in first.modes if each)
    in_sql = (f"`{each.signs.replace('=', '?')}`{' in DuckDB' if each.dialect else ''}" for each in first.sql)
    return f"{names} | {' '.join(modes)} | {first.summary} | {' '.join(in_sql).replace('``', 'yes')}"


def _function(function: Function) -> str:
    is_computed = function in OPERATORS or function.after_equals
    return f"`{function.signature}` | {function.summary} | {'yes' if is_computed else ''}"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
