"""Random programs with terms and control have the answers that tabled SWI-Prolog gives them."""

import random
import subprocess

import pytest

from rulelearn.errors import ProgramError
from rulelearn.knowledge.base import Knowledge

VALUES = ["a", "b", "1", "f(a)", "f(b)", "[a]", "[b,1]", "g(a,f(b))"]
SIZE = 5


class Writer:
    """Each body binds a variable before it tests it, as Prolog needs. Only a positive call may be recursive."""

    def __init__(self, seed):
        self.random, self.names = random.Random(seed), (f"V{each}" for each in range(10_000))

    def program(self):
        pick = self.random.choice
        lines = [f"d({each})." for each in VALUES]
        lines += sorted({f"p0({pick(VALUES)},{pick(VALUES)})." for _ in range(12)})
        for level in range(1, SIZE):
            cuts = self.random.random() < 0.3
            lines += [] if cuts else [f":- table p{level}/2."]
            for _ in range(self.random.randint(1, 3)):
                if cuts:
                    head, guard = pick(["X", "X", "f(X)", "[X|_]"]), self.body(["X"], level, 1, False)
                    lines.append(f"c{level}({head},Y) :- {guard}, !, {self.binder('Y', ['X'], level, 1, False)}.")
                else:
                    first, second = self.binder("X", [], level, 1, True), self.binder("Y", ["X"], level, 2, True)
                    lines.append(f"p{level}(X,Y) :- {first}, {second}, {self.body(['X', 'Y'], level, 2, True)}.")
            lines += [f"c{level}(_,none).", f"p{level}(X,Y) :- d(X), c{level}(X,Y)."] if cuts else []
        return "\n".join(lines) + "\n"

    def call(self, first, second, level, may_recur):
        return f"p{self.random.randrange(level + may_recur)}({first},{second})"

    def binder(self, name, known, level, depth, may_recur):
        other = self.random.choice([*known, "_", self.random.choice(VALUES)])

        def inner():
            return self.binder(name, known, level, depth - 1, may_recur)

        match self.random.randrange(8 if depth else 4):
            case 0:
                return f"{name} = {self.random.choice([*known, *VALUES])}"
            case 1:
                return self.call(self.random.choice([f"f({name})", f"[{name}|_]"]), other, level, False)
            case 2 | 3:
                return self.call(other, name, level, may_recur)
            case 4 | 5:
                return f"({inner()} ; {inner()})"
            case 6:
                return f"({self.body(known, level, depth - 1, False)} -> {inner()} ; {inner()})"
        item, items = next(self.names), next(self.names)
        goal = f"(p0({item},_) ; member({item},[a,a]))" if not known else f"d({item}), {item} \\== {known[0]}"
        return f"findall({item},({goal}),{items}), length({items},N{item}), {name} = N{item}"

    def body(self, known, level, depth, may_recur):
        some = self.random.choice(known or VALUES)

        def inner(more=(), recurs=False):
            return self.body([*known, *more], level, depth - 1, recurs)

        new = next(self.names)
        found = self.binder(new, known, level, 0, False)
        match self.random.randrange(11 if depth else 4):
            case 0:
                return f"{some} {self.random.choice(['==', chr(92) + '=='])} {self.random.choice([*known, *VALUES])}"
            case 1:
                return f"{some} \\= {self.random.choice(['f(_)', '[_|_]', 'g(_,f(_))'])}"
            case 2:
                return "\\+ " + self.call(some, self.random.choice(["_", "f(_)", *known]), level, False)
            case 3:
                return self.call(some, "_", level, may_recur)
            case 4 | 5:
                return f"({inner(recurs=may_recur)} ; {inner(recurs=may_recur)})"
            case 6:
                return f"\\+ ({found}, {inner([new])})"
            case 7:
                return f"forall({found}, ({inner([new])}))"
            case 8:
                return f"({found} {self.random.choice(['->', '*->', '*->'])} {inner([new])} ; {inner()})"
            case 9:
                return f"({inner()} -> {inner()} ; {inner()} -> {inner(recurs=may_recur)})"
        return f"{found}, {inner([new], may_recur)}"


def in_prolog(program, path):
    path.write_text(":- style_check(-singleton), style_check(-no_effect), style_check(-discontiguous).\n" + program)
    goal = ",".join(f"forall(p{each}(X,Y),(writeq([{each},X,Y]),nl))" for each in range(SIZE))
    done = subprocess.run(
        ["swipl", "-f", "none", "-g", goal, "-t", "halt", path], capture_output=True, text=True, timeout=60, check=True
    )
    return set(done.stdout.split())


@pytest.mark.servers
@pytest.mark.filterwarnings("ignore::rulelearn.errors.RulelearnWarning")
def test_random_programs(tmp_path):
    seeds, refusals = range(60), []
    for seed in seeds:
        program, knowledge = Writer(seed).program(), Knowledge()
        knowledge.add_text(program)
        try:
            rows = [(each, *row) for each in range(SIZE) for row in knowledge.query(f"p{each}(X, Y)")]
        except ProgramError as error:
            refusals.append(error.message)
            continue
        ours = {f"[{level},{first},{second}]".replace(" ", "") for level, first, second in rows}
        assert ours == in_prolog(program, tmp_path / "program.pl"), program
    assert all("whichever it found first" in each for each in refusals)
    assert len(refusals) < len(seeds) / 4
