"""From frequent itemsets to rules with one consequent. Every threshold is compared in whole numbers."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from rulelearn.learners.associations.itemsets import Itemset


class Association(NamedTuple):
    body: Itemset
    head: int
    with_both: int
    with_body: int
    with_head: int
    baskets: int

    @property
    def support(self) -> float:
        return self.with_both / self.baskets

    @property
    def confidence(self) -> float:
        return self.with_both / self.with_body

    @property
    def lift(self) -> float:
        return self.with_both * self.baskets / (self.with_body * self.with_head)


def as_written(threshold: float) -> Fraction:
    """One tenth for 0.1, which as a float is a little more."""
    return Fraction(repr(threshold))


def associations(
    counts: Mapping[Itemset, int], baskets: int, min_confidence: float, min_lift: float
) -> Iterator[Association]:
    hits, tries = as_written(min_confidence).as_integer_ratio()
    seen, expected = as_written(min_lift).as_integer_ratio()
    for itemset, with_both in counts.items():
        if len(itemset) == 1:
            continue
        for place, head in enumerate(itemset):
            body = itemset[:place] + itemset[place + 1 :]
            with_body = counts[body]
            if with_both * tries >= with_body * hits:
                with_head = counts[head,]
                if with_both * baskets * expected >= with_body * with_head * seen:
                    yield Association(body, head, with_both, with_body, with_head, baskets)
