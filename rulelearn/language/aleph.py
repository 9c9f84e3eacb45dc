"""Aleph keeps declarations, background and sometimes examples in one file. This tells them apart."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, TypeAlias

from rulelearn.errors import ProgramError
from rulelearn.language.foreign import Clause, Nest, clauses, word

Role: TypeAlias = Literal["background", "pos", "neg", "consult", "declaration", "nothing"]

MODES = ("mode", "modeh", "modeb")
COMPARISONS = ("gteq", "lteq")
"""Their clauses are left out: they are Prolog's way to compute a threshold, which the search does by itself."""

_BLOCKS: dict[str, Role] = {"begin_in_pos": "pos", "begin_in_neg": "neg"}
_BLOCKS |= dict.fromkeys(("begin_bg", "end_bg", "end_in_pos", "end_in_neg"), "background")
_CONSULTING = ("[", "consult", "ensure_loaded", "include")
_OURS = ("dynamic", "load", "ordered")
_HARMLESS = (
    *("aleph", "aleph_read_all", "discontiguous", "else", "endif", "if", "multifile", "set_prolog_flag"),
    *("style_check", "table", "use_module", "use_rendering"),
)
_HOOKS = re.compile(r"false\s*:-|(?:prune|refine|cost)\(.*:-|mode[hb]\(|determination\(", re.DOTALL)


def is_aleph(text: str) -> bool:
    """Whether the text declares a mode."""
    if not re.search(r"mode[hb]?\(", text):
        return False
    return any(each.is_directive and each.name in MODES for each in clauses(text, ""))


def roles(text: str, source: str, block: Role = "background") -> Iterator[tuple[Role, Clause]]:
    """Each clause with what it is for. `block` is the role of plain clauses, until a directive changes it."""
    for clause in clauses(text, source):
        name = clause.name
        if not clause.is_directive:
            yield "nothing" if name in COMPARISONS else "declaration" if _HOOKS.match(clause.text) else block, clause
        elif name in _BLOCKS or name in _HARMLESS:
            block = _BLOCKS.get(name, block)
            yield "nothing", clause
        else:
            yield "consult" if name in _CONSULTING else "background" if name in _OURS else "declaration", clause


def only(text: str, kept: list[Clause]) -> str:
    """The text with all but some clauses blanked, so that those keep their lines and columns."""
    parts, end = [], 0
    for clause in kept:
        before = text[end : clause.span[0]]
        parts += ["\n" * before.count("\n"), " " * len(before.rpartition("\n")[2]), text[slice(*clause.span)]]
        end = clause.span[1]
    return "".join(parts)


def consulted_file(name: str, folder: Path) -> Path:
    """As in Prolog, `.pl` may be left off."""
    return full if os.path.isfile(full := folder / f"{name}.pl") else folder / name  # noqa: PTH113 - never raises


def consulted(clause: Clause, folder: Path) -> list[Path]:
    """The files of `:- [a, b].` or `:- consult(a).` Libraries are passed over."""
    match clause.parse():
        case (_, Nest(_, ((Nest("[", phrases),),))) | (_, Nest(_, phrases)):
            names = [word(each) for each in phrases if not (isinstance(each[0], Nest) and each[0].name == "library")]
            paths = [consulted_file(name, folder) for name in names if name and "\0" not in name]
            if len(paths) == len(names):
                return paths
    raise ProgramError("only files can be consulted", clause.origin, "as in  :- [atoms, 'data/bonds.pl'].")
