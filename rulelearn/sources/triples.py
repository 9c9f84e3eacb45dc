"""Delimited text whose rows are a subject, a relation and an object. Every cell stays text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from rulelearn.errors import Origin, SourceError, warn
from rulelearn.language.syntax import Facts, Predicate
from rulelearn.language.words import snake_case
from rulelearn.plurals import counted
from rulelearn.sources.content import Content
from rulelearn.sources.delimited import EmptyFileError, read_utf8
from rulelearn.sources.layout import extent
from rulelearn.sources.options import TableOptions
from rulelearn.sources.splitting import Delimited
from rulelearn.sources.text import Grid
from rulelearn.values import Value

PARTS = ("subject", "relation", "object")
_HEADERS = (
    {"subject", "subj", "s", "head", "h", "source", "src", "from", "start", "entity1", "entity_1", "node1"},
    {"relation", "rel", "r", "predicate", "pred", "p", "relationship", "property", "type", "label", "edge"},
    {"object", "obj", "o", "tail", "t", "target", "dst", "to", "end", "entity2", "entity_2", "node2"},
)
_SEPARATORS = "\t,;|"
_LINES_SEEN = 60
_ENOUGH_TO_JUDGE = 20
_LOPSIDED = 10


def facts_of(
    subjects: Sequence[Value], relations: Sequence[str], objects: Sequence[Value], source: str, lines: Sequence[int]
) -> list[Facts]:
    """A binary predicate for each relation, under its name as it is written."""
    numbers = {name: number for number, name in enumerate(dict.fromkeys(relations))}
    labels = np.fromiter(map(numbers.__getitem__, relations), np.intp, len(relations))
    groups = np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum())
    ends, places = [np.array(each, object) for each in (subjects, objects)], np.array(lines)
    return [
        Facts(Predicate(name, 2), tuple(each[rows].tolist() for each in ends), source, places[rows].tolist())
        for name, rows in zip(numbers, groups[:-1], strict=True)
    ]


def places_in(header: Sequence[str]) -> list[int] | None:
    """Where the subject, the relation and the object stand, if these three cells name them.

    >>> places_in(["Head", "Tail", "relation_id"]), places_in(["ada", "type", "person"])
    ([0, 2, 1], None)
    """
    words = [snake_case(each).removesuffix("_id").removesuffix("_name") for each in header]
    places = [[place for place, word in enumerate(words) if word in names] for names in _HEADERS]
    return [each[0] for each in places] if all(places) else None


def has_three_columns(file: Content, options: TableOptions) -> bool:
    return _usual_width(_text(file, options)) == len(PARTS)


def read_triples(file: Content, options: TableOptions) -> list[Facts]:
    text = _text(file, options)
    if (record := text.first_record()) is None:
        raise EmptyFileError("this file has no triples", Origin(file.source))
    line, first = record
    if (width := extent(first)) != len(PARTS):
        hint = "a triple is a subject, a relation and an object; name the separator with --sep, or use --skip"
        raise SourceError(f"line {line} has {counted(width, 'cell')}, not 3", Origin(file.source, line), hint)
    places, grid = places_in(first[:width]), text.split(len(first))
    grid = grid[np.delete(np.arange(len(grid)), grid.empty_rows())][1 if places else 0 :]
    if not len(grid):
        raise EmptyFileError("this file has no triples", Origin(file.source))
    _check_cells(grid, places or range(width), file.source)
    decoded = cache(bytes.decode)  # so that an entity is one string, however often it stands
    subjects, relations, objects = (
        [cell for block in grid.column(place).blocks() for cell in map(decoded, block.stripped().spellings())]
        for place in places or range(width)
    )
    if not places and len(grid) >= _ENOUGH_TO_JUDGE:
        _warn_of_misreading(subjects, relations, objects, Origin(file.source, line))
    return facts_of(subjects, relations, objects, file.source, grid.lines.tolist())


def _text(file: Content, options: TableOptions) -> Delimited:
    """Between tabs a quote is part of a name, unless the writer has quoted the relation too."""
    data = read_utf8(file, options.encoding)
    texts = [Delimited(data, file.source, each, options.skip, each != "\t") for each in options.sep or _SEPARATORS]
    text = min(texts, key=lambda each: ((width := _usual_width(each)) < 2, width != len(PARTS)))
    is_quoted = any(cell.startswith('"') for _, cells in text.sample(1) for cell in cells[1:2])
    return replace(text, has_quoting=True) if is_quoted else text


def _usual_width(text: Delimited) -> int:
    widths = Counter(extent(cells) for _, cells in text.sample(_LINES_SEEN))
    return max(widths, key=widths.__getitem__, default=0)


def _check_cells(grid: Grid, places: Sequence[int], source: str) -> None:
    """Separators at the end of each line make further columns, which must be empty."""
    parts = dict(zip(places, PARTS, strict=True))
    for place in range(len(grid.bounds) - 1):
        is_empty = grid.column(place).stripped().lengths == 0
        if len(lines := grid.lines[is_empty if place in parts else ~is_empty]):
            fault = f"no {parts[place]}" if place in parts else "more than 3 cells"
            raise SourceError(f"line {lines[0]} has {fault}", Origin(source, int(lines[0])))


def _warn_of_misreading(subjects: list[str], relations: list[str], objects: list[str], first: Origin) -> None:
    names, starts, ends = (set(each[1:]) for each in (relations, subjects, objects))
    if len(names) > _LOPSIDED * min(len(starts), len(ends)) or 2 * len(names) > len(relations):
        hint = "if the relation stands elsewhere, name the columns in a header, such as head, tail and relation"
        warn(f"the second column is read as the relation, but it has {len(names):,} values", Origin(first.source), hint)
    elif relations[0] not in names and not any(each[0] in starts or each[0] in ends for each in (subjects, objects)):
        message = f"line {first.line} is read as a fact, though it shares no name with the rest"
        warn(message, first, f"if it is a header, pass over it with --skip {first.line}")
