"""From what a user names as a source to tables, with the table options applied."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from rulelearn.errors import Origin, SettingError, SourceError, did_you_mean, warn
from rulelearn.files import decode_text, read_bytes, unreadable
from rulelearn.language.names import FreshNames
from rulelearn.language.words import snake_case
from rulelearn.sources.address import Address
from rulelearn.sources.content import Content, format_of, is_in_parts, parts_of, table_name
from rulelearn.sources.corrections import with_compound_key
from rulelearn.sources.delimited import EmptyFileError, open_csv, open_facts
from rulelearn.sources.folders import is_incidental, warn_of_unread
from rulelearn.sources.frames import is_frame, open_frame
from rulelearn.sources.notation import Kind
from rulelearn.sources.options import TableOptions
from rulelearn.sources.table import Column, Table
from rulelearn.sources.triples import PARTS, read_triples


def _open_delimited(file: Content, options: TableOptions) -> list[Table]:
    table = open_csv(file, options)
    may_be_graph = len(table.columns) == len(PARTS) and options.triples != "false"
    return [replace(table, as_triples=partial(read_triples, file, options)) if may_be_graph else table]


# The rarer readers are imported on use, as every command pays for what this module imports.
def _open_arff(file: Content, options: TableOptions) -> list[Table]:
    from rulelearn.sources.arff import open_arff

    return [open_arff(file, options)]


def _open_parquet(file: Content, _: TableOptions) -> list[Table]:
    from rulelearn.sources.parquet import open_parquet

    return [open_parquet(file.name, file.source, [file.data])]


def _open_workbook(file: Content, options: TableOptions) -> list[Table]:
    from rulelearn.sources.workbook import open_workbook

    return open_workbook(file, options)


def _open_sqlite(file: Content, _: TableOptions) -> list[Table]:
    from rulelearn.sources.sqlite import open_sqlite

    return open_sqlite(file)


def _open_zip(file: Content, options: TableOptions) -> list[Table]:
    from rulelearn.sources.archive import unzipped

    members = unzipped(file, lambda ending: ending in _READERS and ending != ".zip")
    return [
        replace(table, title=table.title or title)
        for title, member in members.items()
        for table in _READERS[member.format](member, options)
    ]


_SQLITE = (".sqlite", ".sqlite3", ".db")
_READERS: dict[str, Callable[[Content, TableOptions], list[Table]]] = {
    ".csv": _open_delimited,
    ".tsv": _open_delimited,
    ".facts": lambda file, options: [open_facts(file, options)],
    ".arff": _open_arff,
    ".parquet": _open_parquet,
    ".xlsx": _open_workbook,
    **dict.fromkeys(_SQLITE, _open_sqlite),
    ".zip": _open_zip,
}
_UNSUPPORTED = {
    **dict.fromkeys((".xls", ".xlsb", ".xlsm", ".ods", ".numbers"), "save it as .xlsx or .csv"),
    ".duckdb": "name it as the engine too, with --engine duckdb:PATH, or export its tables to a folder",
    **dict.fromkeys((".json", ".jsonl", ".ndjson", ".xml", ".feather", ".pkl"), "convert it to .csv or .parquet"),
    **dict.fromkeys((".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"), "unpack it first; only .gz and .zip are read"),
}
_CHECKED_AT_ONCE = 16 << 20
"""Up to this many bytes, a fault in the rows is reported by the load rather than by the first use."""


def is_table(source: object) -> bool:
    """Whether a source is a table or a folder of them, rather than program text."""
    if isinstance(source, Content):
        return source.format in _READERS
    if not isinstance(source, str | os.PathLike):
        return isinstance(source, Address)
    return format_of(Path(source)) in _READERS or os.path.isdir(source)  # noqa: PTH112 - this one never raises


def open_tables(source: str | os.PathLike[str] | Content | Address, options: TableOptions) -> list[Table]:
    """A file's tables, or a folder's. An option may name a column of another source: see `check_named_columns`."""
    if isinstance(source, Address):
        from rulelearn.sources.postgres import open_postgres

        return [with_options(table, options, has_short_names=False) for table in open_postgres(source)]
    if isinstance(source, Content):
        return _open_content(source, options, has_short_names=True)
    if is_database_folder(Path(source)):
        return open_folder(Path(source), lambda path: _open_path(path, options, has_short_names=False))
    return _open_path(Path(source), options, has_short_names=True)


def is_database_folder(path: Path) -> bool:
    return os.path.isdir(path) and not is_in_parts(path)  # noqa: PTH112 - this one never raises


def table_files(path: Path) -> list[Path]:
    """The files that `open_tables` reads."""
    try:
        return list(filter(_is_table_of_folder, _entries(path))) if is_database_folder(path) else [path]
    except OSError as error:
        raise unreadable(path, error) from None


def _entries(folder: Path) -> list[Path]:
    return [each for each in sorted(folder.iterdir()) if not is_incidental(each.name)]


def _is_table_of_folder(path: Path) -> bool:
    """`flights.csv.zip` is one, unless it has been unpacked beside itself. `backup.zip` is like a subfolder."""
    if path.suffix.lower() in (".gz", ".zip"):
        unpacked = path.with_suffix("")
        ending = format_of(path) if path.suffix.lower() == ".gz" else unpacked.suffix.lower()
        return ending in _READERS and path.is_file() and not unpacked.is_file()
    return format_of(path) in _READERS and (path.is_file() or is_in_parts(path))


def open_frames(source: object, options: TableOptions, others: Sequence[Table]) -> list[Table]:
    """A data frame's table, named apart from the `others`, or the tables of a dict of frames."""
    if is_frame(source):
        name = FreshNames(table.name for table in others).fresh("frame")
        tables = [with_options(open_frame(source, name), options, has_short_names=True)]
    elif isinstance(source, Mapping):
        tables = [with_options(each, options, has_short_names=False) for each in _named_frames(source)]
    else:
        hint = "a source is a path, a DataFrame of pandas or polars, a dict of DataFrames, or a networkx graph"
        raise SourceError(f"cannot load a {type(source).__name__}", hint=hint)
    for table in tables:
        table.check()
    return tables


