"""`rulelearn predict`"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from rulelearn.cli.formats import render
from rulelearn.cli.messages import working
from rulelearn.cli.options import Bounds, Engine, ModelFile, Reading, Sources, open_sources, option
from rulelearn.cli.output import ROW_ENDINGS, Output, Shape, check_output, chosen_format, is_parquet, write
from rulelearn.cli.ranking import Ranking
from rulelearn.errors import SettingError
from rulelearn.knowledge import Knowledge
from rulelearn.values import Value

if TYPE_CHECKING:
    from rulelearn.models.header import Header
    from rulelearn.models.model import SavedModel

_DECIMALS = 6


def predict(
    model_file: ModelFile,
    sources: Sources,
    *,
    goal: Annotated[
        str | None, option("-q", "--query", value="GOAL", help="For links: rank the answers that are not yet facts.")
    ] = None,
    probabilities: Annotated[
        bool, typer.Option("--probabilities", help="Add a column for each class, with its probability.")
    ] = False,
    ranked: Annotated[
        str | None,
        option("--rank", value="CLASS", help="Sort the rows by the chance of this class, the highest first."),
    ] = None,
    top: Annotated[int | None, option("--top", value="N", help="Keep the N rows that rank highest.", min=1)] = None,
    cut_off: Annotated[
        float | None, option("--cut-off", value="P", help="Keep the rows whose chance, or quantity, is at least this.")
    ] = None,
    engine: Engine = None,
    shape: Shape = None,
    output: Output = None,
    reading: Reading,
    bounds: Bounds,
) -> None:
    """Apply a saved model to new rows or facts.

    MODEL is a file that learn wrote. Each SOURCE is a program or a table. --top and --cut-off go by the
    class of --rank, or by the predicted quantity. A model of links lists the 10 likeliest answers to -q, or with no
    goal 100 missing facts of the whole graph.
    """
    from rulelearn.models.model import SavedModel

    ranking = None if (ranked, top, cut_off) == (None, None, None) else Ranking(ranked, top, cut_off)
    if engine is not None:
        from rulelearn.cli.engines import connected

        if probabilities or ranking or goal is not None:
            asked = "--probabilities" if probabilities and not ranking else "a ranking"
            raise typer.TyperException(f"{asked} and --engine cannot be given together")
        model = SavedModel.read(model_file)
        with connected(engine, sources, reading, bounds) as remote:
            check_output(output, [model_file, *remote.files], ROW_ENDINGS)
            with working():
                found = remote.predictions(model, _columns(model.header))
                if output and is_parquet(shape, output):
                    found.write(output)
                    return
            write(render(chosen_format(shape, output), found.columns, found), output)
        return
    shape = chosen_format(shape, output)
    with working():
        model = SavedModel.read(model_file)
        knowledge = open_sources(sources, reading, bounds, model.header.learner)
        check_output(output, [model_file, *knowledge.files], ROW_ENDINGS)
        if model.header.is_of_links or goal is not None:
            columns, rows = _links(model, knowledge, goal, ranking or Ranking(None, None, None), probabilities)
        elif probabilities or (ranking and not model.header.regresses):
            columns, rows = _with_probabilities(model, knowledge, ranking)
        else:
            columns, rows = _predictions(model, knowledge)
            rows = ranking.of_quantities(list(rows)) if ranking else rows
    write(render(shape, columns, rows), output)


def _predictions(model: "SavedModel", knowledge: Knowledge) -> tuple[list[str], Iterable[tuple[Value, ...]]]:
    predictions = model.predict(knowledge, as_written=True).items()
    return _columns(model.header), (key if isinstance(key, tuple) else (key, value) for key, value in predictions)


def _links(
    model: "SavedModel", knowledge: Knowledge, goal: str | None, ranking: Ranking, probabilities: bool
) -> tuple[list[str], Iterable[tuple[Value, ...]]]:
    from rulelearn.language.parser import parse_goal
    from rulelearn.learning.links import Completion

    completion = Completion.by(model, knowledge)
    if probabilities or ranking.label is not None:
        message = f"a model of links has no classes, so it takes no {'--probabilities' if probabilities else '--rank'}"
        raise SettingError(message, hint="each answer comes with its score")
    columns, rows = completion.table(None if goal is None else parse_goal(goal), ranking.top)
    return columns, ranking.of_quantities(rows)


def _with_probabilities(
    model: "SavedModel", knowledge: Knowledge, ranking: Ranking | None
) -> tuple[list[str], Iterable[tuple[Value, ...]]]:
    """For a predicate every case is listed, with `yes` or `no`."""
    from rulelearn.learning.computed_models import distributions

    found, header = distributions(model, knowledge, as_written=True), model.header
    is_wide = not header.is_of_table and header.defines.arity > 1
    names = [*(header.arguments if is_wide else [header.table.key or "row"]), header.defines.name]
    keys = zip(*found.keys, strict=True) if is_wide else [found.keys]
    rows = zip(*keys, found.predictions, *found.probabilities.round(_DECIMALS).T.tolist(), strict=True)
    names += [f"p({each})" for each in found.classes]
    return names, ranking.of_chances(list(rows), found) if ranking else rows


def _columns(header: "Header") -> list[str]:
    """A row's key and its prediction, or the arguments of a derived fact."""
    if not header.is_of_table:
        return header.arguments
    return [header.table.key or "row", header.defines.name]
