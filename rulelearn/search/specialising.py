"""One step of the beam search, compiled: add every filter to every body, and shortlist the results."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset
from rulelearn.core.kernel import inlined, kernel
from rulelearn.search.bindings import Mask, occupied_words, weigh_examples
from rulelearn.search.mdl import Floats, Labels, error_bits
from rulelearn.search.objective import foil_gain

Integers = NDArray[np.int64]

_CANDIDATE_WORK = 8
_SCORING_WORK = 50


class Bodies(NamedTuple):
    """Bodies or single filters, a row for each."""

    passes: Bitset
    bits: Floats
    binds: Integers
    lengths: Integers


class Scoring(NamedTuple):
    """A goal and a tally, as plain numbers and arrays."""

    ends: Bitset
    positive: Bitset
    weights: Floats
    right_scale: float
    wrong_scale: float
    labels: Labels
    tolerance: float
    most_bits: float
    most_literals: float
    guard_bits: Floats
    bounds: Floats
    """By the weight of positives, what a rule saves if it covers those and no negative."""


class Shortlist(NamedTuple):
    """The best candidates in order, no two with one coverage: a row by gain, and a row by purity."""

    scores: Floats
    candidates: Integers
    prints: Bitset


@kernel
def specialise(
    beam: Bodies,
    options: Bodies,
    is_open: Mask,
    goal: Scoring,
    seen: Bitset,
    shortlist: Shortlist,
    to_beat: float,
    promise: float,
) -> tuple[int, float, float, int]:
    """The best candidate or -1, the new `to_beat` and `promise`, and the work done.

    An option that is no use to a body is closed, for it is no use to that body's specialisations either.
    """
    best, work, size = -1, 0, len(goal.ends)
    unexplained = error_bits(goal.labels, 0.0, 0.0)
    rarity = math.log2((goal.labels.positives + goal.labels.negatives + 1) / (goal.labels.positives + 0.5))
    words, parts = np.empty((2, size), np.uint32), np.empty((2, size), np.uint64)
    for body in range(len(beam.bits)):
        for word in range(size):
            parts[0, word] = beam.passes[body, word] & goal.positive[word]
            parts[1, word] = beam.passes[body, word] & ~goal.positive[word]
        ayes, noes = occupied_words(parts, 0, goal.ends, words), occupied_words(parts, 1, goal.ends, words)
        for option in range(len(options.bits)):
            if not is_open[body, option] or beam.lengths[body] + options.lengths[option] > goal.most_literals:
                continue
            work += ayes + _CANDIDATE_WORK
            count = weigh_examples(parts, words, 0, ayes, options.passes, option, goal.ends, goal.weights)
            right, bits = count * goal.right_scale, beam.bits[body] + options.bits[option]
            bound = goal.bounds[math.ceil(count)] - bits if bits < goal.most_bits else -math.inf
            if bound <= to_beat and right * rarity - bits <= promise:
                is_open[body, option] = False
                continue
            work += noes + _SCORING_WORK
            wrong = weigh_examples(parts, words, 1, noes, options.passes, option, goal.ends, goal.weights)
            wrong *= goal.wrong_scale
            gain = foil_gain(right, wrong, goal.labels.positives, goal.labels.negatives)
            promise = max(promise, gain - bits)
            binds, candidate = beam.binds[body] | options.binds[option], body * len(options.bits) + option
            unsafety = _unsafety(goal, binds)
            if bound - unsafety > to_beat and bits + unsafety < goal.most_bits and wrong / right <= goal.tolerance:
                saving = unexplained - error_bits(goal.labels, right, wrong) - bits - unsafety
                if saving > to_beat + 1e-6:
                    best, to_beat = candidate, saving
            if count and (wrong or unsafety) and bound - 1 > to_beat:
                for row in range(len(shortlist.scores)):
                    score = gain / math.sqrt(right) - bits / 16 if row else gain - bits
                    if score > shortlist.scores[row, -1]:
                        work += 2 * size + len(seen)
                        fingerprint = _fingerprint(beam.passes, body, options.passes, option, binds)
                        _offer(shortlist, row, score, candidate, fingerprint, seen)
    return best, to_beat, promise, work


@inlined
def _offer(shortlist: Shortlist, row: int, score: float, candidate: int, fingerprint: np.uint64, seen: Bitset) -> None:
    for each in range(len(seen)):
        if seen[each] == fingerprint:
            return
    scores, candidates, prints = shortlist
    place = 0
    while place < scores.shape[1] - 1 and prints[row, place] != fingerprint:
        place += 1
    if scores[row, place] >= score:
        return
    while place and scores[row, place - 1] < score:
        scores[row, place], candidates[row, place] = scores[row, place - 1], candidates[row, place - 1]
        prints[row, place] = prints[row, place - 1]
        place -= 1
    scores[row, place], candidates[row, place], prints[row, place] = score, candidate, fingerprint


@inlined
def _fingerprint(bodies: Bitset, body: int, options: Bitset, option: int, binds: int) -> np.uint64:
    mixed = np.uint64(binds + 1)
    for word in range(bodies.shape[1]):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= (mixed >> np.uint64(29)) ^ (bodies[body, word] & options[option, word])
    return mixed


@inlined
def _unsafety(goal: Scoring, binds: int) -> float:
    """The bits that it will take to bind the head variables that are still unbound."""
    bits = 0.0
    for number in range(len(goal.guard_bits)):
        if not binds >> number & 1:
            bits += goal.guard_bits[number]
    return bits
