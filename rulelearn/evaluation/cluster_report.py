"""The figures of a clustering, and the tables that show them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rulelearn.evaluation.result import Evaluation, Records
from rulelearn.language.printer import show
from rulelearn.layout import aligned
from rulelearn.values import Value

_MOST_CLASSES = 3
_HEADINGS = ("inertia", "silhouette", "purity", "adjusted Rand", "mutual information")


class OneCluster(NamedTuple):
    rows: int
    inertia: float
    silhouette: float | None
    classes: Mapping[Value, int]


class ClusterScore(NamedTuple):
    """A lone cluster has no silhouette, and the last three figures need a target."""

    by_cluster: Mapping[Value, OneCluster]
    inertia: float
    silhouette: float | None
    purity: float | None = None
    adjusted_rand: float | None = None
    mutual_information: float | None = None

    @property
    def figures(self) -> dict[str, float | None]:
        return {"k": len(self.by_cluster), **dict(zip(self._fields[1:], self[1:], strict=True))}


def cluster_evaluation(
    title: str, scores: Mapping[str, ClusterScore], helped: Evaluation | None, notes: Sequence[str]
) -> Evaluation:
    text = [aligned(rows, left=(0, len(rows[0]) - 1)) for rows in _tables(scores)]
    columns = ("clustering", *next(iter(scores.values())).figures)
    records = Records(columns, [(name, *each.figures.values()) for name, each in scores.items()])
    by_name = {name: {**score.figures, "by_cluster": _by_cluster(score)} for name, score in scores.items()}
    details = {"scores": by_name, "helped": helped and helped.as_json()}
    return Evaluation(title, notes, text, helped.records if helped else records, details, scores, helped=helped)


def _by_cluster(score: ClusterScore) -> list[dict[str, object]]:
    return [
        {"cluster": name, **each._asdict(), "classes": [{"class": a, "rows": b} for a, b in each.classes.items()]}
        for name, each in score.by_cluster.items()
    ]


def _indexes(score: ClusterScore) -> list[str]:
    return [_index(each) for each in (score.silhouette, score.purity, score.adjusted_rand, score.mutual_information)]


def _tables(scores: Mapping[str, ClusterScore]) -> Iterator[list[list[str]]]:
    """The clusterings side by side and, if there is only one, its clusters. The last column is text."""
    has_target = any(each.purity is not None for each in scores.values())
    width = len(_HEADINGS) if has_target else 2
    rows = [
        [name, str(len(each.by_cluster)), f"{each.inertia:.6g}", *_indexes(each)[: width - 1], ""]
        for name, each in scores.items()
    ]
    yield [["", "k", *_HEADINGS[:width], ""], *rows]
    if len(scores) == 1:
        (score,) = scores.values()
        rows = [
            [show(name), str(each.rows), f"{each.inertia:.6g}", _index(each.silhouette), _commonest(each.classes)]
            for name, each in score.by_cluster.items()
        ]
        yield [["cluster", "rows", *_HEADINGS[:2], "classes" if has_target else ""], *rows]


def _commonest(classes: Mapping[Value, int]) -> str:
    shown = [f"{show(value)} ({count})" for value, count in Counter(classes).most_common(_MOST_CLASSES)]
    return ", ".join([*shown, f"{len(classes) - len(shown)} more"] if len(classes) > len(shown) else shown)


def _index(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:.3f}"
