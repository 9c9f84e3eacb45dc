"""The bindings of a path: up to each example's parent, and from there once for all the examples that share it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rulelearn.features.aggregates.feature import Chain
from rulelearn.features.aggregates.join import Join
from rulelearn.features.aggregates.spans import Times
from rulelearn.features.database.chains import limits_below
from rulelearn.features.database.schema import Path, Schema, Step
from rulelearn.tasks.attributes import RowNumbers

_BINDINGS_A_BATCH = 4_000_000


def pointed_at(schema: Schema, path: Path, examples: RowNumbers) -> RowNumbers:
    """For each example, the row that these steps up lead to, or -1 if there is none that it may read."""
    rows = examples
    for at, step in enumerate(path):
        rows = np.append(schema.parents(step.link), -1)[rows]
        if (clock := schema.clock(step.end)) and (limit := schema.limit(path, at)):
            rows = np.where(limit.admits(np.append(clock.numbers, np.nan)[rows], examples), rows, -1)
    return rows


def follow(schema: Schema, path: Path, chain: Chain, examples: RowNumbers, most: int | None = None) -> Join:
    """A step that would make over `most` bindings takes a sample of them."""
    parents, groups = _groups(schema, path[: chain.shared], examples)
    owners = np.unique(groups[groups >= 0])
    rows = [pointed_at(schema, path[: at + 1], examples[owners]) for at in range(chain.shared)]
    limits, here, days = limits_below(schema, path), parents[owners], None
    for at in range(chain.shared, len(path)):
        sources, here = _take(schema, path[at], here, most)
        own = clock.numbers[here] if at in limits and (clock := schema.clock(path[at].end)) else None
        if own is not None:
            known = ~np.isnan(own) if chain.shared else limits[at].admits(own, examples[owners[sources]])
            sources, here, own = sources[known], here[known], own[known]
        days = own if days is None else days[sources]
        if chain.shared and days is not None and own is not None:
            days = np.maximum(days, own)
        owners, rows = owners[sources], [*(each[sources] for each in rows), here]
    if days is None or schema.moment is None:
        return Join(chain, examples, groups, owners, rows)
    limit = limits[min(limits)]
    times = Times(days, schema.moment.numbers[examples], limit.numbers[examples], limit.operator)
    return Join(chain, examples, groups, owners, rows, times)


def batches(schema: Schema, path: Path, chain: Chain, examples: RowNumbers) -> Iterator[RowNumbers]:
    """The places of the examples, in parts whose bindings fit in memory. Those of one parent stay together."""
    ways: NDArray[np.number] = np.ones(len(path[-1].end))
    for step in reversed(path[chain.shared :]):
        parents = schema.parents(step.link)
        ways = np.bincount(parents + 1, ways, len(step.start) + 1)[1:] if step.is_down else np.append(ways, 0)[parents]
    parents, groups = _groups(schema, path[: chain.shared], examples)
    sizes = np.where(groups == np.arange(len(groups)), np.append(ways, 0)[parents], 0)
    numbers = (sizes.cumsum() // _BINDINGS_A_BATCH)[groups]
    return (np.flatnonzero(numbers == each) for each in np.unique(numbers))


def _groups(schema: Schema, steps_up: Path, examples: RowNumbers) -> tuple[RowNumbers, RowNumbers]:
    """For each example its parent, and the first example that has the same one. With no moment it has neither."""
    parents = pointed_at(schema, steps_up, examples)
    if schema.moment:
        parents = np.where(np.isnan(schema.moment.numbers[examples]), -1, parents)
    _, firsts, groups = np.unique(parents, return_index=True, return_inverse=True)
    return parents, np.where(parents >= 0, firsts[groups], -1)


def _take(schema: Schema, step: Step, rows: RowNumbers, most: int | None) -> tuple[RowNumbers, RowNumbers]:
    """For each way to take the step, which of the rows it leaves, and the row that it reaches."""
    parents = schema.parents(step.link)
    if not step.is_down:
        sources = np.flatnonzero(parents[rows] >= 0)
        return sources, parents[rows[sources]]
    is_left = np.zeros(len(step.start) + 1, bool)  # the last place stands for no parent
    is_left[rows] = True
    children = np.flatnonzero(is_left[parents])
    # Neither a sample nor the rounding of a sum should depend on the order of the file.
    children = children[np.argsort(parents[children] * len(parents) + schema.ranks(step.end)[children])]
    sizes = np.bincount(parents[children], minlength=len(step.start))
    counts = sizes[rows]
    ends, total = np.cumsum(counts), int(counts.sum())
    if most is None or total <= most:
        ways, sources = np.arange(total), np.repeat(np.arange(len(rows)), counts)
    else:
        ways = np.unique(np.random.default_rng(0).integers(total, size=most))
        sources = np.searchsorted(ends, ways, "right")
    return sources, children[ways + (np.cumsum(sizes)[rows] - ends)[sources]]
