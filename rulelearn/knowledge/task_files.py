"""Which files make up a task of Popper or of Aleph."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rulelearn.errors import ProgramError
from rulelearn.language.aleph import Role
from rulelearn.language.syntax import Facts, Rule, Statement

LABELS_BY_SUFFIX: dict[str, Role] = {".f": "pos", ".n": "neg"}


class PopperFiles(NamedTuple):
    programs: list[Path]
    bias: list[Path]
    """One file, or none."""


def popper_files(folder: Path) -> PopperFiles | None:
    """A folder with `bk.pl` and `exs.pl` is a task. Its other files, which may be test examples, are not read."""
    programs = [folder / "bk.pl", folder / "exs.pl"]
    if not all(map(os.path.isfile, programs)):
        return None
    return PopperFiles(programs, list(filter(os.path.isfile, [folder / "bias.pl"])))


def is_popper_bias(path: Path, text: str) -> bool:
    return path.name == "bias.pl" and "head_pred(" in text


def example_files(path: Path) -> list[Path]:
    """Those of `NAME.f` and `NAME.n` that stand beside `NAME.b`."""
    return list(filter(os.path.lexists, map(path.with_suffix, LABELS_BY_SUFFIX))) if path.suffix == ".b" else []


def as_examples(statements: Sequence[Statement], label: str) -> list[Statement]:
    """Aleph writes an example as a plain fact."""
    examples: list[Statement] = []
    for each in statements:
        if isinstance(each, Facts):
            examples.append(replace(each, predicate=each.predicate._replace(label=label)))
        elif isinstance(each, Rule):
            examples.append(replace(each, head=replace(each.head, label=label)))
        else:
            raise ProgramError("only examples may stand here", each.origin)
    return examples
