"""From what a user names as a source to tables, with the table options applied."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from rulelearn.errors import Origin, SettingError, SourceError, did_you_mean, warn
from rulelearn.files import unreadable
from rulelearn.sources.cells import Kind
from rulelearn.sources.delimited import EmptyFileError, open_csv, open_facts
from rulelearn.sources.options import TableOptions
from rulelearn.sources.table import Column, Table

_READERS: dict[str, Callable[[Path, TableOptions], Table]] = {".csv": open_csv, ".tsv": open_csv, ".facts": open_facts}
_CHECKED_AT_ONCE = 16 << 20
"""Up to this many bytes, a fault in the rows is reported by the load rather than by the first use."""


def is_table(source: object) -> bool:
    """Whether a source is a table or a folder of them, rather than program text."""
    if not isinstance(source, str | os.PathLike):
        return False
    return Path(source).suffix.lower() in _READERS or os.path.isdir(source)  # noqa: PTH112 - this one never raises


def open_tables(source: str | os.PathLike[str], options: TableOptions) -> list[Table]:
    """A file's table, or a folder's. An option may name a column of another source: see `check_named_columns`."""
    path = Path(source)
    try:
        return _open_folder(path, options) if path.is_dir() else [_open_file(path, options, has_short_names=True)]
    except OSError as error:
        raise unreadable(path, error) from None


def check_named_columns(tables: Sequence[Table], options: TableOptions) -> None:
    """Each column that an option names must be in one of the tables that were loaded with it."""
    for option, names in (("key", options.key), ("nominal", options.nominal), ("numeric", options.numeric)):
        for name in names:
            if not any(table.column(name) for table in tables):
                headers = (column.header for table in tables if table.has_header for column in table.columns)
                message = f"the option {option} names {name}, but no table has such a column"
                raise SettingError(message, hint=did_you_mean(name, headers))


def _open_folder(folder: Path, options: TableOptions) -> list[Table]:
    tables = []
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in _READERS and path.is_file() and not path.name.startswith("."):
            try:
                tables.append(_open_file(path, options, has_short_names=False))
            except EmptyFileError as error:
                warn(f"{error.message}, so it defines nothing", error.origin)
    if not tables:
        hint = f"a folder is read for its {', '.join(_READERS)} files; name a program's files one by one"
        raise SourceError("this folder has no tables", Origin(str(folder)), hint)
    return tables


def _open_file(path: Path, options: TableOptions, has_short_names: bool) -> Table:
    table = _READERS[path.suffix.lower()](path, options)
    columns = _with_kinds(table, options)
    keys = [columns[each.position] for each in _named(table, options.key)]
    if len(keys) > 1:
        headers = " and ".join(each.header for each in keys)
        raise SettingError(f"a table has one key, not {headers}", Origin(table.source), "name each as table.column")
    key = keys[0] if keys else None
    table = replace(table, columns=columns, declared_key=key, missing=options.missing, has_short_names=has_short_names)
    if path.stat().st_size <= _CHECKED_AT_ONCE:
        table.check()
    return table


def _with_kinds(table: Table, options: TableOptions) -> tuple[Column, ...]:
    kinds: dict[Column, Kind] = dict.fromkeys(_named(table, options.nominal), "nominal")
    for column in _named(table, options.numeric):
        if kinds.setdefault(column, "numeric") != "numeric":
            raise SettingError(f"column {column.header} cannot be both nominal and numeric", Origin(table.source))
    return tuple(replace(column, declared_kind=kinds.get(column)) for column in table.columns)


def _named(table: Table, names: Sequence[str]) -> list[Column]:
    return list(dict.fromkeys(column for name in names if (column := table.column(name))))
