"""Every rule of one length that could be part of a better program."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakSet

import numpy as np

from rulelearn.core.bitset import Bitset, pack, unpack
from rulelearn.language.syntax import Rule
from rulelearn.learners.optimal.selection import STEP, Candidate, Selection
from rulelearn.search.bindings import Mask
from rulelearn.search.budget import Budget
from rulelearn.search.rewriting import is_safe, is_within
from rulelearn.search.skeletons import Skeleton, Skeletons

_BETWEEN_TRIMS = 64


def _as_int(bits: Bitset) -> int:
    return int.from_bytes(bits.tobytes(), "little")


def candidate(rule: Rule, covered: Mask, positives: int) -> Candidate:
    return Candidate(rule, 1 + len(rule.body), _as_int(pack(covered[:positives])), _as_int(pack(covered[positives:])))


class _Body(NamedTuple):
    """Some filters of a skeleton, or one."""

    filters: tuple[int, ...]
    passes: int
    length: int
    binds: int


class _Tally:
    """Counts the examples among sets of a skeleton's bindings, as `weigh_examples` does a word at a time."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton, bindings = skeleton, skeleton.bindings
        self.everything = (1 << len(bindings)) - 1
        self.step = STEP * (1 + len(bindings) / 2500)
        self._ends, self._positive = _as_int(bindings.ends), _as_int(pack(bindings.of_positives))
        self._inner = self.everything ^ self._ends

    def count(self, passes: int) -> tuple[int, int]:
        found = (((passes & self._inner) + self._inner) | passes) & self._ends
        right = (found & self._positive).bit_count()
        return right, found.bit_count() - right

    def covered(self, passes: int) -> Mask:
        bindings = self.skeleton.bindings
        bits = np.frombuffer(passes.to_bytes(8 * len(bindings.ends), "little"), np.uint64)
        return np.bincount(bindings.example[unpack(bits, len(bindings))], minlength=len(bindings.is_positive)) > 0


@dataclass(frozen=True)
class Enumeration:
    """Shorter rules must have been enumerated before: one that a shorter rule matches or beats is left out."""

    skeletons: Skeletons
    selection: Selection
    budget: Budget
    length: int
    """Of the body."""

    def rules(self) -> Iterator[Candidate]:
        return self._on_skeleton(self.skeletons.root, WeakSet())

    def _on_skeleton(self, skeleton: Skeleton, seen: WeakSet[Skeleton]) -> Iterator[Candidate]:
        tally, joins = _Tally(skeleton), len(skeleton.joins)
        self.budget.spend(20 * tally.step)
        if skeleton in seen or not self.selection.could_use(self.length + 1, tally.count(tally.everything)[0]):
            return
        seen.add(skeleton)
        if len(seen) % _BETWEEN_TRIMS == 0:
            self.skeletons.trim()
        made = skeleton.filters
        rows = enumerate(zip(made.passes, made.lengths.tolist(), made.binds.tolist(), strict=True))
        options = [_Body((row,), _as_int(passes), length, binds) for row, (passes, length, binds) in rows if row]
        options.sort(key=lambda each: each.length)
        yield from self._with_filters(tally, _Body((), tally.everything, joins, skeleton.binds), options)
        for child in self.skeletons.children(skeleton) if joins < self.length else ():
            yield from self._on_skeleton(child, seen)

    def _with_filters(self, tally: _Tally, body: _Body, options: list[_Body]) -> Iterator[Candidate]:
        """Each subset of the options that completes the body, once. One of no use here is of none deeper down.

        Equalities come first. They take no literal, and may make a variable safe or take it away.
        """
        size, useful = self.length + 1, []
        right, wrong = tally.count(body.passes)
        if body.length == self.length and self.selection.could_use(size, right, wrong):
            yield from self._candidate(tally, body)
        options = [each for each in options if body.length + each.length <= self.length]
        self.budget.spend((2 + len(options)) * tally.step)
        for each in options:
            narrowed = body.passes & each.passes
            if each.length and not each.binds & ~body.binds and (narrowed == body.passes or not wrong):
                continue
            right, still_wrong = tally.count(narrowed)
            is_last = options[0].length and body.length + 1 == self.length
            if self.selection.could_use(size, right, still_wrong if is_last else 0):
                useful.append(each)
        for at, each in enumerate(useful, 1):
            merged = (body.passes & each.passes, body.length + each.length, body.binds | each.binds)
            rest = useful[at:] if merged[1] < self.length or not each.length else []
            yield from self._with_filters(tally, _Body(body.filters + each.filters, *merged), rest)

    def _candidate(self, tally: _Tally, body: _Body) -> Iterator[Candidate]:
        self.budget.spend(40 * tally.step)
        task, rule = tally.skeleton.maker.task, self.skeletons.rule(tally.skeleton, body.filters, is_guarded=False)
        if is_safe(rule) and is_within(rule, task.bias, counts_blanks=True):
            yield candidate(rule, tally.covered(body.passes), task.examples.positives)
