import random
import re

import pytest
from problog.learning.lfi import read_examples, run_lfi
from problog.program import PrologString

import rulelearn as rl

ALARM = """\
t(0.5)::burglary.  % seldom
0.2::quake.
t(0.5)::alarm :- burglary.
t(0.5)::alarm :- quake.
t(0.4)::sky(blue); t(0.3)::sky(grey); t(0.3)::sky(red).
t(0.5)::calls(P) :- alarm, person(P).
person(ann). person(bob).
"""


def learned(tmp_path, program, examples, name="examples.pl"):
    (tmp_path / "program.pl").write_text(program)
    (tmp_path / name).write_text(examples)
    return rl.learn_probabilities(tmp_path / "program.pl", tmp_path / name)


def numbers(text):
    return [float(each) for each in re.findall(r"([\d.e-]+)::", text)]


def alarm_examples(seed, count):
    draw = random.Random(seed)
    for _ in range(count):
        world = {"burglary": draw.random() < 0.4, "quake": draw.random() < 0.2}
        world["alarm"] = (world["burglary"] and draw.random() < 0.8) or (world["quake"] and draw.random() < 0.5)
        world |= {f"calls({each})": world["alarm"] and draw.random() < 0.7 for each in ("ann", "bob")}
        seen = {atom: holds for atom, holds in world.items() if draw.random() < 0.7}
        yield seen | {f"sky({draw.choice(['blue', 'blue', 'grey', 'red'])})": True}


def as_evidence(examples):
    blocks = (
        "".join(f"evidence({atom}, {str(holds).lower()}).\n" for atom, holds in each.items()) for each in examples
    )
    return "-----\n".join(blocks)


def test_the_numbers_are_those_of_problog(tmp_path):
    ours = numbers(learned(tmp_path, ALARM, as_evidence(alarm_examples(1, 14))))
    examples = list(read_examples(str(tmp_path / "examples.pl")))
    *_, problem = run_lfi(PrologString(ALARM), examples, min_improv=1e-5, normalize=True)
    assert sorted(ours) == pytest.approx(sorted(numbers(problem.get_model())), abs=5e-3)


def test_a_table_says_the_same_as_evidence(tmp_path):
    examples = list(alarm_examples(2, 30))
    atoms = sorted({atom for each in examples for atom in each})
    rows = [atoms, *([str(each.get(atom, "")) for atom in atoms] for each in examples)]
    table = "".join(",".join(row) + "\n" for row in rows)
    assert learned(tmp_path, ALARM, table, "examples.csv") == learned(tmp_path, ALARM, as_evidence(examples))


def test_only_the_numbers_change(tmp_path):
    text = learned(
        tmp_path, "% Coins\nt( _ ) :: heads(C).  % bent\n", as_evidence([{"heads(1)": True, "heads(2)": False}])
    )
    assert text.splitlines()[1:] == ["% Coins", "0.5 :: heads(C).  % bent"]
    assert text.startswith("% Probabilities learned from 1 example; log-likelihood -1.38629.")


@pytest.mark.parametrize(
    ("program", "examples", "expected"),
    [
        ("t(_)::a; t(_)::b.", [{"a": True}, {"a": False}, {"a": False}, {"b": True}], [0.25, 0.75]),
        ("t(_)::a; t(_)::b.", [{"a": True}, {"b": True}, {"b": True}, {"a": False, "b": False}], [0.25, 0.5]),
        ("0.4::a; t(_)::b; t(_)::c.", [{"b": True}, {"c": True}, {"c": True}], [0.4, 0.2, 0.4]),
        ("t(0)::a. 0.5::b :- a.", [{"b": True}, {"b": False}, {"b": False}, {"b": False}], [0.5, 0.5]),
    ],
)
def test_the_likeliest_numbers(tmp_path, program, examples, expected):
    assert numbers(learned(tmp_path, program, as_evidence(examples))) == pytest.approx(expected, abs=2e-3)


def test_a_choice_that_no_example_bears_on_is_left(tmp_path):
    with pytest.warns(rl.RulelearnWarning, match="no example bears"):
        assert learned(tmp_path, "t(_)::a. t(_)::b.", "evidence(a).").endswith("1::a. t(_)::b.")


@pytest.mark.parametrize(
    ("program", "examples", "message", "line"),
    [
        ("t(_)::a. b :- a.", "evidence(a).\n---\nevidence(b).\nevidence(a, false).", "impossible", 3),
        ("t(_)::a.", "evidence(a).\n---\nevidence(aa).", "nothing defines aa/0", 3),
        ("t(_)::a(1).", "---\na(1).", "only evidence", 2),
        ("p(1).\nt(_, X)::a(X) :- p(X).", "", r"is t\(_\)", 2),
        ("t(0.7)::a; t(0.7)::b.", "", "add up to 1.4", 1),
    ],
)
def test_refusals_name_the_line(tmp_path, program, examples, message, line):
    with pytest.raises(rl.RulelearnError, match=message) as caught:
        learned(tmp_path, program, examples)
    assert caught.value.origin.line == line


def test_a_goal_waits_for_its_probabilities():
    kb = rl.load()
    kb.add("t(0.3)::a. 0.5::b. c :- a.")
    assert kb.probability("b") == {(): 0.5}
    with pytest.raises(rl.RulelearnError, match="not been learned"):
        kb.probability("c")
