"""Finding the separator of a text file and its header, from the first rows."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from rulelearn.errors import Origin, SourceError
from rulelearn.sources.decimal_marks import fitting_marks
from rulelearn.sources.splitting import Delimited, Record

_COMMON = ",;\t|"
_RARE = ":^~§¦\x01\x1f"
"""These count only where they fit from the first line on, without a fault."""
_ROWS = 60
_HEAD_BYTES = 1 << 16
_EXCEL_HINT = re.compile(rb'"?sep=([^"\r\n\x80-\xff])"?[,;\t]*[\r\n]', re.IGNORECASE)


@dataclass(frozen=True)
class _Fit:
    """What one separator makes of the first rows."""

    text: Delimited
    width: int
    agreement: float
    """The share of the rows that are as wide as the header."""
    titles: int
    is_certain: bool

    @property
    def rank(self) -> tuple[float, int, int]:
        return self.agreement, -self.titles, self.width


def find_layout(text: Delimited, is_separator_given: bool) -> Delimited:
    """The text with its separator and the lines above its header. Lines to skip that it comes with are final."""
    may_have_title = not text.skip
    if may_have_title and (excel := _EXCEL_HINT.match(text.data)):
        text = replace(text, skip=1, separator=text.separator if is_separator_given else excel[1].decode())
        is_separator_given = True
    head = text.data[:_HEAD_BYTES]
    others = [] if is_separator_given else [each for each in _COMMON + _RARE if each.encode() in head]
    fits = [_fit(replace(text, separator=each), may_have_title) for each in dict.fromkeys([text.separator, *others])]
    found = [fit for fit in fits if fit]
    common = [fit for fit in found if is_separator_given or fit.text.separator in _COMMON]
    found = common or [fit for fit in found if fit.agreement == 1 and not fit.titles]
    if not found:
        return text
    best = _best(found)
    if not (best.is_certain or is_separator_given):
        other = _spelt(next(each for each in _COMMON if each not in (best.text.separator, "\t")))
        hint = f"if it is a title, say --skip {best.text.skip}; if it is the header, say --sep {other}"
        origin = Origin(text.source, text.sample(1)[0][0])
        raise SourceError("this line could be a title, or the header of a single column", origin, hint)
    return best.text


def _best(fits: list[_Fit]) -> _Fit:
    best, *rivals = sorted(fits, key=lambda fit: fit.rank, reverse=True)
    if rivals and rivals[0].rank == best.rank and best.text.separator != "\t":
        first, second = (_spelt(fit.text.separator) for fit in (best, rivals[0]))
        message = f"the cells could be separated by {first} or by {second}"
        origin = Origin(best.text.source, best.text.skip + 1)
        raise SourceError(message, origin, f"say which with --sep, as in --sep {second}")
    return best


def _fit(text: Delimited, may_have_title: bool) -> _Fit | None:
    records = text.sample(_ROWS)
    titles = _count_titles(records) if records and may_have_title else 0
    if not records or (width := len(records[titles][1])) < 2:
        return None
    rows = [cells for _, cells in records[titles + 1 :]]
    agreement = sum(len(cells) == width for cells in rows) / len(rows) if rows else 1.0
    if not titles:
        return _Fit(text, width, agreement, 0, is_certain=True)
    (above, title), (line, header) = records[titles - 1 : titles + 1]
    is_set_apart = line > above + 1 or title[0].startswith("#") or len(title) > 1
    is_clear = is_set_apart or any(map(_has_number, rows))
    if not is_clear and (agreement < 1 or _recurs(header, rows)):
        return None
    is_certain = is_clear or titles > 1 or _reads_as_title(title[0]) or _stands_out(header, rows)
    return _Fit(replace(text, skip=line - 1), width, agreement, titles, is_certain or _is_plain_csv(text, line))


def _reads_as_title(text: str) -> bool:
    return len(text.split()) > 2 or re.search(r"\b(19|20)[0-9]{2}\b|:", text) is not None


def _recurs(header: list[str], rows: list[list[str]]) -> bool:
    """Whether it is a row like the others, as `drama|crime` is in a column of genres."""
    return 2 * sum(name in column for name, *column in zip(header, *rows, strict=True)) >= len(header)


def _stands_out(header: list[str], rows: list[list[str]]) -> bool:
    """Whether it has a word of its own above a column of few values."""
    columns = zip(header, *rows, strict=True)
    return any(name not in column and 0 < 2 * len(set(column)) <= len(column) for name, *column in columns)


def _is_plain_csv(text: Delimited, line: int) -> bool:
    """Inside a cell a tab is rare, and a comma has a blank after it, as in `Lee, Ann`."""
    header = text.data[:_HEAD_BYTES].splitlines()[line - 1 : line]
    return text.separator == "\t" or (text.separator == "," and b", " not in b"".join(header))


def _count_titles(records: list[Record]) -> int:
    """How many records stand above the header: lone cells and comments, or narrow lines that a blank one ends."""
    extents = Counter(extent(cells) for _, cells in records)
    usual = max(extents, key=lambda each: (extents[each], each))
    width = max(len(cells) for _, cells in records if extent(cells) == usual)
    are_lone = True
    for place, (line, cells) in enumerate(records):
        is_comment = cells[0].startswith("#") and len(cells) != width
        if extent(cells) >= max(usual, 2) and not is_comment:
            is_set_apart = place > 0 and line > records[place - 1][0] + 1
            return place if (are_lone or is_set_apart) and _is_header(cells) else 0
        are_lone &= is_comment or extent(cells) == 1
    return 0


def extent(cells: list[str]) -> int:
    """The cells up to the last filled one. A spreadsheet pads a title with empty ones."""
    return max((place + 1 for place, cell in enumerate(cells) if cell.strip()), default=0)


def _is_header(cells: list[str]) -> bool:
    """Names, without a gap. After the first they may be years."""
    first, *others = (cell.strip() for cell in cells[: extent(cells)])
    names = [each for each in others if not re.fullmatch(r"(19|20)[0-9]{2}", each)]
    return all(others) and not _has_number([first, *names])


def _has_number(cells: list[str]) -> bool:
    return any(cell.isdecimal() or fitting_marks([cell]) for cell in map(str.strip, cells))


def _spelt(separator: str) -> str:
    return "tab" if separator == "\t" else repr(separator)
