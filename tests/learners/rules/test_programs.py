"""Programs over lists and numbers, judged by Python on longer cases than were taught."""

import random

import pytest

import rulelearn as rl

BACKGROUND = """
first([H|_], H).  rest([_|T], T).  join(H, T, [H|T]).  nil([]).  nought(0).
odd(N) :- 1 is N mod 2.
less_one(A, B) :- B is A - 1.
sum(A, B, C) :- C is A + B.
"""


def a_list(chance, longest):
    return [chance.randrange(50) for _ in range(chance.randint(1, longest))]


FUNCTIONS = {
    "total": (lambda chance, n: [a_list(chance, n)], sum),
    "doubled": (lambda chance, n: [a_list(chance, n)], lambda items: [2 * each for each in items]),
    "odd ones": (lambda chance, n: [a_list(chance, n)], lambda items: [each for each in items if each % 2]),
    "triangle": (lambda chance, n: [chance.randint(1, 3 * n)], lambda n: n * (n + 1) // 2),
    "appended": (lambda chance, n: [a_list(chance, n), a_list(chance, n)], lambda front, back: front + back),
}


def called(inputs, output):
    return f"f({', '.join(map(str, [*inputs, output]))})"


def taught(name, count, flipped=0):
    (draw, function), chance = FUNCTIONS[name], random.Random(name)
    cases = [draw(chance, 6) for _ in range(2 * count)]
    right = [called(each, function(*each)) for each in cases[:count]]
    wrong = [called(each, function(*draw(chance, 6))) for each in cases[count:]]
    wrong = [
        each for each, inputs in zip(wrong, cases[count:], strict=True) if each != called(inputs, function(*inputs))
    ]
    right[:flipped], wrong[:flipped] = wrong[:flipped], right[:flipped]
    return "".join([*(f"pos({each}). " for each in right), *(f"neg({each}). " for each in wrong)])


def learned(program, **options):
    kb = rl.load()
    kb.add(program)
    kb.add(model := rl.learn(kb, **options))
    return kb, str(model)


def assert_computes(kb, name):
    (draw, function), chance = FUNCTIONS[name], random.Random(1)
    for inputs in (draw(chance, 15) for _ in range(10)):
        assert [str(each) for (each,) in kb.query(called(inputs, "X"))] == [str(function(*inputs))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_ten_examples_of_each_label_teach_a_function(name):
    assert_computes(learned(BACKGROUND + taught(name, 10))[0], name)


def test_wrong_labels_are_left_as_mistakes():
    kb, text = learned(BACKGROUND + taught("doubled", 20, flipped=2), beam=1)
    assert_computes(kb, "doubled")
    assert "covers 18 of 20 positive" in text


def test_background_that_runs_away_or_overflows_only_fails():
    hostile = "up(A, B) :- C is A + 1, up(C, B). huge(A, B) :- B is A * 9223372036854775807. "
    assert_computes(learned(BACKGROUND + hostile + taught("total", 10))[0], "total")


@pytest.mark.parametrize("learner", ["rules", "optimal"])
@pytest.mark.parametrize("addend", [1, 7])
def test_a_built_in_that_the_bias_names(tmp_path, addend, learner):
    (bias := tmp_path / "bias.pl").write_text("head_pred(f, 2). body_pred(plus, 3).")
    examples = "".join(f"pos(f({n}, {n + addend})). neg(f({n}, {n + 2})). " for n in range(3, 30, 4))
    assert list(learned(examples, bias=bias, learner=learner)[0].query("f(100, Y)")) == [(100 + addend,)]


def test_one_positive_teaches_a_robot_its_moves():
    moves = "right(at(X, Y), at(Z, Y)) :- X < 9, Z is X + 1. up(at(X, Y), at(X, Z)) :- Y < 9, Z is Y + 1. "
    kb, _ = learned(moves + "pos(f(at(0, 0), at(3, 1))).")
    assert list(kb.query("f(at(2, 5), P)")) == [("at(5, 6)",)]


def test_a_test_with_two_base_rules():
    chance = random.Random(0)
    lists = [[chance.randrange(12) for _ in range(chance.randint(1, 7))] for _ in range(40)]
    examples = "".join(f"{'pos' if {6, 9} & set(each) else 'neg'}(f({each})). " for each in lists)
    kb, _ = learned(BACKGROUND + "six(6). nine(9). " + examples)
    assert [bool(kb.query(f"f({[*range(20, 40), last, 1]})")) for last in (5, 6, 7, 9)] == [False, True, False, True]


def test_joins_can_use_a_rule_that_needs_its_arguments():
    chance = random.Random(0)
    things = {f"t{n}": (f"p{n}", chance.randrange(100)) for n in range(60)}
    facts = "".join(f"part({thing}, {part}). size({part}, {size}). " for thing, (part, size) in things.items())
    examples = "".join(f"{'neg' if size % 3 else 'pos'}(f({thing})). " for thing, (_, size) in things.items())
    kb, _ = learned("thirds(N) :- 0 is N mod 3. " + facts + examples)
    kb.add("part(a, pa). size(pa, 300). part(b, pb). size(pb, 301).")
    assert kb.query("f(a)") and not kb.query("f(b)")


def test_when_nothing_fits_the_model_says_what_was_searched():
    chance = random.Random(0)
    examples = "".join(f"{label}(f({a_list(chance, 4)}, 99)). " for label in ["pos", "neg"] * 15)
    assert "no program without a mistake" in learned("rest([_|T], T). " + examples, beam=1)[1]
