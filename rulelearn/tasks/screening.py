"""Warnings about columns from which a learner would learn nothing, or far too much."""

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import Origin, warn
from rulelearn.sources.cells import Cells
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Attribute, Nominal, Numeric

_FEWEST_ROWS = 10
"""Fewer rows are often distinct, or neatly divided, by chance."""
_ROWS_A_VALUE = 10
_FIRST_ROWS = 1000


def is_usable(table: Table, column: Column, attribute: Attribute, target: Column | None) -> bool:
    """Whether the column can be an attribute. Warns if it cannot, or if it probably should not."""
    cells, header, origin = table.cells(column), column.header, Origin(table.source)
    remedy = f"to leave it out, use --ignore {column.name}"
    if not cells.filled.any():
        warn(f"column {header} is empty, so it is not used", origin)
        return False
    if len(cells) < _FEWEST_ROWS:
        return True
    if isinstance(attribute, Nominal) and len(cells.values) == len(cells):
        hint = f"if it names the rows, use --key {column.name}"
        warn(f"column {header} is unique in every row, so it is not used", origin, hint)
        return False
    if cells.kind == "numeric" and _counts_the_rows(cells.numbers):
        warn(f"column {header} is unique in every row, and may only number them", origin, remedy)
    elif target and _leaks_target(cells, attribute, table.cells(target)):
        hint = f"if it is known only once {target.header} is, the model will be useless\n{remedy}"
        warn(f"column {header} gives {target.header} away: it alone decides every row", origin, hint)
    return True


def _counts_the_rows(numbers: NDArray[np.float64]) -> bool:
    return bool(numbers.max() == numbers.min() + (len(numbers) - 1) and (np.diff(np.sort(numbers)) == 1).all())


def _leaks_target(cells: Cells, attribute: Attribute, target: Cells) -> bool:
    """By its values, or merely by being filled, as a date of leaving is."""
    values = attribute.order if isinstance(attribute, Numeric) else cells.codes
    classes = target.codes[target.filled]
    if classes.min() == classes.max():
        return False
    for signs in (cells.filled[target.filled], values[target.filled]):
        if _deciding_values(signs[:_FIRST_ROWS], classes[:_FIRST_ROWS]):  # a few rows clear almost every column
            count = _deciding_values(signs, classes)
            if count and count * _ROWS_A_VALUE <= len(classes):
                return True
    return False


def _deciding_values(signs: NDArray[np.generic], classes: NDArray[np.int32]) -> int:
    """How many distinct signs there are if each goes with just one class, and otherwise 0."""
    _, firsts, groups = np.unique(signs, return_index=True, return_inverse=True)
    return len(firsts) if (classes[firsts][groups] == classes).all() else 0
