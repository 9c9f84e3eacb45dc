"""Every rule of one length that could be part of a better program."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rulelearn.language.syntax import Literal, Rule
from rulelearn.learners.optimal.selection import Candidate, Selection
from rulelearn.learners.optimal.skeletons import Filter, Mask, Skeleton, SkeletonMaker, bits_of
from rulelearn.search.budget import Budget
from rulelearn.tasks.examples import Examples


def candidate(rule: Rule, covered: Mask, positives: int) -> Candidate:
    return Candidate(rule, 1 + len(rule.body), bits_of(covered[:positives]), bits_of(covered[positives:]))


class Tally:
    """Counts the examples among sets of a skeleton's bindings."""

    def __init__(self, skeleton: Skeleton, positives: int) -> None:
        self.skeleton = skeleton
        self.everything = (1 << len(skeleton)) - 1
        self.step = 1 + len(skeleton) / 2500
        self._inner = self.everything ^ skeleton.ends
        self._positive = (1 << int(np.searchsorted(skeleton.example, positives))) - 1

    def count(self, passes: int) -> tuple[int, int]:
        """Adding ones to all but the last bit of an example carries into that bit if any of the others is set."""
        found = (((passes & self._inner) + self._inner) | passes) & self.skeleton.ends
        right = (found & self._positive).bit_count()
        return right, found.bit_count() - right

    def covered(self, passes: int, examples: int) -> Mask:
        packed = np.frombuffer(passes.to_bytes(len(self.skeleton) // 8 + 1, "little"), np.uint8)
        covered = np.zeros(examples, bool)
        covered[self.skeleton.example[np.unpackbits(packed, bitorder="little").nonzero()]] = True
        return covered


@dataclass(frozen=True)
class Enumeration:
    """Shorter rules must have been enumerated before: one that a shorter rule matches or beats is left out."""

    examples: Examples
    maker: SkeletonMaker
    selection: Selection
    budget: Budget
    length: int
    """Of the body."""

    def rules(self) -> Iterator[Candidate]:
        seen: set[object] = set()
        for root in self.maker.roots():
            yield from self._on_skeleton(root, seen)

    def _on_skeleton(self, skeleton: Skeleton, seen: set[object]) -> Iterator[Candidate]:
        tally = Tally(skeleton, self.examples.positives)
        right, wrong = tally.count(tally.everything)
        if not self.selection.could_use(self.length + 1, right):
            return
        if len(skeleton.joins) == self.length:
            if not skeleton.unbound and self.selection.could_use(self.length + 1, right, wrong):
                yield self._candidate(tally, skeleton.joins, tally.everything)
        elif (wrong or skeleton.unbound) and (shape := skeleton.shape(self.budget)) not in seen:
            seen.add(shape)
            filters = self.maker.filters(skeleton)
            yield from self._with_filters(tally, skeleton.joins, tally.everything, skeleton.unbound, filters)
            for child in self.maker.children(skeleton):
                yield from self._on_skeleton(child, seen)

    def _with_filters(
        self, tally: Tally, body: tuple[Literal, ...], passes: int, unbound: int, filters: list[Filter]
    ) -> Iterator[Candidate]:
        """Each subset of the filters that completes the body, once. A filter of no use here is of none deeper down."""
        self.budget.spend(2 + len(filters) * tally.step)
        size, useful = self.length + 1, []
        for each in filters:
            narrowed = passes & each.passes
            if narrowed == passes and not each.binds & unbound:
                continue
            right, wrong = tally.count(narrowed)
            is_safe = not unbound & ~each.binds
            if len(body) + 1 == self.length:
                if is_safe and self.selection.could_use(size, right, wrong):
                    yield self._candidate(tally, (*body, each.literal), narrowed)
            elif (wrong or not is_safe) and self.selection.could_use(size, right):
                useful.append(each)
        for at, each in enumerate(useful, 1):
            longer = (*body, each.literal)
            yield from self._with_filters(tally, longer, passes & each.passes, unbound & ~each.binds, useful[at:])

    def _candidate(self, tally: Tally, body: tuple[Literal, ...], passes: int) -> Candidate:
        self.budget.spend(20 + (len(tally.skeleton) + len(self.examples)) / 200)
        covered = tally.covered(passes, len(self.examples))
        return candidate(Rule(tally.skeleton.head, body), covered, self.examples.positives)
