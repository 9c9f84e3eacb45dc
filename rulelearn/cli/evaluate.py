"""`rulelearn evaluate`"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulelearn.cli.formats import Format, Row, render
from rulelearn.cli.messages import working
from rulelearn.cli.options import (
    AsOf,
    BiasFile,
    Bounds,
    Engine,
    Ignore,
    Reading,
    Sources,
    Target,
    Use,
    key_and_value,
    open_sources,
    option,
)
from rulelearn.cli.output import ROW_ENDINGS, Output, Shape, check_output, chosen_format, write

if TYPE_CHECKING:
    from rulelearn.evaluation.basket_report import BasketEvaluation
    from rulelearn.evaluation.changes import RevisionEvaluation
    from rulelearn.evaluation.cluster_report import ClusterEvaluation, ClusterScore
    from rulelearn.evaluation.regression import RegressionEvaluation, RegressionScore
    from rulelearn.evaluation.report import Evaluation
    from rulelearn.evaluation.scores import Score

_FLAGS = {"learners": "learner", "settings": "set"}
_SUMMARY = ("learner", "error", "low", "high", "training_error", "rules", "conditions", "seconds")


def evaluate(
    sources: Sources,
    *,
    target: Target = None,
    learners: Annotated[
        list[str] | None, option("--learner", value="NAME,NAME", help="The learners to compare. The default is rules.")
    ] = None,
    model: Annotated[
        Path | None, option("--model", value="MODEL", help="Score this saved model instead.", readable=False)
    ] = None,
    against: Annotated[
        Path | None, option("--against", value="MODEL", help="Show what --model changes from this one.", readable=False)
    ] = None,
    folds: Annotated[int | None, option("--folds", value="K", help="Cross-validate. The default is 10.", min=2)] = None,
    holdout: Annotated[float | None, option("--holdout", value="F", help="Test on this share, such as 0.3.")] = None,
    test: Annotated[
        list[Path] | None, option("--test", value="SOURCE", help="Test on this. Repeatable.", readable=False)
    ] = None,
    group: Annotated[
        str | None, option("--group", value="COLUMN", help="Hold out together the rows that agree on this.")
    ] = None,
    curve: Annotated[
        str | None, option("--curve", value="KEY=V1,V2", help="Show training and test error for each value.")
    ] = None,
    pairs: Annotated[
        list[str] | None, option("--set", value="KEY=VALUE", help="A setting of each learner that has it. Repeatable.")
    ] = None,
    bias: BiasFile = None,
    use: Use = None,
    ignore: Ignore = None,
    as_of: AsOf = None,
    seed: Annotated[int, option("--seed", value="N", help="The same seed gives the same figures.", min=0)] = 0,
    timeout: Annotated[float | None, option("--timeout", value="SECONDS", help="For each search.", min=0)] = None,
    engine: Engine = None,
    shape: Shape = None,
    output: Output = None,
    reading: Reading,
    bounds: Bounds,
) -> None:
    """Measure how well learners or a model predict unseen cases.

    Each SOURCE is a program, a model or a table. The baselines majority and chance are always scored too.
    Clusters by kmeans are judged on their own, against any target, and by their help to any other learner named.
    """
    shape = chosen_format(shape, output)
    with working():
        from rulelearn.evaluation import dispatch
        from rulelearn.evaluation.request import Request
        from rulelearn.models.model import SavedModel

        request = Request(
            target=target,
            learners=[name for names in learners or () for name in _listed("--learner", names)],
            model=SavedModel.read(model) if model else None,
            against=SavedModel.read(against) if against else None,
            folds=folds,
            holdout=holdout,
            test=test or (),
            group=group,
            curve=None if curve is None else _curve(curve),
            settings=dict(key_and_value("--set", pair) for pair in pairs or ()),
            bias=bias,
            use=use or (),
            ignore=ignore or (),
            as_of=as_of,
            seed=seed,
            timeout=timeout,
        )
        if conflict := request.conflict():
            flags = " and ".join(f"--{_FLAGS.get(name, name)}" for name in conflict)
            raise typer.TyperException(f"{flags} cannot be given together")
        inputs = [*(test or ()), *filter(None, [model, against, bias])]
        if engine is None:
            knowledge = open_sources(sources, reading, bounds)
            check_output(output, [*knowledge.files, *inputs], ROW_ENDINGS)
            result = dispatch.evaluate(knowledge, request, reading.table_options())
        else:
            from rulelearn.cli.engines import connected

            with connected(engine, sources, reading, bounds) as remote:
                check_output(output, [*remote.files, *inputs], ROW_ENDINGS)
                result = remote.evaluate(request)
    write(_rendered(result, shape), output)


def _curve(text: str) -> tuple[str, list[str]]:
    key, values = key_and_value("--curve", text, "KEY=V1,V2,...")
    return key, _listed("--curve", values)


def _listed(flag: str, text: str) -> list[str]:
    items = [each.strip() for each in text.split(",")]
    if not all(items):
        raise typer.TyperException(f"{flag} has an empty item in {text!r}")
    return items


def _rendered(
    result: "Evaluation | RegressionEvaluation | ClusterEvaluation | BasketEvaluation | RevisionEvaluation",
    shape: Format,
) -> Iterator[str]:
    from rulelearn.evaluation.basket_report import AssociationScore, BasketEvaluation
    from rulelearn.evaluation.changes import Change, RevisionEvaluation
    from rulelearn.evaluation.cluster_report import ClusterEvaluation
    from rulelearn.evaluation.regression import RegressionEvaluation, RegressionScore

    if shape is Format.TABLE:
        yield f"{result}\n"
    elif isinstance(result, RevisionEvaluation) and shape is Format.JSON:
        yield json.dumps(_whole_of_revision(result), indent=2, ensure_ascii=False) + "\n"
    elif isinstance(result, RevisionEvaluation):
        yield from render(shape, Change._fields, (_cells(*each) for each in result.changes))
    elif isinstance(result, BasketEvaluation) and shape is Format.JSON:
        rules = [each._asdict() for each in result.rules]
        yield json.dumps({**vars(result), "rules": rules}, indent=2, ensure_ascii=False) + "\n"
    elif isinstance(result, BasketEvaluation):
        yield from render(shape, AssociationScore._fields, (_cells(*each) for each in result.rules))
    elif shape is Format.JSON:
        whole = _whole_of_clusters(result) if isinstance(result, ClusterEvaluation) else _whole(result)
        yield json.dumps(whole, indent=2, ensure_ascii=False) + "\n"
    elif isinstance(result, ClusterEvaluation):
        yield from _rendered(result.helped, shape) if result.helped else _cluster_rows(result, shape)
    elif result.curve:
        yield from render(shape, result.curve[0]._fields, (_cells(*each) for each in result.curve))
    elif isinstance(result, RegressionEvaluation):
        scores = (_cells(name, *each) for name, each in result.scores.items())
        yield from render(shape, ("learner", *RegressionScore._fields), scores)
    else:
        rows = (
            _cells(name, each.error, *each.interval, each.training_error, each.size, each.conditions, each.seconds)
            for name, each in result.scores.items()
        )
        yield from render(shape, _SUMMARY, rows)


def _whole(result: "Evaluation | RegressionEvaluation") -> dict[str, object]:
    return {
        "title": result.title,
        "scores": {name: _details(score) for name, score in result.scores.items()},
        "comparisons": [each._asdict() for each in result.comparisons],
        "curve": [each._asdict() for each in result.curve],
        "notes": result.notes,
    }


def _whole_of_revision(result: "RevisionEvaluation") -> dict[str, object]:
    return {
        "title": result.title,
        "figures": [each._asdict() for each in result.figures],
        "comparison": result.comparison._asdict(),
        "changes": [each._asdict() for each in result.changes],
        "notes": result.notes,
    }


def _whole_of_clusters(result: "ClusterEvaluation") -> dict[str, object]:
    return {
        "title": result.title,
        "scores": {name: {**score.figures, "by_cluster": _by_cluster(score)} for name, score in result.scores.items()},
        "helped": result.helped and _whole(result.helped),
        "notes": result.notes,
    }


def _by_cluster(score: "ClusterScore") -> list[dict[str, object]]:
    return [
        {"cluster": name, **each._asdict(), "classes": [{"class": a, "rows": b} for a, b in each.classes.items()]}
        for name, each in score.by_cluster.items()
    ]


def _cluster_rows(result: "ClusterEvaluation", shape: Format) -> Iterator[str]:
    header = ("clustering", *next(iter(result.scores.values())).figures)
    yield from render(shape, header, (_cells(name, *each.figures.values()) for name, each in result.scores.items()))


def _cells(*values: str | float | None) -> Row:
    return ["" if each is None else each for each in values]


def _details(score: "Score | RegressionScore") -> dict[str, object]:
    if isinstance(score, tuple):
        return score._asdict()
    places = {label: place for place, label in enumerate([*score.classes, None])}
    pairs = sorted(score.confusion, key=lambda pair: (places[pair[0]], places[pair[1]]))
    return {
        "error": score.error,
        "interval": score.interval,
        "training_error": score.training_error,
        "classes": [{"class": label, **each._asdict()} for label, each in score.classes.items()],
        "confusion": [{"true": a, "predicted": b, "cases": score.confusion[a, b]} for a, b in pairs],
        "rules": [each._asdict() for each in score.rules],
        "conditions": score.conditions,
        "seconds": score.seconds,
    }
