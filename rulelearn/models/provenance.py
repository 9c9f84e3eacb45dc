"""Whether some data is what a model was learned from. Rows are compared as the model reads them."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from rulelearn.errors import TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.models.fingerprint import Fingerprint, Hashes, Overlap, hashed_cases
from rulelearn.models.header import Header
from rulelearn.models.inputs import conform
from rulelearn.models.model import SavedModel
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.cells import Cells, NumberCells
from rulelearn.sources.table import Table
from rulelearn.values import Value


def fingerprint(knowledge: Knowledge, header: Header, table: Table | None) -> Fingerprint | None:
    """Of the cases that a model with this header learns from. `table` is the one whose rows it gives a value."""
    cases = _cases(knowledge, header, table or _baskets(knowledge.catalog, header))
    return None if cases is None else Fingerprint.of(cases)


def overlap(model: SavedModel, knowledge: Knowledge, training: Knowledge | None = None) -> Overlap | None:
    """None if it cannot be known. With the `training` data itself, rows are compared in every column that both have."""
    header = model.header
    if training is None:
        cases = _cases(knowledge, header, _table(model, knowledge)) if header.fingerprint else None
        return header.fingerprint.overlap(cases) if header.fingerprint and cases is not None else None
    table, other = _table(model, knowledge), _table(model, training)
    if table and other:
        names = [each.header for each in table.columns if other.column(each.header)]
        own, seen = (_rows(each, names, header) for each in (table, other))
    else:
        own, seen = (_examples(each, header.defines) for each in (knowledge, training))
    if own is None or seen is None:
        raise TaskError("the training data has no cases that can be compared with these")
    return Overlap(int(np.isin(own, seen).sum()), len(own))


def _table(model: SavedModel, knowledge: Knowledge) -> Table | None:
    catalog = conform(knowledge.catalog, model.header, model.statements)
    return catalog.focus or _baskets(catalog, model.header)


def _baskets(catalog: Catalog, header: Header) -> Table | None:
    is_one_table = len(catalog.tables) == len(header.other_tables) == 1
    return catalog.tables[0] if header.learner == "associations" and is_one_table else None


def _cases(knowledge: Knowledge, header: Header, table: Table | None) -> Hashes | None:
    """Rows go by the key and the columns that the model uses, since others may come and go."""
    if table is None:
        return None if header.learner == "associations" else _examples(knowledge, header.defines)
    record = header.other_tables[0] if header.learner == "associations" and header.other_tables else header.table
    return _rows(table, [name for name in (record.key, *dict(record.columns)) if name], header)


def _rows(table: Table, names: Sequence[str], header: Header) -> Hashes | None:
    """Those that have a value of the target: a number, if it is a quantity."""
    target = header.target
    found, label = [table.column(name) for name in names], table.column(target) if target else None
    if not found or None in found or (target and not label):
        return None
    known = table.cells(label).filled if label else np.ones(len(table), bool)
    if label and header.regresses:
        known = np.isfinite(table.cells(label).numbers)
    columns = sorted(set(filter(None, found)), key=lambda each: each.name)
    hashes = (_cell_hashes(table.cells(each))[known] for each in columns)
    return hashed_cases(hashes, int(known.sum())) if known.any() else None


def _examples(knowledge: Knowledge, target: Predicate) -> Hashes | None:
    """Those that are stated. Facts of the target serve where there are no positive examples."""
    positive, negative = (target._replace(label=label) for label in ("pos", "neg"))
    stated = (positive if knowledge.defines(positive) else target, negative)
    parts = [knowledge.relation(each).columns for each in stated if knowledge.defines(each)]
    if not any(each.size for each in parts):
        return None
    distinct = (np.unique(each, return_inverse=True) for each in np.concatenate(parts, axis=1))
    hashes = (_value_hashes(knowledge.dictionary.decode_all(codes))[places] for codes, places in distinct)
    return hashed_cases(hashes, sum(each.shape[1] for each in parts))


def _cell_hashes(cells: Cells) -> Hashes:
    """An empty cell has the hash 1, which is no ordinary number's."""
    if isinstance(cells, NumberCells):
        return np.where(cells.filled, (cells.numbers + 0.0).view(np.uint64), np.uint64(1))  # -0.0 becomes 0.0
    return np.append(_value_hashes(cells.values), np.uint64(1))[cells.codes]


def _value_hashes(values: Sequence[Value]) -> Hashes:
    """A number's is its bits, as in a column of numbers."""
    is_float = [not isinstance(each, str) and abs(each) < 2**1023 for each in values]
    numbers = np.array([each if fits else 0 for each, fits in zip(values, is_float, strict=True)], np.float64)
    texts = (b"" if fits else str(each).encode(errors="replace") for each, fits in zip(values, is_float, strict=True))
    return (numbers + 0.0).view(np.uint64) | np.fromiter(map(crc32, texts), np.uint64, len(values))
