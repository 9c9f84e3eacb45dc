"""A run of facts means what the plain grammar makes of it."""

from hypothesis import given, settings
from hypothesis import strategies as st

from rulelearn.language.facts import FactColumns
from rulelearn.language.parser import parse_program

WORDS = ["a", "n1", "nan", "inf", "müller", "東京", "7", "-3", "007", "2.0", "-0.0", "1.5e3", "9223372036854775807"]
QUOTED = ['"a"', "'A b'", '"2"', '""', "'it''s'", r'"\"\n"', '")."', '"% , ("', "'/*'", '"#0"', "'a('"]
TERMS = ["f(1)", "[]", "[a, -2.50,'x]']", "g( [h(1e3), []] , not(b))", "f(f(f(f(f(1)))))", "[a|[b]]", "k-1"]
GAPS = ["", " ", "\n", "\n", "\n\n", " % it's p(a).\n", '/* "\n q(b). */', "\nr :- s.\n"]

arguments = st.lists(st.sampled_from(WORDS + QUOTED + TERMS), min_size=1, max_size=3)
facts = st.tuples(
    st.sampled_from(["{}", "{}", "pos({})", "neg( {})"]),
    st.sampled_from(["p", "p", "pos", "not"]),
    st.builds(str.join, st.sampled_from([",", ", ", "\t, "]), arguments),
    st.sampled_from(GAPS),
)


def read(text):
    return [(repr(each), list(getattr(each, "lines", ()))) for each in parse_program(text)]


@settings(max_examples=300)
@given(st.lists(facts, max_size=6), st.integers(1, 3))
def test_a_run_agrees_with_the_plain_path(rows, copies):
    def text(stop):
        return "".join(form.format(f"{name}({terms})") + stop + gap for form, name, terms, gap in rows * copies)

    assert read(text(".")) == read(text(" ."))  # a space before the full stop keeps a fact out of any run


def test_a_long_mixed_file_is_read_in_a_few_runs(monkeypatch):
    runs = []
    add_run = FactColumns.add_run
    monkeypatch.setattr(FactColumns, "add_run", lambda self, run: runs.append(add_run(self, run)))
    numbers, examples = parse_program("".join(f'n({k}, "A {k}"). pos(e(k{k})). % note\n' for k in range(5000)))
    assert numbers.columns == (list(range(5000)), [f"A {k}" for k in range(5000)])
    assert list(examples.lines) == list(range(1, 5001))
    assert len(runs) == 3
