"""The helpers that are worth a try, as the types and the rules of a first program suggest them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, islice, product

import numpy as np

from rulelearn.language.renaming import substituted
from rulelearn.language.syntax import Atom, Body, Negation, Predicate, Rule, Variable, atoms, variables
from rulelearn.search.invention.folding import alternatives
from rulelearn.search.invention.vocabulary import SELF, Helper, Vocabulary, stem_of, stem_of_cases
from rulelearn.search.refinement import ANYTHING, variable
from rulelearn.search.rewriting import is_safe
from rulelearn.tasks.bias import Mode
from rulelearn.tasks.relational import RelationalTask
from rulelearn.values import Value

X, Y, Z = map(Variable, "XYZ")

_MOST_UNIONS, _MOST_CLOSURES, _MOST_WITNESSES = 4, 24, 100
_FEW_ALIKE = 4
"""Among more predicates of one type, only those that the first program calls are paired."""
_FEW_CONSTANTS = 6


def unions(vocabulary: Vocabulary, rules: Sequence[Rule]) -> list[Helper]:
    """Disjunctions of predicates with the same types, and links that hold either way."""
    task = vocabulary.task
    called = {atom.predicate for rule in rules for atom in atoms(*rule.body)}
    alike: dict[tuple[str, ...], list[Predicate]] = {}
    for mode in task.bias.body:
        if not all(slot.is_attribute for slot in mode.slots[1:]):
            alike.setdefault(tuple(slot.type for slot in mode.slots), []).append(mode.predicate)
    sets: list[tuple[Predicate, ...]] = []
    for group in alike.values():
        used = tuple(each for each in group if each in called)
        sets += [used] if 1 < len(used) <= _FEW_ALIKE else []
        sets += combinations(group if len(group) <= _FEW_ALIKE else used, 2)
        sets += [tuple(group)] if 2 < len(group) <= _FEW_ALIKE else []
    ranked = sorted(dict.fromkeys(sets), key=lambda each: len(set(each) - called))[:_MOST_UNIONS]
    links = sorted(_links(task), key=lambda link: link.predicate not in called)[:_MOST_UNIONS]
    found = [vocabulary.define(stem_of_cases(each), each) for each in _interchanged(rules, task.target)]
    found += [*(_union(vocabulary, each) for each in ranked), *(_either_way(vocabulary, each) for each in links)]
    return list({each.mode: each for each in found if each}.values())


def closures(vocabulary: Vocabulary, disjunctions: Sequence[Helper]) -> list[Helper]:
    """The transitive closures of the links: plain ones first, then those under a constant or a test."""
    task = vocabulary.task
    links = _links(task)
    joined = [Atom(each.mode.predicate.name, (X, Y)) for each in disjunctions if _is_link(each.mode)]
    plain: list[Body] = [(link,) for link in (*links, *joined, *_labelled_links(task))]
    proposed = chain(((step, step) for step in plain), _tested_steps(task, links))
    return list(filter(None, (_closure(vocabulary, *each) for each in islice(proposed, _MOST_CLOSURES))))


def witnesses(vocabulary: Vocabulary) -> list[Helper]:
    """That a thing has a part which fails a test, or passes it. Negated, they speak of all its parts."""
    task = vocabulary.task
    bodies = (
        (Atom(mode.predicate.name, terms), test)
        for part, terms in ((1, (X, Y)), (0, (Y, X)))
        for mode in task.bias.body
        if len(mode.slots) == 2 and not any(slot.is_attribute for slot in mode.slots)
        for test in _tests(task, mode.slots[part].type)
    )
    found = (_conjunction(vocabulary, (X,), body) for body in islice(bodies, _MOST_WITNESSES))
    return list(filter(None, found))


def exceptions(vocabulary: Vocabulary, objections: Iterable[Rule]) -> list[Helper]:
    """The bodies of rules for the negatives, less the tests of the head's variables, which a caller can make itself."""
    found = []
    for rule in objections:
        own = {*variables(rule.head), ANYTHING}
        body = tuple(each for each in rule.body if not own.issuperset(variables(each)))
        shared = tuple(each for each in dict.fromkeys(variables(rule.head)) if each in set(variables(*body)))
        if len(body) < 2 or not shared:
            continue
        stem = stem_of(body)
        guards = (each for each in rule.body if isinstance(each, Atom) and each not in body)
        while not is_safe(Rule(Atom(SELF, shared), body)) and (guard := next(guards, None)):
            bound = set(variables(*(each for each in body if isinstance(each, Atom))))
            body += (guard,) if (set(shared) - bound).intersection(variables(guard)) else ()
        found.append(_conjunction(vocabulary, shared, body, stem))
    return list(filter(None, found))


