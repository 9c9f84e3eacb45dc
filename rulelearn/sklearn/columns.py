"""What scikit-learn calls X and y, as the columns of a table."""

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_array

from rulelearn.errors import Origin
from rulelearn.language.names import FreshNames
from rulelearn.language.words import snake_case
from rulelearn.sources.arrays import Array, Labels, Quantities, UnsupportedTypeError, from_numpy, spelling
from rulelearn.sources.frames import is_frame, open_frame
from rulelearn.sources.spelling import plain_number
from rulelearn.sources.table import Table
from rulelearn.sources.typed import TypedTable
from rulelearn.values import Value

Columns: TypeAlias = dict[str, Array]

_TABLE = "data"


def as_matrix(given: Any, estimator: object, fewest_rows: int) -> Any:
    """A data frame, or else an array of two dimensions."""
    if is_frame(given) and given.shape[0] >= fewest_rows and given.shape[1]:
        return given
    if isinstance(given, list | tuple):
        given = np.array(given, object)  # left to itself, NumPy would turn the numbers beside a text into texts
    return check_array(
        given, dtype=None, ensure_all_finite=False, ensure_min_samples=fewest_rows, estimator=estimator, input_name="X"
    )


def columns_of(matrix: Any, names: Iterable[str]) -> Columns:
    columns: Columns = {}
    headers = FreshNames(key=snake_case)
    for name, array in zip(names, _arrays(matrix), strict=True):
        if isinstance(array, Labels) and array.form == "numeral" and {"inf", "-inf"} & set(array.spellings):
            raise ValueError(f"column {name} of X contains infinity: replace it with a number, or NaN if it is unknown")
        columns[headers.fresh(_stem(name, columns))] = array
    return columns


def free_header(wanted: str, columns: Columns) -> str:
    """The header, lengthened if another column's would give the same predicate."""
    return FreshNames(columns, key=snake_case).fresh(_stem(wanted, columns))


def _stem(wanted: str, columns: Columns) -> str:
    return wanted.strip() if snake_case(wanted) else f"x{len(columns)}"


def table_of(columns: Columns) -> Table:
    arrays = list(columns.values())
    lines = np.arange(1, len(arrays[0].filled) + 1)
    return TypedTable.of(_TABLE, Origin("<X>"), list(columns), lines, arrays.__getitem__)


def numbered_table_of(columns: Columns) -> Table:
    """Keyed by position from 0, so that no row is lost for being empty or for sharing an `id`."""
    count = len(next(iter(columns.values())).filled)
    positions = Quantities(np.arange(count), np.ones(count, bool))
    table = table_of({**columns, free_header("position", columns): positions})
    return replace(table, declared_key=table.columns[-1])


def class_spellings(classes: NDArray[Any]) -> Sequence[str]:
    """How the model writes each label: as it is, unless a table would take two for the same or one for no value."""
    texts = [spelling(each) if isinstance(each, bool | np.bool_ | float) else str(each) for each in classes]
    if all(text and text == text.strip() for text in texts) and len(set(map(class_value, texts))) == len(texts):
        return texts
    return [json.dumps(text, ensure_ascii=False) for text in texts]


def class_value(text: str) -> Value:
    number = plain_number(text)
    return text if number is None else number


def is_missing(values: NDArray[Any]) -> NDArray[np.bool_]:
    if pandas := sys.modules.get("pandas"):  # only then can there be its own marks
        return np.asarray(pandas.isna(values))
    return np.array([each is None or each != each for each in values.tolist()], bool)


def _arrays(matrix: Any) -> list[Array]:
    if is_frame(matrix):
        return _frame_arrays(matrix)
    try:
        return [from_numpy(column, ~is_missing(column)) for column in matrix.T]
    except UnsupportedTypeError as error:
        raise TypeError(f"each cell of the X argument must be a string, a date or a number, not {error}") from None


def _frame_arrays(frame: Any) -> list[Array]:
    """The index is no column, and the headers may be such that a table would refuse them."""
    frame = frame.reset_index(drop=True) if hasattr(frame, "reset_index") else frame.clone()
    frame.columns = [f"{place} ({header})" for place, header in enumerate(frame.columns)]
    table = open_frame(frame, "X")
    assert isinstance(table, TypedTable)
    return [table.read_array(column.position) for column in table.columns]
