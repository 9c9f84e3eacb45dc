"""A column's distinct texts with their counts, in bounded memory: all of them if few, and else witnesses."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from rulelearn.backends.table_scans import Scan
from rulelearn.sql.operands import Sql, constant

MOST_TEXTS = 5000
"""More than the typer takes for categories, so that witnesses never pass for them."""
_SHAPE = "TRANSLATE(x, '012345678', '999999999') || CASE WHEN x LIKE '%0' THEN '0' ELSE '9' END"
_NINES = str.maketrans("012345678", "999999999")


def _shape(text: str) -> str:
    """Texts of one shape differ only in their digits. A last zero counts: 2.50 is not written plainly."""
    return text.translate(_NINES) + ("0" if text.endswith("0") else "9")


@dataclass(frozen=True)
class ColumnProfile:
    scan: Scan
    text: Sql

    @property
    def is_complete(self) -> bool:
        return len(self._sample) <= MOST_TEXTS

    @cached_property
    def counts(self) -> dict[str, int]:
        """Witnesses are a sample, and the first and last text of each shape. They share the rows of their shape."""
        if self.is_complete:
            return dict(sorted(self._sample))
        rows = {_shape(text): n for text, n in self._sample} | {_shape(first): n for first, _, n in self._shapes}
        texts = sorted({*(text for text, _ in self._sample), *(text for *ends, _ in self._shapes for text in ends)})
        witnesses = Counter(map(_shape, texts))
        return {text: max(int(rows[_shape(text)]) // witnesses[_shape(text)], 1) for text in texts}

    @property
    def filled(self) -> int | None:
        """The cells that hold a text, unless there are too many shapes to tell."""
        return sum(int(count) for *_, count in self._shapes) if len(self._shapes) < MOST_TEXTS else None

    def shaped_like(self, texts: Collection[str]) -> dict[str, int] | None:
        """Every text that has the shape of one of these. None if there are too many."""
        is_wanted = exp.paren(_SHAPE).isin(*(constant(each).sql for each in sorted(set(map(_shape, texts)))))
        found = self.scan.ask(exp.select("x", "n").from_(self._texts).where(is_wanted).limit(MOST_TEXTS + 1))
        return dict(sorted(found)) if len(found) <= MOST_TEXTS else None

    @cached_property
    def _sample(self) -> list[tuple[str, int]]:
        return self.scan.ask(exp.select("x", "n").from_(self._texts).order_by("HASH(x)").limit(MOST_TEXTS + 1))

    @cached_property
    def _shapes(self) -> list[tuple[str, str, int]]:
        """The first and last text of each of the commonest, and its rows."""
        shapes = exp.select("MIN(x)", "MAX(x)", "SUM(n)").from_(self._texts).group_by(_SHAPE)
        return self.scan.ask(shapes.order_by("3 DESC", "1").limit(MOST_TEXTS))

    @property
    def _texts(self) -> exp.Subquery:
        cells = self.scan.select(self.text.as_("x")).subquery("cells")
        return exp.select("x", "COUNT(*) AS n").from_(cells).where("x IS NOT NULL").group_by("x").subquery("texts")
