"""`rulelearn predict`"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from rulelearn.cli.formats import render
from rulelearn.cli.messages import working
from rulelearn.cli.options import Bounds, Engine, ModelFile, Reading, Sources, open_sources
from rulelearn.cli.output import ROW_ENDINGS, Output, Shape, check_output, chosen_format, is_parquet, write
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
    probabilities: Annotated[
        bool, typer.Option("--probabilities", help="Add a column for each class, with its probability.")
    ] = False,
    engine: Engine = None,
    shape: Shape = None,
    output: Output = None,
    reading: Reading,
    bounds: Bounds,
) -> None:
    """Apply a saved model to new rows or facts.

    MODEL is a file that learn wrote. Each SOURCE is a program or a table.
    """
    from rulelearn.models.model import SavedModel

    if engine is not None:
        from rulelearn.cli.engines import connected

        if probabilities:
            raise typer.TyperException("--probabilities and --engine cannot be given together")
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
        knowledge = open_sources(sources, reading, bounds)
        check_output(output, [model_file, *knowledge.files], ROW_ENDINGS)
        columns, rows = (_with_probabilities if probabilities else _predictions)(model, knowledge)
    write(render(shape, columns, rows), output)


def _predictions(model: "SavedModel", knowledge: Knowledge) -> tuple[list[str], Iterable[tuple[Value, ...]]]:
    predictions = model.predict(knowledge, as_written=True).items()
    return _columns(model.header), (key if isinstance(key, tuple) else (key, value) for key, value in predictions)


def _with_probabilities(model: "SavedModel", knowledge: Knowledge) -> tuple[list[str], Iterable[tuple[Value, ...]]]:
    """For a unary predicate every individual is listed, with `yes` or `no`."""
    from rulelearn.learning.computed_models import distributions

    found = distributions(model, knowledge)
    names = [model.header.table.key or "row", model.header.defines.name, *(f"p({each})" for each in found.classes)]
    shares = found.probabilities.round(_DECIMALS).T.tolist()
    return names, zip(found.keys, found.predictions, *shares, strict=True)


def _columns(header: "Header") -> list[str]:
    """A row's key and its prediction, or the arguments of a derived fact."""
    if not header.is_of_table:
        return header.arguments
    return [header.table.key or "row", header.defines.name]
