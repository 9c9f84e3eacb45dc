"""Pairs of natural numbers, as the files that each system reads."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.suite import InputError

Pairs = NDArray[np.int64]
Facts = dict[str, Pairs]

CLAUSES = "facts.dl"


def write(facts: Facts, folder: Path, *, clauses: bool) -> None:
    """A .facts file for each predicate and, if asked, all of them again as one program."""
    folder.mkdir()
    for name, pairs in facts.items():
        (folder / f"{name}.facts").write_text(_lines("%d\t%d\n", pairs))
    if clauses:
        (folder / CLAUSES).write_text("".join(_lines(f"{name}(%d,%d).\n", pairs) for name, pairs in facts.items()))


def read(folder: Path, predicates: Iterable[str]) -> Facts:
    """Real facts. Unless every value is a small natural number already, the values are numbered."""
    cells = {name: _cells(folder / f"{name}.facts") for name in predicates}
    values = dict.fromkeys(cell for each in cells.values() for cell in each)
    if all(value.isdigit() and int(value) < 2**31 for value in values):
        numbers = {value: int(value) for value in values}
    else:
        numbers = {value: number for number, value in enumerate(values)}
    return {name: np.array([numbers[cell] for cell in each]).reshape(-1, 2) for name, each in cells.items()}


def _lines(template: str, pairs: Pairs) -> str:
    return template * len(pairs) % tuple(pairs.ravel().tolist())


def _cells(path: Path) -> list[bytes]:
    cells = []
    for number, line in enumerate(path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        if line.count(b"\t") == 1:
            cells += line.split(b"\t")
        elif line:
            raise InputError(f"{path}:{number}: expected two values with a tab between them")
    if not cells:
        raise InputError(f"{path} holds no facts")
    return cells
