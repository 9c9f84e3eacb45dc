"""`rulelearn report`"""

from pathlib import Path
from typing import Annotated, Any

from rulelearn.cli.messages import working
from rulelearn.cli.options import Bounds, ModelFile, Reading, Sources, open_sources, option, source
from rulelearn.cli.output import check_output, write


def report(
    model_file: ModelFile,
    sources: Sources,
    *,
    output: Annotated[Path, option("-o", "--output", value="FILE.html", help="The page to write.", readable=False)],
    trained_on: Annotated[
        list[Any] | None,
        option("--trained-on", value="SOURCE", help="Count the rows that are also here. Repeatable.", parser=source),
    ] = None,
    reading: Reading,
    bounds: Bounds,
) -> None:
    """Write one HTML page about a model, to hand over.

    MODEL is a file that learn wrote. Each SOURCE is a program or a table to try it on.
    The page says whether its figures are from training rows. If the model cannot tell, name them with --trained-on.
    """
    with working():
        from rulelearn.models.model import SavedModel
        from rulelearn.report.page import report_page

        model = SavedModel.read(model_file)
        knowledge = open_sources(sources, reading, bounds)
        training = open_sources(trained_on, reading, bounds) if trained_on else None
        check_output(output, [model_file, *knowledge.files, *(training.files if training else ())])
        page = report_page(model, knowledge, training)
    write([page], output)
