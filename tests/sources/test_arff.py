import pytest

import rulelearn as rl

HEADER = "% a comment\n\n@relation r % another\n@attribute n numeric\n\n% more\n@attribute c {b, a, 1.0}\n@data\n"


@pytest.fixture
def load(tmp_path):
    def load_text(text):
        (tmp_path / "t.arff").write_text(text)
        return rl.load(tmp_path / "t.arff")

    return load_text


def test_omitted_cells_are_zero_or_the_first_label(load):
    kb = load(HEADER + "{}\n{0 ?, 1 a} % note\n{1 1.0}\n")
    assert list(kb.query("n(R, N)")) == [(1, 0), (3, 0)]
    assert list(kb.query("c(R, C)")) == [(1, "b"), (2, "a"), (3, "1.0")]


@pytest.mark.filterwarnings("ignore:column x gives y away")
def test_declared_labels_stay_nominal(load):
    rows = "".join(f"{x},{'yes' if x > 1 else 'no'}\n" for x in [1, 2, 3] * 10)
    kb = load("@relation r\n@attribute x {1,2,3}\n@attribute y {no,yes}\n@data\n" + rows)
    assert "nominal(x, values(1, 2, 3))" in str(rl.learn(kb, target="y"))


def test_quotes_escapes_and_dates(load):
    header = "@relation r\n@attribute s string\n@attribute d date \"dd/MM/yyyy'T'HH:mm\"\n@data\n"
    kb = load(header + "'?', 03/04/2024T05:06\n'it\\'s 5%, {a}', ?\n")
    assert list(kb.query("t(S, D)")) == [("?", "2024-04-03T05:06:00"), ("it's 5%, {a}", "null")]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_lines_may_end_in_any_way(load, line_end):
    assert list(load((HEADER + "1,a\n2,b\n").replace("\n", line_end)).query("t(N, C)")) == [(1, "a"), (2, "b")]


def test_a_year_of_two_digits_puts_no_birth_in_the_future(load):
    kb = load("@relation r\n@attribute born date MM/yy/dd\n@data\n03/65/04\n12/01/31\n")
    assert list(kb.query("born(R, D)")) == [(1, "1965-03-04"), (2, "2001-12-31")]


def test_clashing_names_are_told_apart(load):
    with pytest.warns(rl.RulelearnWarning, match="'pain;' is pain_2"):
        kb = load("@relation r\n@attribute pain real\n@attribute pain; real\n@data\n5,6\n")
    assert list(kb.query("pain(R, A), pain_2(R, B)")) == [(1, 5, 6)]


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        (HEADER + "1,a\n2\n", "has 1 values", 10),
        (HEADER + "1,z\n", "does not declare the value 'z'", 9),
        (HEADER + "x,a\n", "must hold numbers", 9),
        (HEADER + "1,'a\n", "never closed", 9),
        (HEADER + "1,a,{2}\n", "weight", 9),
        (HEADER + "{2 a}\n", "indexes that rise", 9),
        (HEADER + "{0 1, 0 2}\n", "indexes that rise", 9),
        (HEADER + "{0 1\n", "does not end", 9),
        (HEADER.replace("numeric", "relational"), "cannot read the type relational", 4),
        (HEADER.replace("1.0}", "1.0"), "cannot read this ARFF header", 7),
        ("@data\n", "cannot read this ARFF header", 1),
        ("a,b\n", "no @data", 0),
    ],
)
def test_a_fault_has_its_line(load, text, message, line):
    with pytest.raises(rl.RulelearnError, match=message) as caught:
        load(text)
    assert caught.value.origin.line == line
