"""From a ground program to a decision diagram for each fact, which says in what draws it holds."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

import networkx as nx

from rulelearn.errors import LimitError
from rulelearn.probability.decisions import FALSE, Diagrams, OutOfStepsError
from rulelearn.probability.ground import Clause, Fact, GroundChoice, GroundProgram

Result = TypeVar("Result")

MOST_STEPS = 1_000_000
_FEWEST_STEPS = 10_000


class Compiled(NamedTuple):
    diagrams: Diagrams
    ground_choices: Sequence[GroundChoice]
    """The one that each variable of the diagrams stands for."""
    formulas: Mapping[Fact, int]

    def formula(self, fact: Fact) -> int:
        return self.formulas.get(fact, FALSE)


def with_diagrams(program: GroundProgram, roots: Sequence[Fact], question: Callable[[Compiled], Result]) -> Result:
    """A diagram's size depends on the order of its variables, and no one order suits all programs.

    So several are tried in turn, on a budget that grows.
    """
    layers = _layers(program)
    orders = _orders(program, roots, layers)
    allowed = [_FEWEST_STEPS + 20 * sum(map(len, program.values()))]
    while allowed[-1] < MOST_STEPS:
        allowed.append(min(10 * allowed[-1], MOST_STEPS))
    for steps in allowed:
        for order in orders:
            try:
                return question(_compile(program, [each for layer in layers for each in layer], order, steps))
            except OutOfStepsError:
                continue
    message = f"an exact answer takes more than {allowed[-1]:,} steps: its {len(orders[0]):,} draws are too entangled"
    raise LimitError(message, hint="ask a narrower goal, or make some of the choices certain")


def part_below(program: GroundProgram, roots: Sequence[Fact]) -> GroundProgram:
    return {fact: program[fact] for fact in _breadth_first(program, roots) if fact in program}


def _compile(
    program: GroundProgram, components: Iterable[list[Fact]], order: list[GroundChoice], steps: int
) -> Compiled:
    """Facts that depend on one another start as false, and grow to their least fixpoint."""
    diagrams = Diagrams([each.chances for each in order], steps)
    variables = {ground_choice: place for place, ground_choice in enumerate(order)}
    formulas: dict[Fact, int] = {}

    def conditions(clause: Clause) -> Iterator[int]:
        if clause.ground_choice:
            yield diagrams.equals(variables[clause.ground_choice], clause.outcome)
        yield from (formulas.get(each, FALSE) for each in clause.present)
        yield from (diagrams.negation(formulas.get(each, FALSE)) for each in clause.absent)

    for component in components:
        is_growing = True
        while is_growing:
            is_growing = False
            for fact in component:
                diagrams.spend()
                formula = diagrams.disjunction(diagrams.conjunction(conditions(each)) for each in program[fact])
                is_growing |= len(component) > 1 and formula != formulas.get(fact, FALSE)
                formulas[fact] = formula
    return Compiled(diagrams, order, formulas)


def _layers(program: GroundProgram) -> list[list[list[Fact]]]:
    """The strongly connected components of the facts. Each needs only those of earlier layers."""
    facts = list(program)
    numbers = {fact: number for number, fact in enumerate(facts)}
    graph = nx.DiGraph()
    graph.add_nodes_from(range(len(facts)))
    graph.add_edges_from((numbers[each], numbers[fact]) for fact in facts for each in _needs(program, fact))
    condensed = nx.condensation(graph)
    return [
        [[facts[number] for number in sorted(condensed.nodes[each]["members"])] for each in layer]
        for layer in nx.topological_generations(condensed)
    ]


def _orders(program: GroundProgram, roots: Sequence[Fact], layers: list[list[list[Fact]]]) -> list[list[GroundChoice]]:
    """Depth first suits separate causes. By layer suits processes in time, and paths through a graph."""
    nearness = {fact: place for place, fact in enumerate(_breadth_first(program, roots))}
    by_layer = [
        fact
        for layer in reversed(layers)
        for fact in sorted(
            (each for component in layer for each in component if each in nearness), key=nearness.__getitem__
        )
    ]
    downward = _lotteries(program, (clause for fact in by_layer for clause in program[fact]))
    return [_lotteries(program, _clauses_depth_first(program, roots)), downward, downward[::-1]]


def _lotteries(program: GroundProgram, clauses: Iterable[Clause]) -> list[GroundChoice]:
    """In order of first use. A probabilistic fact counts as used by the clause that needs it."""
    found: dict[GroundChoice | None, None] = {}
    for clause in clauses:
        leaves = (each for fact in clause.facts for each in program.get(fact, ())[:1] if not each.facts)
        found.update(dict.fromkeys(each.ground_choice for each in (clause, *leaves)))
    found.update(dict.fromkeys(clause.ground_choice for own in program.values() for clause in own))
    return [each for each in found if each]


def _clauses_depth_first(program: GroundProgram, roots: Sequence[Fact]) -> Iterator[Clause]:
    pending, seen = [Clause(tuple(roots))], set()
    while pending:
        yield (clause := pending.pop())
        for fact in reversed(clause.facts):
            if fact not in seen:
                seen.add(fact)
                pending += reversed(program.get(fact, ()))


def _breadth_first(program: GroundProgram, roots: Sequence[Fact]) -> Iterator[Fact]:
    pending, seen = deque(roots), set(roots)
    while pending:
        yield (fact := pending.popleft())
        fresh = [each for each in _needs(program, fact) if each not in seen]
        seen.update(fresh)
        pending += fresh


def _needs(program: GroundProgram, fact: Fact) -> list[Fact]:
    return list(dict.fromkeys(each for clause in program.get(fact, ()) for each in clause.facts if each in program))
