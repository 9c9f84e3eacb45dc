"""Data frames of pandas and polars as tables. Neither library is imported: whoever has a frame has done that."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rulelearn.sources.arrays import Array, Labels, UnsupportedTypeError, from_numpy, spelling
from rulelearn.sources.table import Table
from rulelearn.sources.text import Positions
from rulelearn.sources.typed import typed_table


def is_frame(source: object) -> bool:
    return _is_frame_of("pandas", source) or _is_frame_of("polars", source)


def open_frame(frame: Any, name: str) -> Table:
    """A copy of the frame as it is now."""
    source = f"<{name}>"
    if _is_frame_of("polars", frame):
        return typed_table(name, source, [(each.name, partial(_from_polars, each)) for each in frame.get_columns()])
    levels = list(_index_columns(frame))
    columns = [*levels, *((_header(label), series) for label, series in frame.items())]
    table = typed_table(name, source, [(header, partial(_from_pandas, series)) for header, series in columns])
    index = frame.index
    is_key = index.nlevels == 1 and (levels or index.name is not None) and index.is_unique and not index.hasnans
    return (
        replace(table, declared_key=table.column(levels[0][0] if levels else _header(index.name))) if is_key else table
    )


def _is_frame_of(library: str, source: object) -> bool:
    return isinstance(source, getattr(sys.modules.get(library), "DataFrame", ()))


def _index_columns(frame: Any) -> Iterator[tuple[str, Any]]:
    """The levels of the index that say something. Unnamed integers are only the places that rows once had."""
    for place, label in enumerate(frame.index.names):
        level = frame.index.get_level_values(place).to_series()
        if label is None and level.dtype.kind not in "iu" and len(level):
            yield "index" if frame.index.nlevels == 1 else f"level_{place}", level
        elif label is not None and not (label in frame.columns and frame[label].array.equals(level.array)):
            yield _header(label), level


def _header(label: object) -> str:
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def _from_pandas(series: Any) -> Array:
    dtype, filled = series.dtype, series.notna().to_numpy()
    if dtype.name in ("category", "str", "string") or dtype.name.startswith(("period", "interval")):
        return _from_pandas_labels(series)
    if dtype.name.startswith(("date32", "date64")):
        return from_numpy(series.to_numpy(object), filled)
    if dtype.kind == "M" and series.dt.tz:
        return from_numpy(series.dt.tz_convert(None).to_numpy(), filled)
    if dtype.kind in "iufb" and not isinstance(dtype, np.dtype):  # left to itself, it would round integers to floats
        plain = np.dtype(getattr(dtype, "numpy_dtype", None) or dtype.subtype)
        return from_numpy(series.to_numpy(plain, na_value=plain.type(0)), filled)
    return from_numpy(series.to_numpy(), filled)


def _from_pandas_labels(series: Any) -> Labels:
    choices, distinct = series.factorize()
    labels = distinct.tolist()
    if series.dtype.name.startswith(("period", "interval")) or (labels and hasattr(labels[0], "closed")):
        labels = list(map(str, labels))  # such as the bins of `pandas.cut`
    return _chosen(choices, labels)


def _from_polars(series: Any) -> Array:
    dtype, filled = series.dtype, series.is_not_null().to_numpy()
    if dtype.is_nested():
        raise UnsupportedTypeError(str(dtype))
    if str(dtype.base_type()) in ("String", "Categorical", "Enum"):
        texts = series.cast(str)
        choices = texts.rank("dense").fill_null(0).to_numpy().astype(np.int32) - 1
        return _chosen(choices, texts.drop_nulls().unique().sort().to_list())
    if dtype.is_decimal() or str(dtype).endswith("Int128"):
        return from_numpy(np.array(series.to_list(), object), filled)
    if dtype.is_integer() or str(dtype) == "Boolean":  # with nulls, these would become floats and objects
        series = series.fill_null(strategy="zero")
    return from_numpy(series.to_numpy(), filled)


def _chosen(choices: Positions, labels: list[object]) -> Labels:
    """Row i holds `labels[choices[i]]`, and -1 stands for an empty cell."""
    return Labels.of(map(spelling, [*labels, ""]), "text")[choices]