def program_text(file: Content) -> str:
    """Whatever is not a table is a program, unless it plainly is neither."""
    origin = Origin(file.source)
    if file.format in _UNSUPPORTED:
        raise SourceError(f"cannot read {file.format} files", origin, _UNSUPPORTED[file.format])
    if b"\0" in file.data[:4096]:
        hint = f"a program is UTF-8 text, and the name of a table ends in one of {', '.join(_READERS)}"
        raise SourceError("this file is not UTF-8 text, nor named as a table", origin, hint)
    return decode_text(file.data, file.source)


def check_named_columns(tables: Sequence[Table], options: TableOptions) -> None:
    """Each column that an option names must be in one of the tables that were loaded with it."""
    for option in ("key", "nominal", "numeric", "new_values"):
        for name in getattr(options, option):
            if not any(table.column(name) for table in tables):
                headers = (column.header for table in tables if table.has_header for column in table.columns)
                message = f"the option {option} names {name}, but no table has such a column"
                raise SettingError(message, hint=did_you_mean(name, headers))
    for name in options.key:
        having = {table: column for table in tables if (column := table.column(name))}
        if not any(each == table.declared_key or each.position in table.compound_key for table, each in having.items()):
            for table, column in having.items():
                replace(table, declared_key=column).check()  # which says where it repeats


def _named_frames(frames: Mapping[object, object]) -> Iterator[Table]:
    if not frames:
        raise SourceError("this dict has no tables")
    labels: dict[str, object] = {}
    for label, frame in frames.items():
        if not is_frame(frame):
            raise SourceError(f"a dict of tables holds DataFrames, but {label!r} is a {type(frame).__name__}")
        name = snake_case(str(label)) or "table"
        if labels.setdefault(name, label) != label:
            raise SourceError(f"the tables {labels[name]!r} and {label!r} have the same name, {name}")
        yield replace(open_frame(frame, name), title=str(label))


