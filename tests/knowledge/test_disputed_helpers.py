import pytest

import rulelearn as rl


def model(name, helper):
    return f":- model(version=1, defines={name}/1). {name}(X) :- recent(X). {helper}"


def test_two_models_share_a_helper_only_if_they_agree_on_it():
    kb = rl.load()
    kb.add("age(a, 1). age(b, 5).")
    kb.add(model("p", "recent(X) :- age(X, A), A < 3."))
    kb.add(model("q", "recent(Y) :- age(Y, B), B < 3."))
    with pytest.raises(rl.RulelearnError, match="define recent/1 in different ways"):
        kb.add(model("q", "recent(X) :- age(X, A), A < 9."))
    assert list(kb.query("p(X), q(X)")) == [("a",)]