def _interchanged(rules: Sequence[Rule], target: Predicate) -> list[tuple[Rule, ...]]:
    """The links that most often stand in each other's place in rules which are otherwise the same."""
    times: Counter[tuple[Rule, ...]] = Counter()
    for cases in alternatives(rules, target).values():
        calls = [(case.head.terms, atom) for case in cases.values() for atom in atoms(*case.body)]
        if all(len(ends) == len(atom.terms) == 2 for ends, atom in calls):
            ways = sorted((atom.name, atom.terms != ends) for ends, atom in calls)
            links = (Atom(name, (X, Y) if is_turned == ways[0][1] else (Y, X)) for name, is_turned in ways)
            times[tuple(Rule(Atom(SELF, (X, Y)), (link,)) for link in links)] += 1
    return [each for each, _ in times.most_common(2)]


def _conjunction(vocabulary: Vocabulary, terms: tuple[Variable, ...], body: Body, stem: str = "") -> Helper | None:
    first = body[0]
    if isinstance(first, Atom) and len(first.terms) == 2 and first.terms[1:] == terms:  # it follows a link backwards
        stem = f"{stem_of(body[:1])}_from_{stem_of(body[1:])}"
    return vocabulary.define(stem or stem_of(body), [Rule(Atom(SELF, terms), body)])


def _union(vocabulary: Vocabulary, predicates: Sequence[Predicate]) -> Helper | None:
    terms = tuple(map(variable, range(predicates[0].arity)))
    rules = [Rule(Atom(SELF, terms), (Atom(each.name, terms),)) for each in predicates]
    return vocabulary.define(stem_of_cases(rules), rules)


def _either_way(vocabulary: Vocabulary, link: Atom) -> Helper | None:
    rules = [Rule(Atom(SELF, terms), (link,)) for terms in ((X, Y), (Y, X))]
    return vocabulary.define(stem_of_cases(rules), rules)


def _closure(vocabulary: Vocabulary, last: Body, step: Body) -> Helper | None:
    """Any number of steps from X towards Y, and then a last one."""
    onward = (*(substituted(each, {Y.name: Z}) for each in step), Atom(SELF, (Z, Y)))
    head = Atom(SELF, (X, Y))
    return vocabulary.define(f"{stem_of(step)}_closure", [Rule(head, last), Rule(head, onward)])


def _is_link(mode: Mode) -> bool:
    return len(mode.slots) == 2 and mode.slots[0].type == mode.slots[1].type


def _links(task: RelationalTask) -> list[Atom]:
    return [Atom(mode.predicate.name, (X, Y)) for mode in task.bias.body if _is_link(mode)]


def _labelled_links(task: RelationalTask) -> Iterator[Atom]:
    """Such as `road(X, Y, _)` and `road(X, Y, paved)`."""
    for mode, label in product(task.bias.body, range(3)):
        ends = [slot.type for at, slot in enumerate(mode.slots) if at != label]
        if len(mode.slots) == 3 and ends[0] == ends[1] != mode.slots[label].type:
            for term in (ANYTHING, *_constants(task, mode, label)):
                yield Atom(mode.predicate.name, (*(X, Y)[:label], term, *(X, Y)[label:]))


def _tested_steps(task: RelationalTask, links: Sequence[Atom]) -> Iterator[tuple[Body, Body]]:
    """A test of each place that a link leads to, of each on the way, of each that it leaves, or of the link itself."""
    tested = [(link, test) for link in links for test in _tests(task, task.bias.slots[link.predicate][0].type)]
    yield from ((step, step) for step in tested)
    yield from ((step[:1], step) for step in tested)
    steps: list[Body] = [(link, substituted(test, {Y.name: X})) for link, test in tested]
    for one, other in product(links, links):
        if one != other and task.bias.slots[one.predicate][0].type == task.bias.slots[other.predicate][0].type:
            steps += [(one, other), (one, Negation(other))]
    yield from ((step, step) for step in steps)


def _tests(task: RelationalTask, kind: str) -> Iterator[Atom | Negation]:
    """Of a variable Y of this type."""
    for mode in (each for each in task.bias.body if each.slots[0].type == kind):
        if len(mode.slots) == 1:
            yield from (test := Atom(mode.predicate.name, (Y,)), Negation(test))
        elif len(mode.slots) == 2:
            yield from (Atom(mode.predicate.name, (Y, each)) for each in _constants(task, mode, 1))


def _constants(task: RelationalTask, mode: Mode, position: int) -> list[Value]:
    slot = mode.slots[position]
    if not slot.takes_constant or slot.size > _FEW_CONSTANTS:
        return []
    codes = np.unique(task.relations[mode.predicate].columns[position])
    return list(task.dictionary.decode_all(codes[np.argsort(task.dictionary.ranks(codes))]))