def open_folder(folder: Path, open_file: Callable[[Path], list[Table]]) -> list[Table]:
    tables, files = [], table_files(folder)
    for path in files:
        try:
            tables += open_file(path)
        except EmptyFileError as error:
            warn(f"{error.message}, so it defines nothing", error.origin)
    if not tables:
        endings = ", ".join(each for each in _READERS if each != ".zip")
        hint = f"a folder is read for its {endings} files; name programs and archives one by one"
        hint += "\na Popper task has both bk.pl and exs.pl" if any(folder.glob("*.pl")) else ""
        raise SourceError("this folder has no tables", Origin(str(folder)), hint)
    unread = (each for each in _entries(folder) if each not in files and format_of(each) != ".dl")
    warn_of_unread([f"{each.name}/" if each.is_dir() else each.name for each in unread], str(folder))
    return tables


def _open_path(path: Path, options: TableOptions, has_short_names: bool) -> list[Table]:
    if not is_in_parts(path):
        return _open_content(Content.of_file(path), options, has_short_names)
    from rulelearn.sources.parquet import open_parquet

    table = open_parquet(table_name(path), str(path), map(read_bytes, parts_of(path)))
    return [with_options(table, options, has_short_names)]


def _open_content(file: Content, options: TableOptions, has_short_names: bool) -> list[Table]:
    read = _READERS[file.format](file, options)
    is_alone = has_short_names and len(read) == 1 and file.format not in _SQLITE
    tables = [with_options(table, options, is_alone) for table in read]
    if len(file.data) <= _CHECKED_AT_ONCE:
        for table in tables:
            table.check()
    return tables


def with_options(table: Table, options: TableOptions, has_short_names: bool) -> Table:
    columns = _with_kinds(table, options)
    key = table.declared_key and columns[table.declared_key.position]
    table = replace(table, columns=columns, declared_key=key, has_short_names=has_short_names)
    table = replace(table, missing=options.missing, decimal=options.decimal, date_format=options.date_format)
    return _with_key(table, options.key)


def _with_key(table: Table, names: Sequence[str]) -> Table:
    """In a database a bare name is the key of the tables in which it can be: the others point at those."""
    bare = [] if table.has_short_names else [each for each in names if not _is_qualified(table, each)]
    keys = sorted(_named(table, [each for each in names if each not in bare]), key=lambda each: each.position)
    if len(keys) > 1 and table.has_short_names:
        headers = " and ".join(each.header for each in keys)
        raise SettingError(f"a table has one key, not {headers}", Origin(table.source), "name each as table.column")
    if len(keys) > 1:
        return with_compound_key(table, keys)
    if not keys:
        possible = (each for each in _named(table, bare) if replace(table, declared_key=None).keyed_by(each).key)
        keys = sorted(possible, key=lambda each: each.position)
    return replace(table, declared_key=keys[0]) if keys else table


def _is_qualified(table: Table, name: str) -> bool:
    prefix, dot, rest = name.partition(".")
    return bool(dot and snake_case(prefix) == table.name and table.column(rest))


def _with_kinds(table: Table, options: TableOptions) -> tuple[Column, ...]:
    kinds: dict[Column, Kind] = dict.fromkeys(_named(table, options.nominal), "nominal")
    for column in _named(table, options.numeric):
        if kinds.setdefault(column, "numeric") != "numeric":
            raise SettingError(f"column {column.header} cannot be both nominal and numeric", Origin(table.source))
    renewed = _named(table, options.new_values)
    return tuple(
        replace(each, declared_kind=kinds.get(each), takes_new_values=each in renewed) for each in table.columns
    )


def _named(table: Table, names: Sequence[str]) -> list[Column]:
    return list(dict.fromkeys(column for name in names if (column := table.column(name))))
