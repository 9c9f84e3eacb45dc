"""Files as facts: bytes are split into text cells, columns are typed, and a catalog names the predicates."""

from rulelearn.sources.opening import (
    check_named_columns,
    is_database_folder,
    is_table,
    open_frames,
    open_tables,
    program_text,
    table_files,
)

__all__ = [
    "check_named_columns",
    "is_database_folder",
    "is_table",
    "open_frames",
    "open_tables",
    "program_text",
    "table_files",
]
