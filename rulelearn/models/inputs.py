"""What a model needs of the data, and reading new tables the way that its training tables were read."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from rulelearn.errors import Origin, TaskError, did_you_mean, warn
from rulelearn.language.syntax import Choice, Facts, Predicate, Rule, Statement, atoms
from rulelearn.language.words import snake_case
from rulelearn.models.header import Header, TableRecord
from rulelearn.models.reading import Reading
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.cells import Kind
from rulelearn.sources.dates import fitting_formats
from rulelearn.sources.notation import Notation
from rulelearn.sources.table import Column, Table

_VALUES_TRIED = 1000


def inputs(statements: Sequence[Statement], reading: Reading | None = None) -> list[Predicate]:
    """The predicates that the statements, or their code, use and do not define, in order of first use."""
    rules = [each for each in statements if isinstance(each, Rule)]
    rules += [rule for each in statements if isinstance(each, Choice) for rule in each.rules]
    defined = {rule.head.predicate for rule in rules} | {s.predicate for s in statements if isinstance(s, Facts)}
    used = [atom.predicate for rule in rules for atom in atoms(*rule.body)] + (reading.predicates if reading else [])
    return [each for each in dict.fromkeys(used) if each not in defined]


def conform(catalog: Catalog, header: Header, used: Collection[Predicate]) -> Catalog:
    """The catalog with each recorded table read by its record. Its focus is the table to predict for."""
    tables = {table: table for table in catalog.tables}
    for record in header.other_tables:
        if table := _other_table(catalog, header, record):
            tables[table] = _named_as(_read_as(table, record, used), record, used)
    if not header.is_of_table:
        return Catalog(tuple(tables.values()))
    table = _choose_table(catalog, header, used)
    tables[table] = focus = _named_as(_read_as(table, header.table, used), header.table, used)
    return Catalog(tuple(tables.values()), focus)


def notations(table: Table, used: Collection[Column | None]) -> tuple[tuple[str, Notation], ...]:
    """What a model must remember of how the columns that it uses were written."""
    typed = ((column.header, table.cells(column)) for column in table.columns if column in used)
    return tuple((header, Notation(c.decimal, c.date_format)) for header, c in typed if c.decimal or c.date_format)


def value_tests(header: Header, used: Iterable[Predicate]) -> list[Predicate]:
    """The unary facts of recorded columns. New data need not have the value that one of them names."""
    records = (header.table, *header.other_tables)
    prefixes = tuple(f"{name}_" for record in records for text, _ in record.columns for name in _names(record, text))
    return [each for each in used if each.arity == 1 and each.name.startswith(prefixes)]


def _other_table(catalog: Catalog, header: Header, record: TableRecord) -> Table | None:
    """Found by its name, unless it is the only table of both the model and the data."""
    tables = [table for table in catalog.tables if table.has_header]
    if not header.is_of_table and len(header.other_tables) == len(tables) == 1:
        return tables[0]
    return next((table for table in tables if table.name == record.name), None)


def _choose_table(catalog: Catalog, header: Header, used: Collection[Predicate]) -> Table:
    taken = {record.name for record in header.other_tables}
    tables = [table for table in catalog.tables if table.has_header and table.name not in taken]
    if not tables:
        predicted = f"the column {header.target}" if header.target else header.defines
        hint = "add its tables after the model, as they were given to learn"
        raise TaskError(f"the model predicts {predicted}, but no table is loaded to predict it for", hint=hint)
    fitting = [table for table in tables if table.name == header.table.name]
    fitting = fitting or [table for table in tables if not _absent(table, header.table, used)] or tables
    if len(fitting) > 1:
        sources = " and ".join(table.source for table in fitting)
        raise TaskError(f"cannot tell which table to predict for: {sources}", hint="load only one of them")
    return fitting[0]


def _read_as(table: Table, record: TableRecord, used: Collection[Predicate]) -> Table:
    if absent := _absent(table, record, used):
        message = f"the model uses the column{'s' * (len(absent) > 1)} {', '.join(absent)}, which this table lacks"
        headers = [column.header for column in table.columns]
        raise TaskError(message, Origin(table.source), did_you_mean(absent[0], headers))
    if not set(record.missing) <= set(table.missing):
        table = replace(table, missing=tuple(sorted({*table.missing, *record.missing})))
    columns, habits = list(table.columns), dict(record.notations)
    for header, kind in record.columns:
        if column := table.column(header):
            columns[column.position] = _typed_as(table, column, kind, habits.get(header))
    key = _key(table, record)
    if tuple(columns) == table.columns and key == table.key:
        return table
    return replace(table, columns=tuple(columns), declared_key=columns[key.position] if key else None)


def _typed_as(table: Table, column: Column, kind: Kind, habit: Notation | None) -> Column:
    typed = replace(column, declared_kind=kind, habit=habit or column.habit)
    if kind == "nominal" and not habit and column.declared_kind is None:
        values = table.cells(typed).values[:_VALUES_TRIED]
        if values and isinstance(values[0], str) and fitting_formats([str(each) for each in values]):
            return column  # to declare it nominal would leave its dates as written
    return typed


def _key(table: Table, record: TableRecord) -> Column | None:
    """A key that the user names for the new table goes before the recorded one."""
    if table.declared_key or record.key is None:
        return table.key
    if (column := table.column(record.key)) is None:
        instead = f"named by {table.key.header}" if table.key else "numbered"
        warn(f"the model's key {record.key} is not in this table, so its rows are {instead}", Origin(table.source))
    return column or table.key


def _named_as(table: Table, record: TableRecord, used: Collection[Predicate]) -> Table:
    """The table under the names that the rules use, whatever its file is called."""
    name = record.name or table.name
    if record.name is None and Predicate(name, len(table.columns)) in used:
        name += "_table"  # else the positional predicate would hide a column of the file's name
    short_names = ["row", *(column.name for column in table.columns)]
    is_short = table.has_short_names or any(_is_used(each, used) or Predicate(each, 1) in used for each in short_names)
    if (name, is_short) == (table.name, table.has_short_names):
        return table
    return replace(table, name=name, has_short_names=is_short, declared_key=table.key)


def _absent(table: Table, record: TableRecord, used: Collection[Predicate]) -> list[str]:
    """The recorded columns that the table lacks, but for those whose tests have been edited away."""
    is_positional = Predicate(record.name or "", len(record.columns)) in used
    return [
        header
        for header, _ in record.columns
        if not table.column(header) and (is_positional or any(_is_used(n, used) for n in _names(record, header)))
    ]


def _names(record: TableRecord, header: str) -> list[str]:
    name = snake_case(header)
    return [name, f"{record.name}_{name}"] if record.name else [name]


def _is_used(name: str, used: Collection[Predicate]) -> bool:
    return Predicate(name, 2) in used or any(each.arity == 1 and each.name.startswith(f"{name}_") for each in used)
