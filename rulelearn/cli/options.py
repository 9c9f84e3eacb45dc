"""The options that several commands share, each declared once."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from rulelearn.knowledge import Knowledge
    from rulelearn.sources.address import Location
    from rulelearn.sources.options import TableOptions


def source(name: str) -> Location:
    from rulelearn.sources.address import located

    return located(name)


# Files are checked where they are read, so that a fault in one is bad input and not a wrong call.
SOURCE = typer.Argument(metavar="SOURCE", parser=source, hidden=True)
Sources = Annotated[list[Any], SOURCE]
"""Each is a `Location`, but typer takes no union."""
ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", readable=False, hidden=True)]

_UNITS = {"k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


def option(*flags: str, value: str, help: str, **details: Any) -> Any:
    """An option that takes a value, which the help calls `value`."""
    return typer.Option(*flags, metavar=value, help=help, show_default=False, **details)


Target = Annotated[
    str | None,
    option("--target", value="T", help="A column (play) or a predicate (ancestor/2), unless pos facts name it."),
]
BiasFile = Annotated[
    Path | None,
    option("--bias", value="FILE", help="Popper's or Aleph's declarations.", readable=False),
]
Use = Annotated[
    list[str] | None, option("--use", value="P", help="Learn only from these columns or predicates. Repeatable.")
]
Ignore = Annotated[
    list[str] | None, option("--ignore", value="P", help="Leave out this column or predicate. Repeatable.")
]
AsOf = Annotated[
    str | None,
    option("--as-of", value="WHEN", help="Predict at this date, or at each row's date in this column."),
]
Outcome = Annotated[
    list[str] | None,
    option("--outcome", value="COLUMN", help="Known only afterwards: read it in earlier rows alone. Repeatable."),
]
Engine = Annotated[
    str | None,
    option("--engine", value="URL", help="Do the work there: duckdb:PATH, local[*], spark://... or sc://..."),
]


def key_and_value(flag: str, pair: str, form: str = "KEY=VALUE") -> tuple[str, str]:
    key, _, value = (each.strip() for each in pair.partition("="))
    if not (key and value):
        raise typer.TyperException(f"{flag} takes {form}, not {pair}")
    return key, value


def parse_size(text: str) -> int:
    """The number of bytes in a size with a unit.

    >>> parse_size("1.5K"), parse_size("2 GiB") == 2**31
    (1536, True)
    """
    size = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([kmgt])(?:i?b)?", text.lower())
    if not size or not float(size[1]):
        raise typer.BadParameter(f"{text} is not a size such as 500M or 8G")
    return int(float(size[1]) * _UNITS[size[2]])


@dataclass(frozen=True)
class Reading:
    """How tables are read. Each field is the table option of the same name."""

    key: Annotated[
        list[str] | None, option("--key", value="COLUMN", help="The column that identifies a row. Repeatable.")
    ] = None
    encoding: Annotated[str | None, option("--encoding", value="NAME", help="Of tables, if not UTF-8.")] = None
    sep: Annotated[str | None, option("--sep", value="CHARACTER", help="What separates the cells, or tab.")] = None
    decimal: Annotated[str | None, option("--decimal", value="MARK", help="The decimal mark: . or ,")] = None
    date_format: Annotated[
        str | None, option("--date-format", value="FORMAT", help="How dates are written, such as %d/%m/%Y.")
    ] = None
    skip: Annotated[int | None, option("--skip", value="N", help="Lines to skip above the header.", min=0)] = None
    missing: Annotated[
        list[str] | None, option("--missing", value="TEXT", help="Read this as an empty cell. Repeatable.")
    ] = None
    nominal: Annotated[
        list[str] | None, option("--nominal", value="COLUMN", help="Take this column as categories. Repeatable.")
    ] = None
    numeric: Annotated[
        list[str] | None, option("--numeric", value="COLUMN", help="Take this column as numbers. Repeatable.")
    ] = None
    new_values: Annotated[
        list[str] | None,
        option("--new-values", value="COLUMN", help="Go on though a model knows none of its values. Repeatable."),
    ] = None
    triples: Annotated[
        bool | None, typer.Option("--triples", help="Read each row as a subject, a relation and an object.")
    ] = None

    def table_options(self) -> TableOptions:
        from rulelearn.sources.options import TableOptions

        return TableOptions.parse(vars(self))


@dataclass(frozen=True)
class Bounds:
    """Where runaway rules are stopped. Each field is the engine's limit of the same name."""

    memory: Annotated[
        int | None,
        option("--max-memory", value="SIZE", help="Stop rules that need more, such as 8G.", parser=parse_size),
    ] = None
    rounds: Annotated[
        int | None,
        option("--max-rounds", value="N", help="Stop a recursion that invents numbers after N rounds.", min=1),
    ] = None
    work: Annotated[
        int | None,
        option("--max-work", value="N", help="Stop one that nothing bounds after N combinations of facts.", min=1),
    ] = None


def open_sources(sources: Sequence[Location], reading: Reading, bounds: Bounds, learner: str = "") -> Knowledge:
    from rulelearn.api import open_knowledge

    return within(open_knowledge(sources, reading.table_options().for_learner(learner)), bounds)


def within(knowledge: Knowledge, bounds: Bounds) -> Knowledge:
    given = {name: limit for name, limit in vars(bounds).items() if limit is not None}
    knowledge.limits = dataclasses.replace(knowledge.limits, **given)
    return knowledge


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer each dataclass parameter of a command as its fields, and gather them again for the call."""
    own = _parameters(command)
    groups: dict[str, Any] = {each.name: each.annotation for each in own if dataclasses.is_dataclass(each.annotation)}

    @functools.wraps(command)
    def gathered(**arguments: Any) -> None:
        for name, group in groups.items():
            arguments[name] = group(**{field.name: arguments.pop(field.name) for field in dataclasses.fields(group)})
        command(**arguments)

    spread = [field for each in own for field in (_parameters(each.annotation) if each.name in groups else [each])]
    gathered.__signature__ = inspect.Signature(spread)  # type: ignore[attr-defined]
    gathered.__annotations__ = {each.name: each.annotation for each in spread}
    return gathered


def _parameters(function: Callable[..., object]) -> list[inspect.Parameter]:
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    return [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in parameters]
