"""Crossover against the same on plain text, and selection against its probabilities."""

from collections import Counter
from itertools import combinations_with_replacement
from random import Random

import pytest

from rulelearn.learners.genetic.crossover import one_point, two_point, uniform
from rulelearn.learners.genetic.selection import proportionate, tournament

WIDTH = 4


def text(string):
    return "".join(f"{rule:0{WIDTH}b}"[::-1] for rule in string)


def crossings(crossover):
    chance = Random(0)
    for _ in range(150):
        parents = [tuple(chance.getrandbits(WIDTH) for _ in range(chance.randint(1, 3))) for _ in range(2)]
        yield *map(text, parents), tuple(map(text, crossover(*parents, WIDTH, chance)))


def swaps(one, other, spans):
    """Every exchange of a span of each, whose ends lie alike within their rules."""
    return {
        (one[:a] + other[c:d] + one[b:], other[:c] + one[a:b] + other[d:])
        for a, b in spans(len(one))
        for c, d in spans(len(other))
        if (a - c) % WIDTH == (b - d) % WIDTH == 0
    }


def test_one_point_swaps_tails():
    for one, other, children in crossings(one_point):
        assert children in swaps(one, other, lambda size: [(start, size) for start in range(size)])


def test_two_point_swaps_spans_and_changes_lengths():
    lengths = set()
    for one, other, children in crossings(two_point):
        assert children in swaps(one, other, lambda size: combinations_with_replacement(range(size + 1), 2))
        lengths.update(len(child) // WIDTH for child in children)
    assert lengths == {1, 2, 3, 4, 5}


def test_two_point_can_take_the_middle_alone():
    chance = Random(0)
    assert {"0110", "0100", "0010"} <= {text(two_point((0,), (15,), WIDTH, chance)[0]) for _ in range(200)}


def test_uniform_deals_each_bit_to_either_child():
    for one, other, (first, second) in crossings(uniform):
        shared = min(len(one), len(other))
        assert all({one[at], other[at]} == {first[at], second[at]} for at in range(shared))
        assert (first[shared:], second[shared:]) == (one[shared:], other[shared:])
    chance = Random(0)
    assert len({uniform((0,), (15,), WIDTH, chance) for _ in range(200)}) == 16


@pytest.mark.parametrize(
    ("select", "fitness", "expected"),
    [
        (proportionate, [0.2, 0, 0.6], [0.25, 0, 0.75]),
        (proportionate, [0, 0], [0.5, 0.5]),
        (tournament, [0.5, 0.4, 0.6], [15 / 81, 1 / 81, 65 / 81]),
    ],
)
def test_members_are_drawn_as_often_as_they_should_be(select, fitness, expected):
    drawn = Counter(select(fitness, 10_000, Random(0)))
    assert [drawn[each] / 10_000 for each in range(len(fitness))] == pytest.approx(expected, abs=0.015)
