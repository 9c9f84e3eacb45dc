"""One learner on one task: learn from files, then predict cases that it has not seen."""

import csv
import re
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import rulelearn as rl
from benchmarks.accuracy.planted_tables import write_csv

_QUOTED_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|%.*""")
_ARGUMENTS = re.compile(r"\((?:[^()]|\([^()]*\))*\)")


class Score(NamedTuple):
    accuracy: float
    rules: float
    literals: float
    """With heads."""
    seconds: float
    """Of CPU, to load and learn."""


def score_task(task: Path, folds: int, use_bias: bool, **options: Any) -> Score:
    """`task` is a table, a folder with `train.csv` and `test.csv`, or one with `bk.pl`, `exs.pl` and `test.pl`."""
    if task.is_file():
        header, *rows = _read_csv(task)
        parts = [rows[fold::folds] for fold in range(min(folds, len(rows)))]
        rest = ([row for number, row in enumerate(rows) if number % folds != fold] for fold in range(folds))
        scores = [_score_rows(header, train, test, options) for train, test in zip(rest, parts, strict=False)]
        return Score(*np.average(scores, axis=0, weights=list(map(len, parts))).tolist())
    if (task / "train.csv").exists():
        header, *train = _read_csv(task / "train.csv")
        return _score_rows(header, train, _read_csv(task / "test.csv")[1:], options)
    biases = (task / name for name in ("modes.pl", "bias.pl") if use_bias and (task / name).exists())
    return _score_relation(task, options | {"bias": next(biases, None)})


def size(program: str) -> tuple[int, int]:
    """How many rules a program has, and how many literals they have.

    >>> size("p(X) :- q(X, 'a, b'), X > 1.5.  % r :- s.")
    (1, 3)
    """
    bare = _ARGUMENTS.sub("", _QUOTED_OR_COMMENT.sub("", program))
    rules = [clause for clause in re.split(r"\.(?:\s+|$)", bare) if clause.strip().find(":-") > 0]
    return len(rules), sum(2 + rule.count(",") for rule in rules)


def _score_rows(header: list[str], train: list[list[str]], test: list[list[str]], options: dict[str, Any]) -> Score:
    """The class is the last column."""
    with tempfile.TemporaryDirectory() as folder:
        seen = write_csv(Path(folder, "train.csv"), [header, *train])
        unseen = write_csv(Path(folder, "test.csv"), [row[:-1] for row in (header, *test)])
        start = time.process_time()
        model = rl.learn(rl.load(seen), target=header[-1], **options)
        seconds = time.process_time() - start
        predicted = model.predict(rl.load(unseen)).values()
    right = sum(str(value) == row[-1] for value, row in zip(predicted, test, strict=True))
    return Score(right / len(test), *size(str(model)), seconds)


def _score_relation(task: Path, options: dict[str, Any]) -> Score:
    start = time.process_time()
    model = rl.learn(rl.load(task / "bk.pl", task / "exs.pl"), **options)
    seconds = time.process_time() - start
    kb = rl.load(task / "test_bk.pl" if (task / "test_bk.pl").exists() else task / "bk.pl")
    kb.add(model)
    examples = re.findall(r"(?m)^(pos|neg)\((\w+)\((.*)\)\)\.", (task / "test.pl").read_text())
    kb.add("".join(f"unseen({label}, {number}, {terms}).\n" for number, (label, _, terms) in enumerate(examples)))
    _, target, terms = examples[0]
    variables = ", ".join(f"V{place}" for place in range(_ARGUMENTS.sub("", terms).count(",") + 1))
    derived = {answer[0] for answer in kb.query(f"unseen(_, N, {variables}), {target}({variables})")}
    right = sum((number in derived) == (label == "pos") for number, (label, _, _) in enumerate(examples))
    return Score(right / len(examples), *size(str(model)), seconds)


def _read_csv(path: Path) -> list[list[str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))
