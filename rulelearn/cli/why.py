"""`rulelearn why`"""

from enum import StrEnum
from typing import Annotated

from rulelearn.cli.messages import working
from rulelearn.cli.options import Bounds, Reading, Sources, open_sources, option
from rulelearn.cli.output import Output, check_output, write


class Form(StrEnum):
    TREE = "tree"
    JSON = "json"
    DOT = "dot"


def why(
    sources: Sources,
    *,
    goal: Annotated[str, option("-q", "--query", value="ATOM", help="The atom, or any goal, to explain.")],
    depth: Annotated[
        int | None, option("--depth", value="N", help="Show N levels, and N items of a long list.", min=1)
    ] = None,
    form: Annotated[
        Form | None,
        option("--format", value="tree|json|dot", help="The default is tree, or the suffix of the -o file."),
    ] = None,
    output: Output = None,
    reading: Reading,
    bounds: Bounds,
) -> None:
    """Show a shortest or most probable proof of an atom, or why there is none.

    Each SOURCE is a program, a model or a table. A model of links shows the rules and paths that predict a fact.
    """
    form = form or {".json": Form.JSON, ".dot": Form.DOT}.get(output.suffix.lower() if output else "", Form.TREE)
    with working():
        from rulelearn.explanation import Explanation, explain

        knowledge = open_sources(sources, reading, bounds)
        check_output(output, knowledge.files, [".json"])
        render = {Form.TREE: Explanation.__str__, Form.JSON: Explanation.to_json, Form.DOT: Explanation.to_dot}[form]
        text = render(explain(knowledge, goal, depth))
    write([text, "\n"], output)
