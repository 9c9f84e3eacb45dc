"""`rulelearn export`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rulelearn.cli.messages import working
from rulelearn.cli.options import option
from rulelearn.cli.output import Output, check_output, write


class Language(StrEnum):
    DOT = "dot"


def export(
    model_file: Annotated[Path, typer.Argument(metavar="MODEL", readable=False, hidden=True)],
    *,
    language: Annotated[Language, option("--to", value="dot", help="The format: dot is a graph for Graphviz.")],
    output: Output = None,
) -> None:
    """Write a saved model in another tool's format.

    MODEL is a file that learn wrote, edited or not.
    """
    from rulelearn.export.dot import to_dot
    from rulelearn.models.model import SavedModel

    exporters = {Language.DOT: to_dot}
    with working():
        check_output(output, [model_file])
        pieces = list(exporters[language](SavedModel.read(model_file)))
    write(pieces, output)
