"""Some cases with their proofs: a few that the model gets right, and its mistakes."""

import re
from collections.abc import Iterable
from itertools import chain, islice, zip_longest
from pathlib import PurePath
from typing import NamedTuple

from rulelearn.explanation import explain
from rulelearn.language.printer import show
from rulelearn.report.rendering import clipped, figure
from rulelearn.report.subject import Subject

_EXAMPLES = 4
_MISTAKES = 10
_PROOF_DEPTH = 5
_PROOF_LINES = 50
_MOST_CELLS = 30


class Case(NamedTuple):
    name: str
    verdict: str
    cells: dict[str, str]
    proof: str


def examples(subject: Subject) -> list[Case]:
    cases = subject.labelled or range(len(subject.predictions))
    if subject.model.header.regresses:
        return [_case(subject, case) for case in cases[:: max(1, len(cases) // _EXAMPLES)][:_EXAMPLES]]
    right = (case for case in cases if subject.truths[case] in (None, subject.predictions[case]))
    return _varied(subject, right, _EXAMPLES)


def mistakes(subject: Subject) -> list[Case]:
    if subject.model.header.regresses:
        worst = sorted(subject.wrong, key=lambda case: -abs(_residual(subject, case)))
        return [_case(subject, case) for case in worst[:_MISTAKES]]
    return _varied(subject, subject.wrong, _MISTAKES)


def _residual(subject: Subject, case: int) -> float:
    return float(subject.truths[case] or 0) - float(subject.predictions[case] or 0)


def _varied(subject: Subject, cases: Iterable[int], most: int) -> list[Case]:
    """One of each pair of true and predicted value before a second of any."""
    kinds: dict[object, list[int]] = {}
    for case in cases:
        kinds.setdefault((subject.truths[case], subject.predictions[case]), []).append(case)
    in_turn = chain.from_iterable(zip_longest(*islice(kinds.values(), most)))
    return list(islice((_case(subject, case) for case in in_turn if case is not None), most))


def _case(subject: Subject, case: int) -> Case:
    prediction, truth, rows = subject.predictions[case], subject.truths[case], subject.table
    if rows is None:
        label = {"pos": ", a positive example,", "neg": ", a negative example,"}.get(str(truth), "")
        verdict = f"{label} is not derived" if prediction == "neg" else f"{label} is derived"
        return Case(show(subject.atom(case)), verdict, {}, _proof(subject, case))
    said = figure(prediction) if isinstance(prediction, float) else "(none)" if prediction is None else prediction
    verdict = f": predicted {said}" if truth is None else f": predicted {said}, in fact {truth}"
    columns = (rows.column(header) for header, _ in subject.model.header.table.columns[:_MOST_CELLS])
    read = {each.header: rows.cells(each) for each in columns if each}
    cells = {name: clipped(str(of.values[of.codes[case]]), 80) if of.filled[case] else "" for name, of in read.items()}
    name = f"{rows.key.header if rows.key else 'Row'} {subject.keys[case][0]}"
    return Case(name, verdict, cells, _proof(subject, case))


def _proof(subject: Subject, case: int) -> str:
    """Files go by their names alone: a page is handed on, and its author's folders should not be."""
    text = str(explain(subject.view, show(subject.atom(case)), _PROOF_DEPTH))
    for path in (PurePath(subject.model.source), *subject.view.files):
        text = text.replace(f" at {path}", f" at {path.name}")
    text = re.sub(r" at postgresql://[^/]*/", " at ", text)
    lines = text.replace("   % a larger depth opens this", "").splitlines()
    if len(lines) > _PROOF_LINES:
        lines[_PROOF_LINES:] = [f"... {len(lines) - _PROOF_LINES:,} more lines, which `rulelearn why` shows"]
    return "\n".join(lines)
