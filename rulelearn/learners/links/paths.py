"""Paths worth a rule: sampled between the two ends of some facts, and then tried on other facts."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import inlined, kernel
from rulelearn.core.rows import mix
from rulelearn.learners.links.grounding import FIRED, LONGEST_PATH, WORK, Scratch, propose, scratch_for
from rulelearn.learners.links.shapes import Path, Plan, plan_of
from rulelearn.tasks.graph import Edges, Graph, Numbers

Floats: TypeAlias = NDArray[np.float64]
Wide: TypeAlias = NDArray[np.int64]

ROOM = 1 << 21
"""For the proposals of one question."""
_WALKS = 200
"""Of each length from each end of a fact."""
_MEETINGS = 400
_FAN_OUT = 5000
"""Paths are as long as it takes to reach so many entities, in a graph of this mean degree."""
_MOST_TRIED = 1200
_MOST_KEPT = 400


class _Walks(NamedTuple):
    """By length, then by number: where each ends, the edge that it came by, its labels as digits, and its chances."""

    ends: Numbers
    edges: Numbers
    digits: Wide
    chances: Floats
    """That a random walk along these labels takes it, forward and backward."""
    counts: Numbers


class Trial(NamedTuple):
    """How the rules did on some questions, each with one of its answers hidden."""

    right: Floats
    wrong: Floats
    """A question's wrong answers count once, however many answers it has."""
    reciprocal_rank: Floats
    work: Floats


def longest_path(graph: Graph) -> int:
    degree = max(len(graph.edges.targets) / max(len(graph.entities), 1), 2)
    fits = int(62 / math.log2(2 * len(graph.relations) + 1))
    return min(max(int(math.log(_FAN_OUT, degree)), 3), LONGEST_PATH, fits)


