"""Folding: the same program in fewer literals, or within the limits of a bias, by naming parts of its bodies."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, combinations, groupby, islice, permutations, product

from rulelearn.language.names import FreshNames
from rulelearn.language.printer import show
from rulelearn.language.renaming import substituted
from rulelearn.language.syntax import Atom, Body, Literal, Predicate, Rule, Variable, atoms, variables
from rulelearn.search.invention.vocabulary import SELF, free_names, stem_of, stem_of_cases
from rulelearn.search.refinement import ANYTHING, variable
from rulelearn.search.rewriting import is_safe, is_within, renamed, substitute_in_rule, with_blanks
from rulelearn.tasks.relational import RelationalTask

_LONGEST_PART, _MOST_PARTS, _MOST_ORDERS = 4, 200, 24
"""The parts of a body grow with a power of its length, and its orders with a factorial."""

Fold = tuple[str, list[Rule]]
"""A program in which the new helper is called `SELF`, after the stem of a name for it."""


def folded(rules: Sequence[Rule], task: RelationalTask) -> list[Rule]:
    """With helpers for repeated parts, and for rules that differ in one literal, wherever that saves literals."""

    def size(program: Sequence[Rule]) -> tuple[int, int]:
        return _excess(program, task), sum(len(rule.body) + 1 for rule in program)

    program, names = list(rules), free_names(task, rules)
    while True:
        least = 1 if _excess(program, task) else 2
        folds = chain(_disjunctions(program, task.target), _conjunctions(program, task.target, least))
        allowed = (each for each in folds if len(each[1]) <= (task.bias.most_rules or len(each[1])))
        best = min(allowed, key=lambda each: size(each[1]), default=None)
        if best is None or size(best[1]) >= size(program):
            return program
        program = _named(*best, names)


def _excess(program: Sequence[Rule], task: RelationalTask) -> int:
    """The literals of the rules that are outside the bias."""
    return sum(len(rule.body) for rule in program if not is_within(rule, task.bias))


def _named(stem: str, program: list[Rule], names: FreshNames) -> list[Rule]:
    unnamed, name = program[-1].head.predicate, names.fresh(stem)
    return [renamed(rule, unnamed, name) for rule in program]


def alternatives(program: Sequence[Rule], target: Predicate) -> dict[Rule, dict[Rule, Rule]]:
    """Rules that are the same but for one atom: by the one rule that could replace them, each with its case."""
    alike: dict[Rule, dict[Rule, Rule]] = {}
    for rule in program:
        for at, atom in enumerate(rule.body):
            if isinstance(atom, Atom) and atom.predicate not in (target, rule.head.predicate):
                rest = (*rule.body[:at], *rule.body[at + 1 :])
                names = _numbering(variables(rule.head), rest, lambda _: True)
                shared = sorted(names.keys() & set(variables(atom)), key=lambda each: names[each].name)
                call = Atom(SELF, tuple(shared))
                caller = substitute_in_rule(Rule(rule.head, (*rest, call)), names)
                caller = Rule(caller.head, tuple(sorted(caller.body, key=show)))
                alike.setdefault(caller, {})[rule] = Rule(call, (atom,))
    return dict(_in_order_of_first(caller, cases) for caller, cases in alike.items() if len(cases) > 1)


def _in_order_of_first(caller: Rule, cases: dict[Rule, Rule]) -> tuple[Rule, dict[Rule, Rule]]:
    """With the helper's arguments in the order in which its first case has them."""
    first = next(iter(cases.values()))
    order = [first.head.terms.index(each) for each in dict.fromkeys(variables(*first.body)) if each in first.head.terms]

    def reordered(call: Atom) -> Atom:
        return Atom(SELF, tuple(call.terms[at] for at in order))

    body = (reordered(each) if isinstance(each, Atom) and each.name == SELF else each for each in caller.body)
    return Rule(caller.head, tuple(body)), {rule: Rule(reordered(case.head), case.body) for rule, case in cases.items()}


def _disjunctions(program: Sequence[Rule], target: Predicate) -> Iterator[Fold]:
    for caller, cases in alternatives(program, target).items():
        # Rules that share only one literal, such as a type, have too little in common to be one idea.
        if len(caller.body) > 2 and next(iter(cases.values())).head.terms:
            first = next(iter(cases))
            kept = [caller if rule is first else rule for rule in program if rule is first or rule not in cases]
            yield stem_of_cases(list(cases.values())), [*kept, *cases.values()]


def _conjunctions(program: Sequence[Rule], target: Predicate, least_uses: int) -> Iterator[Fold]:
    """A part that stands in several places is stated once."""
    places: dict[Rule, list[tuple[int, Body, Atom]]] = {}
    for number, rule in enumerate(program):
        for part, call, definition in _parts(rule, target):
            places.setdefault(definition, []).append((number, part, call))
    for definition, found in places.items():
        if len(found) < least_uses:
            continue
        rules = list(program)
        for number, part, call in found:
            if set(part) <= set(body := rules[number].body):
                rest = (call if each == part[0] else each for each in body if each not in part[1:])
                rules[number] = Rule(rules[number].head, tuple(rest))
        yield stem_of(found[0][1]), [*rules, with_blanks(definition)]


def _parts(rule: Rule, target: Predicate) -> Iterator[tuple[Body, Atom, Rule]]:
    """Each part of a body that can stand alone, the call that would replace it, and its definition."""
    own = (target, rule.head.predicate)
    literals = [each for each in rule.body if all(atom.predicate not in own for atom in atoms(each))]
    sizes = range(2, min(_LONGEST_PART + 1, len(rule.body)))
    parts = (part for size in sizes for part in combinations(literals, size) if _hangs_together(part))
    for part in islice(parts, _MOST_PARTS):
        outside = set(variables(rule.head, *(each for each in rule.body if each not in part)))
        names = _numbering((), part, outside.__contains__)
        call = Atom(SELF, tuple(each for each in names if each in outside))
        definition = substitute_in_rule(Rule(call, part), names)
        if call.terms and is_safe(definition):
            yield part, call, Rule(definition.head, tuple(sorted(definition.body, key=show)))


def _hangs_together(part: Body) -> bool:
    linked, left = set(variables(part[0])) - {ANYTHING}, list(part[1:])
    while near := [each for each in left if linked.intersection(variables(each))]:
        linked |= set(variables(*near)) - {ANYTHING}
        left = [each for each in left if each not in near]
    return not left


def _numbering(
    first: Iterable[Variable], body: Body, is_shared: Callable[[Variable], bool]
) -> dict[Variable, Variable]:
    """Names for the variables that are the same for bodies which differ only in order and names."""

    def shape(literal: Literal) -> str:
        return show(substituted(literal, dict.fromkeys((each.name for each in variables(literal)), ANYTHING)))

    def numbered(order: Sequence[Literal]) -> dict[Variable, Variable]:
        seen = dict.fromkeys(each for each in (*fixed, *variables(*order)) if each != ANYTHING)
        return {each: variable(number) for number, each in enumerate(seen)}

    def text(order: Sequence[Literal]) -> tuple[list[str], list[bool]]:
        names = numbered(order)
        terms = {old.name: new for old, new in names.items()}
        return [show(substituted(each, terms)) for each in order], [not is_shared(each) for each in names]

    fixed = list(first)
    groups = [list(islice(permutations(group), _MOST_ORDERS)) for _, group in groupby(sorted(body, key=shape), shape)]
    orders = [list(chain(*each)) for each in islice(product(*groups), _MOST_ORDERS)]
    return numbered(min(orders, key=text) if len(orders) > 1 else orders[0])
