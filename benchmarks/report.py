"""Comparisons as a Markdown table."""

from collections.abc import Iterator, Sequence
from statistics import geometric_mean

from benchmarks.measuring import Failure, Measurement
from benchmarks.suite import PRODUCT, Comparison


def markdown(comparisons: Sequence[Comparison]) -> Iterator[str]:
    peers = list(dict.fromkeys(system for each in comparisons for system in each.outcomes if system != PRODUCT))
    header = ["Workload", "Size", PRODUCT, *(title for peer in peers for title in (peer, "Speed-up"))]
    yield _line(header)
    yield _line(["---"] + ["--:"] * (len(header) - 1))
    for comparison in comparisons:
        size = "" if comparison.size is None else f"{comparison.size:,}"
        cells = [comparison.workload, size, _cost(comparison.outcomes[PRODUCT])]
        for peer in peers:
            cells += [_cost(comparison.outcomes.get(peer)), _mean_speed_up([comparison], peer)]
        yield _line(cells)
    means = (cell for peer in peers for cell in ("", _mean_speed_up(comparisons, peer)))
    if peers:
        yield _line(["geometric mean", "", "", *means])


def growth(comparisons: Sequence[Comparison]) -> Iterator[str]:
    """A paragraph for each workload that is compared with itself at a tenth of the size."""
    for each in comparisons:
        ours = each.outcomes[PRODUCT]
        if isinstance(ours, Measurement) and isinstance(each.smaller, Measurement):
            yield f"\n{each.workload}: ten times the size takes {ours.seconds / each.smaller.seconds:.1f}x the time."


def _cost(outcome: Measurement | Failure | None) -> str:
    if isinstance(outcome, Measurement):
        return f"{outcome.seconds:.3f} s, {outcome.peak_bytes / 1e6:,.0f} MB"
    return outcome.reason if outcome else ""


def _mean_speed_up(comparisons: Sequence[Comparison], peer: str) -> str:
    """Over the comparisons in which both finished, with answers that agree."""
    pairs = ((each.outcomes[PRODUCT], each.outcomes.get(peer)) for each in comparisons if not each.disagreement)
    ratios = [
        theirs.seconds / ours.seconds
        for ours, theirs in pairs
        if isinstance(ours, Measurement) and isinstance(theirs, Measurement)
    ]
    return f"{geometric_mean(ratios):.2f}x" if ratios else ""


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
