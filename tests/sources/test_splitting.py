import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulelearn.errors import SourceError
from rulelearn.sources import splitting
from rulelearn.sources.splitting import Delimited
from tests.effort import given_examples


def rows_of(grid):
    columns = [grid.column(place).stripped().spellings() for place in range(len(grid.bounds) - 1)]
    return [(line, [cell.decode() for cell in cells]) for line, *cells in zip(grid.lines, *columns, strict=True)]


def outcome(split, width):
    try:
        return rows_of(split(width))
    except SourceError as error:
        return str(error)


@given_examples(
    60, 300, st.data(), st.integers(1, 3), st.sampled_from(",\t; "), st.sampled_from([1, 7, 1 << 18]), st.integers(0, 2)
)
def test_the_two_splitters_agree_on_text_without_quotes(data, width, separator, block, skip):
    cells = st.text("aé1# \t".replace(separator, ""), max_size=3)
    line = st.one_of(st.lists(cells, min_size=width, max_size=width), st.just([]), st.lists(cells, max_size=4))
    lines = [["title"]] * skip + [["h"] * width] + data.draw(st.lists(line, max_size=6))
    content = "".join(separator.join(each) + data.draw(st.sampled_from(["\n", "\r\n"])) for each in lines)
    text = Delimited(content.encode(), "t.csv", separator, skip)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitting, "_BLOCK_BYTES", block)
        assert outcome(text.split_by_bytes, width) == outcome(text.split_by_records, width)


@given(st.lists(st.lists(st.text('a,"\né ', max_size=4), min_size=2, max_size=2), min_size=1, max_size=6))
def test_what_the_csv_module_writes_is_read_back_with_its_lines(rows):
    file, expected = io.StringIO(), []
    for row in rows:
        expected.append((file.getvalue().count("\n") + 1, [cell.strip(" ") for cell in row]))
        csv.writer(file).writerow(row)
    assert rows_of(Delimited(file.getvalue().encode(), "t.csv", ",").split(2)) == expected
