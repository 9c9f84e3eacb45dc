"""Tasks whose answer is recursive, or needs a predicate that the world lacks. The test's scenes are larger."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy.worlds import Literal, Symbol, Truth, World, labelled_examples

RECURSIVE = {
    "closure": "target(AB) :- Q(AB). target(AB) :- R(AC) target(CB).",
    "tested closure": "target(AB) :- R(AB). target(AB) :- R(AC) ?(C) target(CB).",
    "two steps": "target(AB) :- Q(AB). target(AB) :- R(AC) target(CB). target(AB) :- S(CB) target(AC).",
    "reach": "target(A) :- P(A). target(A) :- R(AB) target(B).",
    "tested reach": "target(A) :- P(A). target(A) :- R(AB) ?(A) target(B).",
    "both ends": "target(AB) :- Q(AB). target(AB) :- R(AC) target(CD) S(DB).",
    "two calls": "target(AB) :- Q(AB). target(AB) :- target(AC) R(CD) target(DB).",
}
INVENTED = {
    "disjunction": "helper(AB) :- Q(AB). helper(AB) :- R(AB). target(AB) :- helper(AC) helper(CD) helper(DB).",
    "cycle": "helper(AB) :- R(AB). helper(AB) :- R(AC) helper(CB). target(A) :- helper(AA).",
    "closure between": "helper(AB) :- R(AB). helper(AB) :- R(AC) helper(CB). target(AB) :- P(A) helper(AC) S(CB).",
    "for all": "helper(A) :- R(AB) ?(B). target(A) :- S(AB) not_helper(A).",
    "for all, a step on": "helper(A) :- R(AB) ?(B). target(A) :- S(AB) not_helper(B).",
}
"""Q, R and S stand for relations, either way round, P for a property, and ? for any test of one object."""

_TAUGHT, _TESTED = (60, 12), (40, 30)
"""Scenes, and objects in each."""
_SUCCESSORS = ((0, 1, 1, 1), (0, 1, 2), (0, 1, 1, 2))
_COLOURS = ("red", "green", "blue")
_FEWEST_OF_A_CLASS = 100
_LEAST_EFFECT = 0.02


class Clause(NamedTuple):
    head: Literal
    body: tuple[Literal, ...]

    def __str__(self) -> str:
        return f"{self.head} :- {', '.join(map(str, self.body))}.\n"


def write_planted_program(schemes: Mapping[str, str], folder: Path, seed: int, noise: float = 0.0) -> str:
    """Writes the same files as `write_planted_task`. Seeds take the schemes in turn."""
    random, name = np.random.default_rng(seed), list(schemes)[seed % len(schemes)]
    while True:
        symbols = _draw_symbols(random)
        program = list(_draw_clauses(schemes[name], symbols, random))
        taught, tested = (World(symbols, random, *size) for size in (_TAUGHT, _TESTED))
        if _is_fair(program, taught):
            break
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "planted.pl").write_text("".join(map(str, program)))
    for background, examples, world, flipped in (
        ("bk.pl", "exs.pl", taught, noise),
        ("test_bk.pl", "test.pl", tested, 0),
    ):
        truth = _meaning(program, world)
        (folder / background).write_text("".join(world.facts()))
        (folder / examples).write_text("".join(labelled_examples("a" * (truth.ndim - 1), truth, flipped, random)))
    return f"{name}, size {sum(1 + len(each.body) for each in program)}"


def _draw_symbols(random: np.random.Generator) -> list[Symbol]:
    relations = [Symbol(f"r{at}", "aa", successors=_SUCCESSORS[random.integers(len(_SUCCESSORS))]) for at in range(4)]
    properties = [Symbol(f"p{at}", "a", density=random.uniform(0.1, 0.7)) for at in range(3)]
    return [*relations, *properties, Symbol("colour", "a", values=_COLOURS)]


def _draw_clauses(scheme: str, symbols: Sequence[Symbol], random: np.random.Generator) -> Iterator[Clause]:
    relations = [each.name for each in symbols if each.successors]
    first, other, *_ = random.permutation([each.name for each in symbols if each.density]).tolist()
    tests = [
        Literal(other, ""),
        Literal(other, "", is_negated=True),
        Literal("colour", "", str(random.choice(_COLOURS))),
    ]
    links = {letter: (str(random.choice(relations)), random.choice([1, 1, -1])) for letter in "QRS"}
    test = tests[random.integers(len(tests))]

    def literal(name: str, variables: str) -> Literal:
        if name in links:
            return Literal(links[name][0], variables[:: links[name][1]])
        if name == "?":
            return test._replace(variables=variables)
        return Literal(first if name == "P" else name.removeprefix("not_"), variables, None, name.startswith("not_"))

    for clause in scheme.split(".")[:-1]:
        head, *body = (literal(*each) for each in re.findall(r"([\w?]+)\((\w+)\)", clause))
        yield Clause(head, tuple(body))


def _meaning(program: Sequence[Clause], world: World) -> Truth:
    """The least fixpoint of the helper, and then of the target."""
    known: dict[str, Truth] = {}
    for name in dict.fromkeys(each.head.name for each in program):
        own = [each for each in program if each.head.name == name]
        found = np.zeros_like(world.covered(own[0].head.variables, ()))
        while name not in known or (found != known[name]).any():
            known[name] = found
            found = np.logical_or.reduce([world.covered(head.variables, body, known) for head, body in own])
    return known["target"]


def _is_fair(program: Sequence[Clause], world: World) -> bool:
    """Whether neither class is rare, and every clause and literal matters."""
    truth = _meaning(program, world)
    if min(truth.sum(), (~truth).sum()) < _FEWEST_OF_A_CLASS:
        return False
    wrong = (_meaning(each, world) != truth for each in _simpler(program))
    return all(each[truth].mean() + each[~truth].mean() >= 2 * _LEAST_EFFECT for each in wrong)


def _simpler(program: Sequence[Clause]) -> Iterator[list[Clause]]:
    for at, (head, body) in enumerate(program):
        before, after = program[:at], program[at + 1 :]
        if any(each.head.name == head.name for each in (*before, *after)):
            yield [*before, *after]
        yield from ([*before, Clause(head, body[:gone] + body[gone + 1 :]), *after] for gone in range(len(body)))
