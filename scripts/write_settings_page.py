"""Writes docs/reference/settings.md from the commands, the table options and the learners' settings classes."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer

from rulelearn.cli.app import _application
from rulelearn.cli.options import Bounds, Reading
from rulelearn.learners.registry import LEARNERS
from rulelearn.learners.settings import ListSetting, Setting, describe

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference" / "settings.md"

_GROUPS = {"Table options": Reading, "Limits": Bounds}
"""The options that most commands share, by the heading under which they stand once."""

_OPENING = """\
# Commands and settings

<!-- Written by scripts/write_settings_page.py: change the code's help, and run that. -->

There are also `--help` and `rulelearn --version`. An option is explained where it first appears."""

_SETTINGS = """\
## Learner settings

Each is shown with its default. Give it as `--set beam=5`, or in Python as a keyword of `rl.learn`."""


def page() -> str:
    commands: dict[str, Any] = vars(typer.main.get_command(_application()))["commands"]
    return "\n\n".join([_OPENING, *_commands(commands), *_groups(commands), _SETTINGS, *_learners()]) + "\n"


def _commands(commands: dict[str, Any]) -> Iterator[str]:
    explained: set[tuple[str, str]] = set()
    for name, command in commands.items():
        arguments = [_argument(each) for each in command.params if not _is_option(each)]
        own = [each for each in command.params if _is_option(each) and not _group(each)]
        new = [each for each in own if _entry(each) not in explained]
        repeated = ", ".join(f"`{each.opts[0]}`" for each in own if each not in new)
        explained.update(map(_entry, new))
        yield f"## {name}"
        yield f"`{' '.join(['rulelearn', name, *arguments])}`: {_uncapitalised(command.help.splitlines()[0])}"
        if new:
            yield _list(map(_entry, new))
        if repeated:
            yield f"Also {repeated}."


def _groups(commands: dict[str, Any]) -> Iterator[str]:
    for heading in _GROUPS:
        taken = {
            name: [each for each in command.params if _group(each) == heading] for name, command in commands.items()
        }
        without = ", ".join(f"`{name}`" for name, options in taken.items() if not options)
        yield f"## {heading}"
        yield f"Every command takes these, except {without}."
        yield _list(map(_entry, next(options for options in taken.values() if options)))


def _learners() -> Iterator[str]:
    for name, learner in LEARNERS.items():
        entries = [(f"`{key}={each.written}`", _meaning(each)) for key, each in describe(learner.settings).items()]
        if entries:
            yield f"### {name}"
            yield _list(entries)


def _meaning(setting: Setting | ListSetting) -> str:
    """The help, with the valid values in few words."""
    if isinstance(setting.default, bool):
        return setting.help
    values = setting.takes.removeprefix("one of ").removeprefix("a whole number ").removeprefix("a number ")
    return f"{setting.help} ({values.removeprefix('from ').replace('of at least', 'from')})"


def _is_option(parameter: Any) -> bool:
    return bool(parameter.opts[0].startswith("-"))


def _argument(argument: Any) -> str:
    spelling = argument.metavar.strip("[]") + ("..." if argument.nargs < 0 else "")
    return str(spelling) if argument.required else f"[{spelling}]"


def _group(parameter: Any) -> str | None:
    return next((heading for heading, group in _GROUPS.items() if parameter.name in group.__annotations__), None)


def _entry(option: Any) -> tuple[str, str]:
    spelling = f"{', '.join(option.opts)} {option.metavar or ''}".strip()
    return f"`{spelling}`", f"Required. {option.help}" if option.required else option.help


def _uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


def _list(entries: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"- {term}: {meaning}" for term, meaning in entries)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
