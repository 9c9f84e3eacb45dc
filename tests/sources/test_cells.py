import math
import re
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import strategies as st

from rulelearn.core.dictionary import Dictionary
from rulelearn.errors import Origin
from rulelearn.sources import text
from rulelearn.sources.cells import NumberCells
from rulelearn.sources.clues import Clues
from rulelearn.sources.splitting import Delimited
from rulelearn.sources.text_columns import text_cells
from tests.effort import given_examples


def typed(spellings, kind=None, missing=()):
    """As in a `.facts` file, which has no markers, units or dates."""
    grid = Delimited("".join(f"{each}\n" for each in spellings).encode(), "t", ",").split(1)
    return text_cells(
        "x", grid.column(0), Clues("fact", declared_kind=kind, missing=missing), lambda row: Origin("t", row)
    )


def values_of(cells):
    return [None if code < 0 else cells.values[code] for code in cells.codes]


def obvious_number(cell):
    if not re.fullmatch(r"[-+.0-9eE]+", cell):
        return None
    try:
        value = int(cell) if cell.lstrip("+-").isdigit() else float(cell)
    except ValueError:
        return None
    fits = -(2**63) <= value < 2**63
    if isinstance(value, int):
        return value if fits else None
    return None if math.isinf(value) else int(value) if fits and value.is_integer() else value


def obvious_typing(spellings, missing):
    cells = [None if cell.strip() in ("", *missing) else cell.strip() for cell in spellings]
    filled = [cell for cell in cells if cell]
    if filled and all(obvious_number(cell) is not None and not re.match(r"[-+]?0\d", cell) for cell in filled):
        return "numeric", [cell and obvious_number(cell) for cell in cells]
    return "nominal", [obvious_number(cell) if cell and is_plain(cell) else cell for cell in cells]


def is_plain(cell):
    if obvious_number(cell) is None or "e" in cell.lower() or cell == "-0":
        return False
    full = format(Decimal(cell), "f")
    return cell == (full.rstrip("0").rstrip(".") if "." in full else full)


INTEGERS = st.one_of(
    st.integers(-99, 99), st.integers(0, 2 * 10**8), st.integers(2**53 - 2, 2**53 + 2), st.integers(-(2**64), 2**64)
).map(str)
FLOATS = st.one_of(
    st.floats().map(repr), st.floats(-1e12, 1e12).map("{:.5f}".format), st.sampled_from(["", "NA", "-1"])
)
NOISE = st.text("0019.-+e _:/", max_size=5)


@given_examples(
    100,
    600,
    st.one_of(*(st.lists(each, min_size=1, max_size=5) for each in (INTEGERS, FLOATS, INTEGERS | FLOATS | NOISE))),
    st.sampled_from([(), ("NA", "-1"), ("0",)]),
    st.sampled_from([1, 2, 100]),
)
def test_typing_follows_the_obvious_rule(spellings, missing, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "_BLOCK", block)
        cells = typed(spellings, missing=missing)
    kind, expected = obvious_typing(spellings, missing)
    assert repr((cells.kind, values_of(cells))) == repr((kind, expected))
    floats = [math.nan if each is None or isinstance(each, str) else float(each) for each in expected]
    assert np.array_equal(cells.numbers, floats, equal_nan=True)
    dictionary = Dictionary()
    assert dictionary.decode_all(cells.encode(dictionary)) == [each for each in expected if each is not None]


@pytest.mark.parametrize(
    ("spellings", "kind", "expected"),
    [
        (["1.10", "1e3", "2.0", ".5"], None, [1.1, 1000, 2, 0.5]),
        (["1.10", "1e3", "2", "3.5", "x"], None, ["1.10", "1e3", 2, 3.5, "x"]),
        (["007", "7", "1.10"], None, ["007", 7, "1.10"]),
        (["007", "1.10"], "numeric", [7, 1.1]),
        (["1.10", "1.1"], "nominal", ["1.10", 1.1]),
        (["NO", "F", "TRUE", "None", "NA"], None, ["NO", "F", "TRUE", "None", "NA"]),
        (["1", "nan", "inf", "1e999", "1_0", "٣"], None, [1, "nan", "inf", "1e999", "1_0", "٣"]),
        (["9223372036854775807", "9007199254740993", "0.5"], None, [2**63 - 1, 2**53 + 1, 0.5]),
        (["9223372036854775808", "1"], None, ["9223372036854775808", 1]),
    ],
)
def test_documented_spellings(spellings, kind, expected):
    assert values_of(typed(spellings, kind)) == expected


def test_a_late_decimal_keeps_the_column_in_one_array():
    cells = typed(["1"] * 40_000 + ["", "2.6", "1e-05", "0.30000000000000004"])
    assert isinstance(cells, NumberCells)
    assert cells.values == [1e-05, 0.30000000000000004, 1, 2.6]


@pytest.mark.parametrize("pattern", ["{!r}", "{:.17f}", "{:.9f}", "{:.30f}", "{:.3e}"])
def test_decimals_are_the_floats_that_python_reads(pattern):
    chance = np.random.default_rng(0)
    floats = chance.normal(size=20_000) * 10.0 ** chance.integers(-20, 8, 20_000)
    spellings = [pattern.format(each) for each in floats.tolist()]
    if pattern == "{!r}":
        spellings += [f"{2**52 + step}.5" for step in range(50)]  # halfway between two floats
    assert typed(spellings).numbers.tolist() == list(map(float, spellings))
