"""How rules combine: their weights add up, and are fitted so that a hidden answer stands first among the candidates.

The loss is that of a softmax over a question's candidates and "none of them", whose score is 0. Candidates are sampled
by their rank, and weighted up to make good for it. An L1 penalty takes the weight from rules that add nothing.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import inlined, kernel
from rulelearn.core.rows import mix
from rulelearn.learners.links.grounding import CANDIDATES, FIRED, WORK, Scratch, propose, scratch_for, weigh
from rulelearn.learners.links.paths import ROOM, Floats, mark_answers
from rulelearn.learners.links.shapes import Constant, Plan, Shape, plan_of
from rulelearn.tasks.graph import Edges, Graph, Numbers

_SURELY_SAMPLED = 10
_PASSES = 7
_RATE = 0.12
_RIDGE = 2.0
_FOR_CONSTANTS = 4.0
"""Their penalties are so much heavier, since they were picked from very many by the facts that now judge them."""
_LEAST_WEIGHT = 0.05
_MOST_STORED = 60_000_000
_SHARE_STORED = 0.25
"""Of the work."""


class Questions(NamedTuple):
    """The candidates of each question, and the rules of each candidate. Each `first` has one place more."""

    first_candidates: Numbers
    answers: Numbers
    """The number of the right candidate, or -1 if no rule proposes it."""
    offsets: Floats
    first_rules: Numbers
    rules: Numbers
    counts: Numbers
    """Of the questions and the candidates so far."""


def fitted_weights(
    graph: Graph, shapes: Sequence[Shape], confidences: Floats, facts: Numbers, work: float, penalty: float, seed: int
) -> tuple[Floats, Floats]:
    """With the number of right answers that each rule applies to.

    Each of the facts in turn is hidden and asked for in both directions, as far as the work allows.
    """
    room = int(min(_MOST_STORED, work * _SHARE_STORED)) + ROOM // 8
    first_candidates, answers = np.zeros(2 * len(facts) + 1, np.int32), np.empty(2 * len(facts), np.int32)
    questions = Questions(
        first_candidates,
        answers,
        np.empty(room // 2),
        np.zeros(room // 2 + 1, np.int32),
        np.empty(room, np.int32),
        np.zeros(2, np.int32),
    )
    is_known = np.zeros(len(graph.entities), np.bool_)
    for turn, hidden in enumerate((facts, graph.edges.reverses[facts])):
        plan = plan_of(shapes, 2 * len(graph.relations), bool(turn))
        scratch, limit = scratch_for(graph.edges, plan, ROOM), room * (turn + 1) // 2
        ask = _ask.sized(len(facts) * len(shapes) * 10)
        ask(graph.edges, plan, scratch, hidden, confidences, is_known, work / 2, limit, seed, questions)
    chance, weights = np.random.default_rng(seed), np.zeros(len(shapes))
    orders = np.array([chance.permutation(int(questions.counts[0])) for _ in range(_PASSES)], np.int32)
    has_constant = np.array([isinstance(each, Constant) for each in shapes])
    floors, strictness = np.where(has_constant, 0, -np.inf), np.where(has_constant, _FOR_CONSTANTS, 1.0)
    descend = _descend.sized(_PASSES * int(questions.first_rules[questions.counts[1]]))
    descend(questions, orders, floors, penalty * strictness, _RIDGE * strictness, weights)
    right = answers[: questions.counts[0]]
    spans = zip(questions.first_rules[right[right >= 0]], questions.first_rules[right[right >= 0] + 1], strict=True)
    applied = np.concatenate([questions.rules[:0], *(questions.rules[start:stop] for start, stop in spans)])
    rights = np.bincount(applied, minlength=len(shapes)).astype(np.float64)
    return np.where(abs(weights) < _LEAST_WEIGHT, 0, weights).round(2), rights


@inlined
def _store(scratch: Scratch, numbers: Numbers, ends: Numbers, questions: Questions, count: int, limit: int) -> bool:
    """The rules of the `count` candidates that have numbers. False if there is no room."""
    fired, first = min(scratch.counts[FIRED], len(scratch.fired)), questions.counts[1]
    for row in range(fired):
        if numbers[scratch.fired[row, 0]] >= 0:
            ends[numbers[scratch.fired[row, 0]]] += 1
    for number in range(count):
        start = questions.first_rules[first + number]
        questions.first_rules[first + number + 1], ends[number] = start + ends[number], start
    if questions.first_rules[first + count] > limit:
        return False
    for row in range(fired):
        number = numbers[scratch.fired[row, 0]]
        if number >= 0:
            questions.rules[ends[number]] = scratch.fired[row, 1]
            ends[number] += 1
    questions.counts[0], questions.counts[1] = questions.counts[0] + 1, first + count
    questions.first_candidates[questions.counts[0]] = first + count
    return True


@kernel
def _ask(
    edges: Edges,
    plan: Plan,
    scratch: Scratch,
    facts: Numbers,
    confidences: Floats,
    is_known: NDArray[np.bool_],
    work: float,
    limit: int,
    drawn: int,
    questions: Questions,
) -> None:
    for hidden in facts:
        entity, before = edges.sources[edges.bundles[hidden]], scratch.counts[WORK]
        propose(edges, plan, scratch, entity, hidden)
        size, fired = scratch.counts[CANDIDATES], min(scratch.counts[FIRED], len(scratch.fired))
        work -= scratch.counts[WORK] - before + 4 * fired + 30 * size + mark_answers(edges, hidden, is_known, True)
        if work < 0 or questions.counts[1] + size >= len(questions.offsets):
            mark_answers(edges, hidden, is_known, False)
            return
        scores, numbers = np.zeros(size), np.full(size, -1, np.int32)
        for row in range(fired):
            scores[scratch.fired[row, 0]] -= confidences[scratch.fired[row, 1]]
        count = rank = 0
        questions.answers[questions.counts[0]] = -1
        for place in np.argsort(scores, kind="mergesort"):
            is_answer = scratch.candidates[place] == edges.targets[hidden]
            if is_answer or not is_known[scratch.candidates[place]]:
                rank, drawn = rank + 1, mix(drawn, rank)
                chance = 1.0 if is_answer else min(1.0, _SURELY_SAMPLED / rank)
                if drawn < chance * 2.0**32:
                    numbers[place], questions.offsets[questions.counts[1] + count] = count, -math.log(chance)
                    weigh(edges, plan, scratch, entity, place, hidden)
                    if is_answer:
                        questions.answers[questions.counts[0]] = questions.counts[1] + count
                    count += 1
        mark_answers(edges, hidden, is_known, False)
        if not _store(scratch, numbers, np.zeros(count, np.int32), questions, count, limit):
            return


@inlined
def _chances(questions: Questions, question: int, weights: Floats, scores: Floats) -> None:
    first, last = questions.first_candidates[question], questions.first_candidates[question + 1]
    best = 0.0
    for candidate in range(first, last):
        score = questions.offsets[candidate]
        for place in range(questions.first_rules[candidate], questions.first_rules[candidate + 1]):
            score += weights[questions.rules[place]]
        scores[candidate - first], best = score, max(best, score)
    total = math.exp(-best)
    for place in range(last - first):
        scores[place] = math.exp(scores[place] - best)
        total += scores[place]
    for place in range(last - first):
        scores[place] /= total


@kernel
def _descend(
    questions: Questions, orders: Numbers, floors: Floats, lasso: Floats, ridge: Floats, weights: Floats
) -> None:
    """AdaGrad with a proximal step. A rule pays its penalty in parts, at the questions where it fires."""
    size = len(weights)
    gradient, squares, uses = np.zeros(size), np.full(size, 0.1), np.zeros(size)
    stamps, touched, chances = np.full(size, -1, np.int64), np.empty(size, np.int32), np.empty(4096)
    for turn in range(-1, len(orders)):  # the first only counts the uses
        for question in orders[max(turn, 0)]:
            first, count = questions.first_candidates[question], 0
            _chances(questions, question, weights, chances)
            for candidate in range(first, questions.first_candidates[question + 1]):
                error = chances[candidate - first] - (candidate == questions.answers[question])
                for place in range(questions.first_rules[candidate], questions.first_rules[candidate + 1]):
                    rule = questions.rules[place]
                    if stamps[rule] < 0:
                        stamps[rule], touched[count], gradient[rule] = 0, rule, 0.0
                        count += 1
                    gradient[rule] += error
            for rule in touched[:count]:
                stamps[rule] = -1
                if turn < 0:
                    uses[rule] += 1
                    continue
                squares[rule] += gradient[rule] ** 2
                step = _RATE / math.sqrt(squares[rule])
                moved = weights[rule] - step * gradient[rule]
                shrunk = max(abs(moved) - step * lasso[rule] / uses[rule], 0.0) / (1 + step * ridge[rule] / uses[rule])
                weights[rule] = max(math.copysign(shrunk, moved), floors[rule])
