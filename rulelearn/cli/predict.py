"""`rulelearn predict`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulelearn.cli.formats import render
from rulelearn.cli.messages import working
from rulelearn.cli.options import Bounds, Reading, Sources, open_sources
from rulelearn.cli.output import Output, Shape, check_output, chosen_format, write

if TYPE_CHECKING:
    from rulelearn.models.header import Header


def predict(
    model_file: Annotated[Path, typer.Argument(metavar="MODEL", readable=False, hidden=True)],
    sources: Sources,
    *,
    shape: Shape = None,
    output: Output = None,
    reading: Reading,
    bounds: Bounds,
) -> None:
    """Apply a saved model to new rows or facts.

    MODEL is a file that learn wrote. Each SOURCE is a program or a table.
    """
    from rulelearn.models.model import SavedModel

    with working():
        model = SavedModel.read(model_file)
        knowledge = open_sources(sources, reading, bounds)
        check_output(output, [model_file, *knowledge.files])
        predictions = model.predict(knowledge)
    rows = (key if isinstance(key, tuple) else (key, value) for key, value in predictions.items())
    write(render(chosen_format(shape, output), _columns(model.header), rows), output)


def _columns(header: "Header") -> list[str]:
    """A row's key and its prediction, or the arguments of a derived fact."""
    if header.target is None:
        return [f"arg{place + 1}" for place in range(header.defines.arity)]
    return [header.table.key or "row", header.defines.name]
