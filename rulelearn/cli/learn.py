"""`rulelearn learn`"""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulelearn import progress
from rulelearn.cli.messages import keeping_the_best, tracing, working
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
)
from rulelearn.cli.output import Output, check_model_output, check_output, write
from rulelearn.files import PROGRAM_ENDINGS, read_bytes

if TYPE_CHECKING:
    from rulelearn.knowledge import Knowledge


def learn(
    sources: Sources,
    *,
    target: Target = None,
    learner: Annotated[str, option("--learner", value="NAME", help="The default is rules.")] = "rules",
    pairs: Annotated[
        list[str] | None, option("--set", value="KEY=VALUE", help="A setting of the learner. Repeatable.")
    ] = None,
    bias: BiasFile = None,
    pin: Annotated[
        Path | None, option("--pin", value="FILE", help="Keep these rules, and learn the rest.", readable=False)
    ] = None,
    examples: Annotated[
        Path | None,
        option("--examples", value="FILE", help="Fill in a program's t(_) from this evidence.", readable=False),
    ] = None,
    types: Annotated[bool, typer.Option("--types", help="Only show the types of a relation's arguments.")] = False,
    use: Use = None,
    ignore: Ignore = None,
    as_of: AsOf = None,
    outcome: Outcome = None,
    seed: Annotated[int, option("--seed", value="N", help="The same seed gives the same model.", min=0)] = 0,
    timeout: Annotated[
        float | None, option("--timeout", value="SECONDS", help="Stop searching then, with the best so far.", min=0)
    ] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show each step of the search, with its gain.")] = False,
    engine: Engine = None,
    sample: Annotated[
        int | None, option("--sample", value="N", help="With --engine, learn from about N examples.", min=1)
    ] = None,
    output: Output = None,
    reading: Reading,
    bounds: Bounds,
) -> None:
    """Learn rules for a column or a predicate, or a program's probabilities.

    Each SOURCE is a program, a model, a table, or a task of Popper (a folder) or Aleph (NAME.b).
    """
    settings = dict(key_and_value("--set", pair) for pair in pairs or ())
    if types and engine is not None:
        raise typer.TyperException("--types and --engine cannot be given together")
    if sample is not None and engine is None:
        raise typer.TyperException("--sample needs --engine")
    if examples is not None:
        if learner != "rules" or any((target, pairs, bias, pin, types, use, ignore, as_of, outcome, engine)):
            raise typer.TyperException("--examples learns only probabilities, so it takes no target or learner")
        with working():
            text = _with_probabilities(open_sources(sources, reading, bounds), examples, output, seed, timeout)
        write([text], output)
        return
    task: dict[str, Any] = {"target": target, "bias": bias, "use": use or (), "ignore": ignore or ()}
    search = {**task, "learner": learner, "settings": settings, "pin": pin, "as_of": as_of, "outcome": outcome or ()}
    advice = []
    with working(), tracing() if trace else nullcontext(), keeping_the_best() as stop:
        from rulelearn.learning import driver
        from rulelearn.learning.uncovered import uncovered_advice

        if engine is not None:
            from rulelearn.cli.engines import connected

            with connected(engine, sources, reading, bounds) as remote:
                check_model_output(output, [*remote.files, *filter(None, (bias, pin))])
                text = remote.learn(sample, **search, seed=seed, timeout=timeout).text
        else:
            knowledge = open_sources(sources, reading, bounds, learner)
            check_model_output(output, [*knowledge.files, *filter(None, (bias, pin))])
            if types:
                text = driver.describe_types(knowledge, **task)
            else:
                model = driver.learn(knowledge, **search, seed=seed, timeout=timeout, stop=stop)
                text, advice = model.text, list(uncovered_advice(knowledge, model))
    if stop.is_set():
        write([text], None)  # an unfinished model replaces no file
        raise KeyboardInterrupt
    write([text], output)
    for each in advice:
        progress.notice.info("%s", each)


def _with_probabilities(
    knowledge: "Knowledge", examples: Path, output: Path | None, seed: int, timeout: float | None
) -> str:
    from rulelearn.learning import driver, interpretations, parameters
    from rulelearn.sources.options import TableOptions

    is_earlier_result = output and output.is_file() and read_bytes(output).startswith(parameters.HEADING.encode())
    check_output(output, [*knowledge.files, examples], PROGRAM_ENDINGS if is_earlier_result else ())
    found = interpretations.read_examples(examples, TableOptions())
    return parameters.learn_probabilities(knowledge, found, driver.run_of(seed, timeout))
