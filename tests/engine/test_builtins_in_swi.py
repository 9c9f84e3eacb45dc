"""Every built-in in every mode gives SWI-Prolog's answers, as do the clauses that the Prolog export writes for it."""

import json
import os
import subprocess
import warnings

import pytest

import rulelearn as rl
from rulelearn.api import open_knowledge
from rulelearn.export.swi import to_prolog
from rulelearn.language.builtins import BUILTINS
from rulelearn.sources.options import TableOptions
from rulelearn.values import GroundTerm
from tests.engine.builtin_calls import NUMBERS, OPERATIONS, calls

pytestmark = [pytest.mark.servers, pytest.mark.filterwarnings("ignore::rulelearn.errors.RulelearnWarning")]

# Each line is the JSON of one goal's answers. A text is its code points, and an error is no answer.
PRINTER = """
:- encoding(utf8).
:- style_check(-singleton).
tree(X, Y) :- number(X), !, Y = X.
tree([], [[91, 93]]) :- !.
tree(X, Codes) :- atomic(X), !, atom_codes(X, Codes).
tree(X, [Name|Trees]) :- X =.. [F|Parts], atom_codes(F, Name), maplist(tree, Parts, Trees).
rows(Goal) :-
    term_variables(Goal, Open), findall(Row, (catch(Goal, error(_, _), fail), maplist(tree, Open, Row)), Rows),
    writeq(Rows), nl.
"""


def tree(value):
    if not isinstance(value, GroundTerm):
        return [*map(ord, value)] if isinstance(value, str) else value
    parts = [*map(tree, value.arguments)]
    while value.functor == "[|]" and len(parts) > 2:
        parts[-2:] = [[tree("[|]"), *parts[-2:]]]
    return [tree(value.functor), *parts]


def distinct(rows):
    return sorted({json.dumps(row).replace(".0]", "]").replace(".0,", ",") for row in rows})


def in_swi(goals, folder, program=""):
    lines = "".join(f":- rows(({each})).\n" for each in goals)
    (folder / "goals.pl").write_text(program + PRINTER + lines, encoding="utf-8")
    command = ["swipl", "-f", "none", "-g", "halt", folder / "goals.pl"]
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=120, env=os.environ | {"LC_ALL": "C.UTF-8", "TZ": "UTC"}
    )
    assert done.stderr == ""
    return [json.loads(line) for line in done.stdout.splitlines()]


def written(name, row):
    return f"'{name}'({', '.join(row)})"


def as_swi_takes_it(name, row):
    """It has strings beside atoms, and takes the parts of a date only from a longer term."""
    if name == "date_time_value":
        return (
            written(name, [each.replace(")", ", 0, 0, 0, 0, -, -)") for each in row])
            + f", memberchk({row[0]}, [year, month, day])"
        )
    strings = {"atom_string": [1], "number_string": [1], "split_string": [3]}.get(name, [])
    return written(name, [each.replace("'", '"') if at in strings else each for at, each in enumerate(row)])


@pytest.fixture(scope="module")
def ours():
    knowledge = open_knowledge([], TableOptions())
    with warnings.catch_warnings(action="ignore"):
        return {call: distinct([*map(tree, row)] for row in knowledge.query(written(*call)).rows()) for call in calls()}


def differences(ours, theirs):
    return [
        f"{written(*call)}: {ours[call]}, not {rows}"
        for call, rows in zip(ours, map(distinct, theirs), strict=True)
        if rows != ours[call]
    ]


def test_each_built_in_has_swi_prologs_answers(ours, tmp_path):
    assert differences(ours, in_swi([as_swi_takes_it(*call) for call in ours], tmp_path)) == []


def test_the_export_has_them_too(ours, tmp_path):
    first_calls = {(name, len(row)): written(name, row) for name, row in ours}
    assert len(first_calls) == len(
        {(each.meaning, each.predicate.arity) for each in BUILTINS.values() if each.parameters}
    )
    knowledge = open_knowledge([], TableOptions())
    knowledge.add_text("".join(f"p :- {each}." for each in first_calls.values()))
    program = "".join(to_prolog(knowledge))
    assert differences(ours, in_swi([written(f"rl_call_{name}", row) for name, row in ours], tmp_path, program)) == []


def test_each_function_has_swi_prologs_value(tmp_path):
    """Where it has one: it divides only integers, and raises none to a negative power by `^`."""
    formulas = [
        each.signature.replace("X", f"({x})").replace("Y", f"({y})")
        for each in OPERATIONS
        for x in NUMBERS
        for y in (NUMBERS if len(each.parameters) == 2 else ["0"])
        if each.signature not in ("log(X, Y)", "log2(X)")  # which its version 9.0 lacks
    ]
    kb = rl.load()
    for formula, theirs in zip(formulas, in_swi([f"N is {each}" for each in formulas], tmp_path), strict=True):
        found = [number for (number,) in kb.query(f"N is {formula}")]
        if theirs or not any(sign in formula for sign in ("//", "div", "mod", "rem", "^")):
            assert found == pytest.approx([number for (number,) in theirs], rel=1e-14), formula
