"""Where results go: standard output, or a file that is replaced whole."""

import re
import sys
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated

from rulelearn import progress
from rulelearn.cli.formats import Format
from rulelearn.cli.messages import visible, working
from rulelearn.cli.options import option
from rulelearn.errors import SourceError
from rulelearn.files import PROGRAM_ENDINGS, check_not_named_as_data, replacing

ROW_ENDINGS = (".csv", ".json", ".parquet")

_OTHER_NAME = "give -o another name, or delete the file"
_ANSWERS = re.compile(r"[A-Z_]\w*(,[A-Z_]\w*)*(,probability)?|probability|true|false|[0-9]+|\[]?")
"""The first line of what `query` writes."""

Output = Annotated[
    Path | None,
    option("-o", "--output", value="FILE", help="Write here, whole or not at all.", readable=False),
]
Shape = Annotated[
    Format | None,
    option("--format", value="table|csv|json", help="The default is table, or the suffix of the -o file."),
]


def chosen_format(shape: Format | None, output: Path | None) -> Format:
    if is_parquet(shape, output):
        hint = "query and predict write it with --engine, such as --engine duckdb::memory:"
        raise SourceError(f"cannot write {output}: only an engine's answers are written as Parquet", hint=hint)
    by_suffix = {".csv": Format.CSV, ".json": Format.JSON}
    return shape or by_suffix.get(output.suffix.lower() if output else "", Format.TABLE)


def is_parquet(shape: Format | None, output: Path | None) -> bool:
    return shape is None and output is not None and output.suffix.lower() == ".parquet"


def check_output(output: Path | None, inputs: Iterable[object], endings: Collection[str] = ()) -> None:
    """Refuse, before the work is done, a file that cannot or must not be written.

    Of the endings that data and programs have, the command's own results may have only these `endings`.
    """
    if output is None:
        return
    from rulelearn.sources.content import is_in_parts

    try:
        if output.is_dir():
            raise SourceError(f"cannot write {output}: it is a folder")
        if not output.parent.is_dir():
            raise SourceError(f"cannot write {output}: there is no folder {output.parent}")
        holders = [output, output.parent] if is_in_parts(output.parent) else [output]
        files = (each for each in inputs if isinstance(each, Path) and each.exists())
        if output.is_file() and any(any(map(each.samefile, holders)) for each in files):
            raise SourceError(f"will not overwrite {output}, which is an input", hint="give -o another name")
        if output.suffix.lower() not in endings:
            check_not_named_as_data(output)
            if output.suffix.lower() in PROGRAM_ENDINGS and output.is_file():
                raise SourceError(f"will not overwrite {output}, which is a program", hint=_OTHER_NAME)
    except OSError as error:
        raise _unwritable(output, error) from None


def check_model_output(output: Path | None, inputs: Iterable[Path]) -> None:
    from rulelearn.api import check_free_for_model

    check_output(output, inputs, PROGRAM_ENDINGS)
    if output is not None:
        check_free_for_model(output)


def write(pieces: Iterable[str], output: Path | None = None) -> None:
    if output is not None:
        with working(), replacing(output) as file:
            progress.status.info("writing %s", output)
            rest = iter(pieces)
            first = next(rest, "")
            if output.suffix.lower() == ".csv" and output.is_file():
                _check_holds_results(output, first.partition("\n")[0])
            file.write(first)
            file.writelines(rest)
        return
    try:
        sys.stdout.writelines(map(visible, pieces) if sys.stdout.isatty() else pieces)
        sys.stdout.flush()
    except OSError as error:
        raise _unwritable("the results", error) from None


def _check_holds_results(output: Path, header: str) -> None:
    """A command may be run again over its earlier results, but not over the user's data, whose key they may share."""
    with output.open(encoding="utf-8-sig", errors="replace") as file:
        old = file.readline().strip()
    are_answers = _ANSWERS.fullmatch(old) and _ANSWERS.fullmatch(header)
    is_alike = old == header or old.split(",")[:2] == header.split(",")[:2]
    if output.stat().st_size and not (are_answers or is_alike):
        raise SourceError(f"will not overwrite {output}, which is a table with other columns", hint=_OTHER_NAME)


def _unwritable(what: Path | str, error: OSError) -> SourceError:
    return SourceError(f"cannot write {what}: {(error.strerror or str(error)).lower()}")
