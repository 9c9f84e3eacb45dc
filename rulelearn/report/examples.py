"""Some cases with their proofs: a few that the model gets right, and its mistakes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import PurePath

from rulelearn.explanation import explain
from rulelearn.language.printer import show
from rulelearn.report.markup import Content, clipped, figure, folded, note, plain, section, table, tag
from rulelearn.report.subject import Subject

_EXAMPLES = 4
_MISTAKES = 10
_PROOF_DEPTH = 5
_PROOF_LINES = 50
_MOST_CELLS = 30


def examples_section(subject: Subject) -> Content:
    guesses, truths = subject.guesses, subject.truths
    cases = subject.labelled or range(len(guesses))
    if subject.model.header.regresses:
        chosen = list(cases[:: max(1, len(cases) // _EXAMPLES)][:_EXAMPLES])
    else:
        right = (case for case in cases if truths[case] is None or truths[case] == guesses[case])
        chosen = _varied(subject, right, _EXAMPLES)
    return section("Examples, with proofs", _cases(subject, chosen, opened=2)) if chosen else ()


def mistakes_section(subject: Subject) -> Content:
    if not subject.labelled:
        return ()
    wrong = [case for case in subject.labelled if subject.truths[case] != subject.guesses[case]]
    if not wrong:
        return section("Mistakes", note(f"It makes no mistakes on these {subject.noun}s."))
    if subject.model.header.regresses:
        chosen = sorted(wrong, key=lambda case: -abs(_residual(subject, case)))[:_MISTAKES]
        return section("Mistakes", note("The rows where it is furthest off."), _cases(subject, chosen, opened=1))
    chosen = _varied(subject, wrong, _MISTAKES)
    part = f" Here are {len(chosen)}, taking each kind of mistake in turn." * (len(chosen) < len(wrong))
    count = note(f"It gets {len(wrong):,} of {len(subject.labelled):,} {subject.noun}s wrong.{part}")
    return section("Mistakes", count, _cases(subject, chosen, opened=1))


def _residual(subject: Subject, case: int) -> float:
    return float(subject.truths[case] or 0) - float(subject.guesses[case] or 0)


def _varied(subject: Subject, cases: Iterable[int], most: int) -> list[int]:
    """One of each pair of true and predicted value before a second of any."""
    kinds: dict[object, list[int]] = {}
    for case in cases:
        kinds.setdefault((subject.truths[case], subject.guesses[case]), []).append(case)
    in_turn = chain.from_iterable(zip_longest(*islice(kinds.values(), most)))
    return list(islice((case for case in in_turn if case is not None), most))


def _cases(subject: Subject, chosen: Sequence[int], opened: int) -> Iterator[Content]:
    for place, case in enumerate(chosen):
        parts = _headline(subject, case), (_cells(subject, case), tag("pre", _proof(subject, case)))
        yield folded(*parts, is_open=place < opened)


def _headline(subject: Subject, case: int) -> Content:
    guess, truth, rows = subject.guesses[case], subject.truths[case], subject.table
    if rows is None:
        label = {"pos": ", a positive example,", "neg": ", a negative example,"}.get(plain(truth), "")
        return tag("strong", show(subject.atom(case))), f"{label} is {'not ' * (guess == 'neg')}derived"
    said = figure(guess) if isinstance(guess, float) else plain(guess)
    name = f"{rows.key.header if rows.key else 'Row'} {subject.keys[case][0]}"
    return tag("strong", name), f": predicted {said}", "" if truth is None else f", in fact {truth}"


def _cells(subject: Subject, case: int) -> Content:
    """The row's cells in the columns that the model reads."""
    rows = subject.table
    columns = [rows.column(header) for header, _ in subject.model.header.table.columns[:_MOST_CELLS]] if rows else []
    if not (rows and (read := {each.header: rows.cells(each) for each in columns if each})):
        return ()
    values = [clipped(plain(each.values[each.codes[case]]), 80) if each.filled[case] else "" for each in read.values()]
    return table(list(read), [values], words=range(len(read)))


def _proof(subject: Subject, case: int) -> str:
    """Files go by their names alone: a page is handed on, and its author's folders should not be."""
    text = str(explain(subject.view, show(subject.atom(case)), _PROOF_DEPTH))
    for path in (PurePath(subject.model.source), *subject.view.files):
        text = text.replace(f" at {path}", f" at {path.name}")
    lines = text.replace("   % a larger depth opens this", "").splitlines()
    rest = len(lines) - _PROOF_LINES
    return "\n".join(lines[:_PROOF_LINES] + [f"... {rest:,} more lines, which `rulelearn why` shows"] * (rest > 0))
