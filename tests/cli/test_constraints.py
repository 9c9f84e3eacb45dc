"""`false :- Body.` in `check` and the REPL."""

from pathlib import Path

from tests.cli.running import output_of, rulelearn

RULES = "older(P, C) :- age(P, A), age(C, B), A > B.\nfalse :- parent(P, C), not older(P, C).\n"
FACTS = "age(ann, 50). age(bob, 20). age(cat, 30). parent(ann, bob).\n"


def check(text, *options):
    Path("kb.dl").write_text(text)
    return rulelearn("check", "kb.dl", *options)


def test_a_constraint_that_holds_is_no_error():
    assert check(RULES + FACTS) == (0, "0 errors, 0 warnings\n", "")


def test_each_binding_comes_with_its_proof():
    code, out, err = check(RULES + FACTS + "parent(bob, cat).")
    assert (code, out) == (1, "1 error, 0 warnings\n")
    assert all(each in err for each in ("broken by 1 binding", "kb.dl:2", "P = bob, C = cat", "fact at kb.dl:4"))
    assert "P = ann" not in err


def test_many_bindings_are_counted_and_a_few_shown():
    _, _, err = check("false :- n(X), n(_), X > 4.\n" + "".join(f"n({n}).\n" for n in range(30)))
    assert "the first 10 of 25 bindings" in err
    assert err.count("X = ") == 10


def test_a_constraint_that_cannot_be_evaluated_is_an_error():
    assert "probabilistic choice" in check("0.5::a. false :- a.").err
    code, _, err = check("n(0). n(Y) :- n(X), Y = X + 1. false :- n(X), X < 0.", "--max-rounds", 5)
    assert code == 1
    assert "after 5 rounds" in err


def test_the_repl_says_what_a_change_breaks_anew():
    Path("kb.dl").write_text(RULES + FACTS + "parent(bob, ann).")
    Path("more.dl").write_text("parent(cat, ann).")
    entries = [":assert age(dan, 1).", ":assert parent(bob, cat).", ":assert age(eve, 2).", ":load more.dl"]
    code, out, err = rulelearn("repl", "kb.dl", stdin="\n".join([*entries, "parent(bob, cat)"]))
    said = [line.partition("broken: ")[2] for line in err.splitlines() if "broken" in line]
    assert (code, out, said) == (0, "true\n", ["P = bob, C = cat", "P = cat, C = ann"])


def test_a_constraint_may_be_typed_before_what_it_uses():
    assert output_of("repl", stdin="false :- p(X), q(X).\n:assert p(1).\n:assert q(2).") == ""


def test_a_table_directive_is_listed_and_saved():
    entries = [":- table p(_, max).", ":assert p(a, 1). p(a, 2).", ":list p", ":save saved.dl"]
    assert ":- table p(_, max)." in output_of("repl", stdin="\n".join(entries))
    assert output_of("repl", "saved.dl", stdin="p(a, 1)\np(a, 2)") == "false\ntrue\n"
