"""`rulelearn evaluate`"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulelearn.cli.formats import Format, render
from rulelearn.cli.messages import working
from rulelearn.cli.options import (
    AsOf,
    BiasFile,
    Bounds,
    Engine,
    Ignore,
    Outcome,
    Reading,
    Sources,
    Target,
    Use,
    key_and_value,
    open_sources,
    option,
    source,
)
from rulelearn.cli.output import ROW_ENDINGS, Output, Shape, check_output, chosen_format, write

if TYPE_CHECKING:
    from rulelearn.evaluation.result import Evaluation

_FLAGS = {"learners": "learner", "settings": "set"}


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
    folds: Annotated[
        int | None, option("--folds", value="K", help="Cross-validate. The default is 10, or 5 by time.", min=2)
    ] = None,
    holdout: Annotated[float | None, option("--holdout", value="F", help="Test on this share, such as 0.3.")] = None,
    test: Annotated[
        list[Any] | None, option("--test", value="SOURCE", help="Test on this. Repeatable.", parser=source)
    ] = None,
    group: Annotated[
        str | None, option("--group", value="COLUMN", help="Hold out together the rows that agree on this.")
    ] = None,
    split: Annotated[
        str | None,
        option("--split", value="HOW", help="time or random. The default is time if the rows have a moment."),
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
    outcome: Outcome = None,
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
            outcome=outcome or (),
            split=split,
            seed=seed,
            timeout=timeout,
        )
        if conflict := request.conflict():
            flags = " and ".join(f"--{_FLAGS.get(name, name)}" for name in conflict)
            raise typer.TyperException(f"{flags} cannot be given together")
        inputs = [*(test or ()), *filter(None, [model, against, bias])]
        if engine is None:
            knowledge = open_sources(sources, reading, bounds, "links" if request.involves("links") else "")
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


def _rendered(result: "Evaluation", shape: Format) -> Iterator[str]:
    if shape is Format.TABLE:
        yield f"{result}\n"
    elif shape is Format.JSON:
        yield json.dumps(result.as_json(), indent=2, ensure_ascii=False) + "\n"
    else:
        columns, rows = result.records
        yield from render(shape, columns, (["" if cell is None else cell for cell in row] for row in rows))
