"""The row of totals with which a spreadsheet often ends."""

import math
import re
from collections.abc import Iterable, Sequence

from rulelearn.values import Number

_LABEL = re.compile(
    r"(?:grand |overall )?(?:total[set]?|totaal|sum|summ?[ae]|gesamt\w*|insgesamt|razem|итого|合計|合计)"
    r"(?: .{0,30})?:?",
    re.IGNORECASE,
)
FEWEST_ROWS = 3
"""With the total. One row alone is its own sum."""


def is_labelled_total(texts: Iterable[str]) -> bool:
    """
    >>> is_labelled_total(["", "Grand Total:", "50"]), is_labelled_total(["Totally", "50"])
    (True, False)
    """
    return any(_LABEL.fullmatch(each) for each in texts)


def are_totals(pairs: Sequence[tuple[Number, float]], rows: int) -> bool:
    """Whether the last row's numbers, each paired with the sum above it, are totals. Means may stand beside them.

    >>> are_totals([(50, 50.0), (16.7, 50.0)], 3), are_totals([(49, 50.0)], 3), are_totals([(0, 0.0)], 3)
    (True, False, False)
    """
    sums = [stated for stated, above in pairs if _agree(stated, above, rows)]
    return any(sums) and 2 * len(sums) >= len(pairs)


def _agree(stated: Number, above: float, rows: int) -> bool:
    """Fractions are shown rounded, and the errors of many rows partly cancel."""
    is_whole = float(stated).is_integer() and above.is_integer()
    return math.isclose(
        stated, above, rel_tol=1e-12, abs_tol=0 if is_whole else min(0.05 * rows**0.5, abs(above) / 100)
    )