def sampled_paths(graph: Graph, facts: Numbers, longest: int, seed: int) -> list[Path]:
    """Those that join the ends of several of these edges. A path counts as much as a walk along it would arrive."""
    base, depths = 2 * len(graph.relations) + 1, ((longest + 1) // 2, longest // 2)
    ahead, behind = (_walks(each) for each in depths)
    digits, chances = np.empty((len(facts), _MEETINGS), np.int64), np.zeros((len(facts), _MEETINGS))
    lists = np.full(len(graph.entities), -1, np.int32), np.empty(_WALKS, np.int32)
    _meet.sized(len(facts) * _WALKS * longest)(graph.edges, facts, ahead, behind, *lists, base, seed, digits, chances)
    rows, columns = chances.nonzero()
    found, kinds = np.unique(digits[rows, columns], return_inverse=True)
    pairs, places = np.unique(kinds * len(facts) + rows, return_inverse=True)
    kinds = pairs // max(len(facts), 1)
    merit = np.bincount(kinds, np.bincount(places, chances[rows, columns]).clip(max=1), len(found))
    merit[np.bincount(kinds, minlength=len(found)) < 2] = 0
    best = np.argsort(-merit.astype(np.float32), kind="stable")[: min(_MOST_TRIED, np.count_nonzero(merit))]
    return [_path(each, base) for each in found[best].tolist()]


def tried(graph: Graph, paths: Sequence[Path], facts: Numbers, work: float) -> Trial:
    """In both directions, on as many of the facts as the work allows. The figures are for one question."""
    totals = np.zeros((4, len(paths)))
    for is_mirrored in (False, True):
        plan = plan_of(paths, 2 * len(graph.relations), is_mirrored)
        scratch, sums = scratch_for(graph.edges, plan, ROOM), np.zeros((4, len(paths)))
        hidden = graph.edges.reverses[facts] if is_mirrored else facts
        is_known = np.zeros(len(graph.entities), np.bool_)
        count = _try.sized(len(facts) * len(paths) * 10)(graph.edges, plan, scratch, hidden, is_known, work / 2, sums)
        sums[3] += _shares_of_work(plan, scratch.work, len(paths))
        totals += sums / max(count, 1) / 2
    return Trial(*totals)


def useful(paths: Sequence[Path], trial: Trial, work: float) -> list[int]:
    """The places of those that do most for their work, while a question takes no more than this.

    A single step is kept even if it is never right, since that is evidence too.
    """
    merit = np.where([len(each.labels) == 1 for each in paths], np.inf, trial.reciprocal_rank)
    order = np.argsort(-(merit / (1 + trial.work * _MOST_KEPT / work)).astype(np.float32), kind="stable")
    kept, left = list[int](), work
    for place in order[merit[order] > 0].tolist():
        if trial.work[place] <= left and len(kept) < _MOST_KEPT and trial.right[place] + trial.wrong[place] > 0:
            kept.append(place)
            left -= trial.work[place]
    return kept


def _shares_of_work(plan: Plan, work: Wide, count: int) -> Floats:
    """Each node's work is shared among the rules below it."""
    shares = np.zeros(count)
    for node, end in enumerate(plan.skips.tolist()):
        below = plan.rules[node:end][plan.rules[node:end] >= 0]
        shares[below] += work[node] / len(below)
    return shares


def _walks(depth: int) -> _Walks:
    shape = depth + 1, _WALKS
    ends, edges, counts = np.empty(shape, np.int32), np.empty(shape, np.int32), np.zeros(depth + 1, np.int32)
    return _Walks(ends, edges, np.empty(shape, np.int64), np.empty((*shape, 2)), counts)


def _path(digits: int, base: int) -> Path:
    labels = []
    while digits:
        digits, digit = divmod(digits, base)
        labels.append(digit - 1)
    return Path(tuple(reversed(labels)))


@inlined
def _fan(edges: Edges, edge: int) -> int:
    return int(edges.first_edges[edges.bundles[edge] + 1] - edges.first_edges[edges.bundles[edge]])


@inlined
def _walk(edges: Edges, walks: _Walks, start: int, goal: int, hidden: int, base: int, is_back: bool, drawn: int) -> int:
    """Every walk while they are few, and then a sample. None turns straight back, or passes either end of the fact."""
    walks.ends[0, 0], walks.edges[0, 0], walks.digits[0, 0], walks.counts[0] = start, hidden, 0, 1
    walks.chances[0, 0, 0] = walks.chances[0, 0, 1] = 1.0
    for depth in range(1, len(walks.counts)):
        count = 0
        for place in range(walks.counts[depth - 1]):
            entity, came_by = walks.ends[depth - 1, place], walks.edges[depth - 1, place]
            first = int(edges.first_edges[edges.first_bundles[entity]])
            degree = int(edges.first_edges[edges.first_bundles[entity + 1]]) - first
            taken = (
                min(degree, (_WALKS - count) // (walks.counts[depth - 1] - place))
                if entity != goal or depth == 1
                else 0
            )
            drawn = mix(drawn, place)
            for turn in range(taken):
                edge = first + (turn * degree + drawn % degree) // taken
                if (
                    edge != hidden
                    and edges.reverses[edge] != came_by
                    and edges.reverses[edge] != hidden
                    and edges.targets[edge] != start
                ):
                    label, digits = int(edges.labels[edges.bundles[edge]]), walks.digits[depth - 1, place]
                    walks.ends[depth, count], walks.edges[depth, count] = edges.targets[edge], edge
                    digits = digits + ((label ^ 1) + 1) * base ** (depth - 1) if is_back else digits * base + label + 1
                    walks.digits[depth, count] = digits
                    walks.chances[depth, count, 0] = walks.chances[depth - 1, place, 0] / _fan(edges, edge)
                    walks.chances[depth, count, 1] = walks.chances[depth - 1, place, 1] / _fan(
                        edges, edges.reverses[edge]
                    )
                    count += 1
        walks.counts[depth] = count
    return drawn


@kernel
def _meet(
    edges: Edges,
    facts: Numbers,
    ahead: _Walks,
    behind: _Walks,
    heads: Numbers,
    nexts: Numbers,
    base: int,
    drawn: int,
    digits: Wide,
    chances: Floats,
) -> None:
    """For each fact, the paths of the walks from its two ends that meet, shortest first."""
    for row in range(len(facts)):
        fact, count = facts[row], 0
        start, goal = edges.sources[edges.bundles[fact]], edges.targets[fact]
        drawn = _walk(edges, ahead, start, goal, fact, base, False, drawn)
        drawn = _walk(edges, behind, goal, start, fact, base, True, drawn)
        for length in range(1, len(ahead.counts) + len(behind.counts) - 1):
            near, far = (length + 1) // 2, length // 2
            for back in range(behind.counts[far]):
                nexts[back], heads[behind.ends[far, back]] = heads[behind.ends[far, back]], back
            for out in range(ahead.counts[near]):
                back = heads[ahead.ends[near, out]]
                while back >= 0 and count < _MEETINGS:
                    digits[row, count] = ahead.digits[near, out] * base**far + behind.digits[far, back]
                    forward = ahead.chances[near, out, 0] * behind.chances[far, back, 1]
                    chances[row, count] = (forward + ahead.chances[near, out, 1] * behind.chances[far, back, 0]) / 2
                    back, count = nexts[back], count + 1
            for back in range(behind.counts[far]):
                heads[behind.ends[far, back]] = -1


@inlined
def mark_answers(edges: Edges, hidden: int, is_known: NDArray[np.bool_], mark: bool) -> int:
    """Those of the hidden edge's question, itself among them. Returns how many they are."""
    bundle = edges.bundles[hidden]
    for edge in range(edges.first_edges[bundle], edges.first_edges[bundle + 1]):
        is_known[edges.targets[edge]] = mark
    return _fan(edges, hidden)


@kernel
def _try(
    edges: Edges, plan: Plan, scratch: Scratch, facts: Numbers, is_known: NDArray[np.bool_], work: float, sums: Floats
) -> int:
    for count in range(len(facts)):
        if work < 0:
            return count
        hidden, entity, before = facts[count], edges.sources[edges.bundles[facts[count]]], scratch.counts[WORK]
        propose(edges, plan, scratch, entity, hidden)
        answers, fired = mark_answers(edges, hidden, is_known, True), min(scratch.counts[FIRED], len(scratch.fired))
        right = wrong = 0
        for row in range(fired):  # a rule's proposals stand together
            candidate, rule = scratch.candidates[scratch.fired[row, 0]], scratch.fired[row, 1]
            right += candidate == edges.targets[hidden]
            wrong += not is_known[candidate] and candidate != entity
            if row + 1 == fired or scratch.fired[row + 1, 1] != rule:
                sums[0, rule] += right
                sums[1, rule] += wrong / answers
                sums[2, rule] += right / (1 + wrong)
                sums[3, rule] += 2 * (right + wrong)
                right = wrong = 0
        mark_answers(edges, hidden, is_known, False)
        work -= scratch.counts[WORK] - before + 2 * fired + answers
    return len(facts)
