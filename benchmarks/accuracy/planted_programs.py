"""Relational tasks whose answer is known: a random program labels the objects, or pairs, of a random world."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import TypeVar

import numpy as np

from benchmarks.accuracy.worlds import MOST_OF_A_CLASS, Literal, Symbol, Truth, World, draw_symbols, labelled_examples

Item = TypeVar("Item")

SHAPES = ("chain", "tree", "cycle", "plateau")
"""Of a program's longest clause. A plateau is a chain in which no literal but the last excludes any example."""
MOST_CLAUSES, MOST_LITERALS = 4, 8
_FEWEST_OF_A_CLASS = 250
_LEAST_EFFECT = 0.02
"""The share of examples that dropping any literal or clause must mislabel, so that 99% right needs them all."""
_ATTEMPTS = 60


@dataclass(frozen=True)
class Program:
    types: str
    bodies: tuple[tuple[Literal, ...], ...]

    @property
    def head(self) -> str:
        return ascii_uppercase[: len(self.types)]

    def __str__(self) -> str:
        return "".join(f"{Literal('target', self.head)} :- {', '.join(map(str, body))}.\n" for body in self.bodies)


def write_planted_task(folder: Path, seed: int, most_literals: int = MOST_LITERALS, noise: float = 0.0) -> str:
    """Writes a task, and says in a few words what was planted. A seed plants the same program at any noise.

    `bk.pl` and `exs.pl` are to learn from, `test_bk.pl` and `test.pl` are a fresh world with no noise, and
    `planted.pl` is the answer.
    """
    random = np.random.default_rng(seed)
    arity, shape = int(random.integers(1, 3)), _pick(SHAPES, random)
    longest = int(random.integers(2, most_literals + 1))
    lengths = [longest, *random.integers(2, longest + 1, random.integers(MOST_CLAUSES)).tolist()]
    program = None
    while program is None:
        symbols = draw_symbols(random)
        world = World(symbols, random)
        program = _draw_program(symbols, world, arity, shape, lengths, random)
        if program is None and len(lengths) > 1 and random.random() < 0.2:  # some shapes leave no room for so many
            lengths.pop()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "planted.pl").write_text(str(program))
    splits = (("bk.pl", "exs.pl", world, noise), ("test_bk.pl", "test.pl", World(symbols, random), 0.0))
    for background, examples, each, flipped in splits:
        (folder / background).write_text("".join(each.facts()))
        (folder / examples).write_text("".join(_examples(program, each, flipped, random)))
    return f"target/{arity} {shape} {'+'.join(map(str, lengths))}"


def _draw_program(
    symbols: Sequence[Symbol], world: World, arity: int, shape: str, lengths: Sequence[int], random: np.random.Generator
) -> Program | None:
    types = "".join(_pick(symbols, random).types[0] for _ in range(arity))
    program = Program(types, ())
    for number, length in enumerate(lengths, 1):
        for _ in range(_ATTEMPTS):
            body = _draw_body(symbols, types, shape if number == 1 else _pick(SHAPES, random), length, random)
            longer = Program(types, (*program.bodies, body))
            if body and _is_fair(longer, world, number / len(lengths)):
                program = longer
                break
        else:
            return None
    return program


def _draw_body(
    symbols: Sequence[Symbol], head_types: str, shape: str, length: int, random: np.random.Generator
) -> tuple[Literal, ...]:
    """Steps to new variables, literals that close a path, and tests. Empty if the types allow no such clause."""
    types, body = {"A": head_types[0]}, []
    is_binary = len(head_types) == 2
    closings = min(is_binary + (shape == "cycle"), length)
    if shape == "plateau":
        tests = 1 - closings
    else:
        tests = int(random.integers(0 if closings else 1, (length - closings + 1) // 2 + 1))
    relations = [symbol for symbol in symbols if symbol.successors]
    for new in ascii_uppercase[len(head_types) :][: length - closings - tests]:
        old = _pick(list(types), random) if shape == "tree" else list(types)[-1]
        steps = [(each, 0) for each in relations if each.types[0] == types[old]]
        if shape == "plateau":
            steps = [step for step in steps if 0 not in step[0].successors]
        else:
            steps += [(each, 1) for each in relations if each.types[1] == types[old]]
        symbol, start = _pick(steps, random)
        types[new] = symbol.types[1 - start]
        body.append(Literal(symbol.name, new + old if start else old + new))
    last = list(types)[-1]
    if is_binary:
        types["B"] = head_types[1]
    for number in range(closings):
        others = ["B"] if is_binary and number == 0 else [each for each in types if each != last]
        pairs = [pair for other in others for pair in (last + other, other + last)]
        links = [
            Literal(each.name, pair)
            for pair in pairs
            for each in relations
            if each.types == types[pair[0]] + types[pair[1]]
        ]
        if not links:
            return ()
        body.append(_pick(links, random))
    for _ in range(tests):
        leaves = [each for each in types if each not in "AB" and sum(each in old.variables for old in body) == 1]
        variable = leaves[-1] if leaves else _pick(list(types), random)
        symbol = _pick([each for each in symbols if each.types == types[variable]], random)
        body.append(Literal(symbol.name, variable, _pick(symbol.values, random) if symbol.values else None))
    return tuple(body)


def _is_fair(program: Program, world: World, share_drawn: float) -> bool:
    """Whether neither class is rare, every part of the program matters, and there is room for the clauses to come."""
    covers = [world.covered(program.head, body) for body in program.bodies]
    truth = np.logical_or.reduce(covers)
    positives, negatives = int(truth.sum()), int((~truth).sum())
    if not _FEWEST_OF_A_CLASS * share_drawn <= positives <= (truth.size - _FEWEST_OF_A_CLASS) * share_drawn:
        return False
    drawn = np.minimum([negatives, positives], MOST_OF_A_CLASS)
    weights = (drawn / drawn.sum() / [negatives, positives])[truth.astype(int)]
    for number, body in enumerate(program.bodies):
        others = np.sum(covers, axis=0) > covers[number]
        if weights[truth & ~others].sum() < 2 * _LEAST_EFFECT:
            return False
        for dropped in range(len(body)):
            wider = world.covered(program.head, body[:dropped] + body[dropped + 1 :])
            if weights[wider & ~truth].sum() < _LEAST_EFFECT:
                return False
    return True


def _examples(program: Program, world: World, noise: float, random: np.random.Generator) -> list[str]:
    truth: Truth = np.logical_or.reduce([world.covered(program.head, body) for body in program.bodies])
    return labelled_examples(program.types, truth, noise, random)


def _pick(items: Sequence[Item], random: np.random.Generator) -> Item:
    return items[int(random.integers(len(items)))]
