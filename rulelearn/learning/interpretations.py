"""The examples from which a program's probabilities are learned. Each says of some atoms whether they hold."""

import os
import re
from bisect import bisect
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from rulelearn.errors import Origin, RulelearnError, TaskError
from rulelearn.language.parser import parse_goal, parse_program
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Evidence, Facts, Variable
from rulelearn.sources import is_table, open_frames, open_tables, program_text
from rulelearn.sources.content import Content
from rulelearn.sources.options import TableOptions
from rulelearn.sources.table import Column, Table

_SEPARATOR = re.compile(r"^[ \t]*---.*", re.MULTILINE)
_VERDICTS = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)


class Interpretation(NamedTuple):
    observed: tuple[Evidence, ...]
    origin: Origin | None


def read_examples(source: object, options: TableOptions) -> list[Interpretation]:
    """From a file of evidence, a table or a data frame."""
    if not isinstance(source, str | os.PathLike):
        tables = open_frames(source, options, ())
    elif is_table(source):
        tables = open_tables(source, options)
    else:
        file = Content.of_file(Path(source))
        return of_text(program_text(file), file.source)
    return [each for table in tables for each in of_table(table)]


def of_text(text: str, source: str) -> list[Interpretation]:
    """Evidence, with a line of `---` between examples.

    >>> [len(each.observed) for each in of_text("evidence(a). evidence(b, false).\\n---\\nevidence(b).", "<text>")]
    [2, 1]
    """
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    breaks = [number for number, line in enumerate(lines, 1) if _SEPARATOR.match(line)]
    found: defaultdict[int, list[Evidence]] = defaultdict(list)
    for each in parse_program(_SEPARATOR.sub("", "\n".join(lines)), source):
        origin = Origin(source, each.lines[0]) if isinstance(each, Facts) else each.origin
        if not (isinstance(each, Evidence) and origin) or any(isinstance(t, Variable) for t in each.atom.terms):
            hint = "as in evidence(wet(lawn), false). Facts that hold in every example belong in the program"
            raise TaskError("an example holds only evidence, without variables", origin, hint)
        found[bisect(breaks, origin.line)].append(each)
    return [Interpretation(tuple(each), each[0].origin) for each in found.values()]


def of_table(table: Table) -> list[Interpretation]:
    """A row is an example, and a column an atom. An empty cell is unobserved."""
    origins = [Origin(table.source, line) for line in table.lines.tolist()]
    rows: list[list[Evidence]] = [[] for _ in origins]
    for column in table.columns:
        atom, cells = _atom(column, table), table.cells(column)
        for place in cells.filled.nonzero()[0].tolist():
            row, cell, origin = rows[place], cells.values[cells.codes[place]], origins[place]
            if (holds := _VERDICTS.get(str(cell).lower())) is None:
                hint = "write true or false, yes or no, 1 or 0, or leave it empty"
                raise TaskError(f"{show(cell)} does not say whether {show(atom)} holds", origin, hint)
            row.append(Evidence(atom, holds, origin))
    return [Interpretation(tuple(row), origin) for row, origin in zip(rows, origins, strict=True) if row]


def _atom(column: Column, table: Table) -> Atom:
    try:
        body = parse_goal(column.header).body
    except RulelearnError:
        body = ()
    match body:
        case [Atom(name, terms, "")] if not any(isinstance(each, Variable) for each in terms):
            return Atom(name, terms, origin=Origin(table.source))
    hint = "each column is named after a ground atom, such as rain or wet(lawn)"
    raise TaskError(f"the header {show(column.header)} is no atom", Origin(table.source), hint)
