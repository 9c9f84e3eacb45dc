"""A user's rules with terms, built-ins and control serve as attributes, and travel with the model."""

import pytest

import rulelearn as rl

WORDS = ["ab", "abc", "level", "noon", "rules", "x", "refer", "tables"]
DEFINITIONS = {
    "built-in": "good(R) :- word(R, W), atom_length(W, N), N > 3.",
    "alternative": "good(R) :- word(R, W), (W = noon ; W = level ; \\+ (atom_length(W, N), N < 5)).",
    "cut": "size(N, big) :- N > 3, !. size(_, small). good(R) :- word(R, W), atom_length(W, N), size(N, S),"
    " size(9, T), S = T.",
    "list": "len([], 0). len([_|T], N) :- len(T, M), N is M + 1."
    " good(R) :- word(R, W), atom_chars(W, L), len(L, N), N > 3.",
}


@pytest.mark.parametrize("learner", ["rules", "naive_bayes"])
@pytest.mark.parametrize("definition", DEFINITIONS.values(), ids=DEFINITIONS)
def test_the_model_alone_predicts_by_them(tmp_path, definition, learner):
    labels = {f"r{row}": "yes" if len(WORDS[row % 8]) > 3 else "no" for row in range(40)}
    rows = "".join(f"{key},{WORDS[row % 8]},{label}\n" for row, (key, label) in enumerate(labels.items()))
    (table := tmp_path / "words.csv").write_text("id,word,y\n" + rows)
    kb = rl.load(table)
    kb.add(definition + " unused([X|_], X). nat(z). nat(s(N)) :- nat(N).")
    rl.learn(kb, target="y", learner=learner, ignore=["word"]).save(tmp_path / "model.dl")
    model = rl.load_model(tmp_path / "model.dl")
    assert model.predict(table) == model.predict(kb) == labels
    assert "dynamic" not in str(model)


def test_a_rule_with_alternatives_reads_no_future(tmp_path):
    days = [f"2024-{1 + row // 28:02}-{1 + row % 28:02}" for row in range(60)]
    cases = "".join(f"c{row},{day},{'yes' if row % 2 else 'no'}\n" for row, day in enumerate(days))
    (tmp_path / "cases.csv").write_text("case_id,opened,y\n" + cases)
    notes = "".join(f"n{row},c{row},2025-01-{1 + row % 28:02},{'late' if row % 2 else 'fine'}\n" for row in range(60))
    (tmp_path / "notes.csv").write_text("note_id,case_id,written,kind\n" + notes)
    kb = rl.load(tmp_path)
    kb.add("told(R) :- cases(R), (notes_case_id(N, R), notes_kind(N, late) ; cases_opened(R, never)).")
    assert len(set(rl.learn(kb, target="cases.y", as_of="opened").predict(kb).values())) == 1
