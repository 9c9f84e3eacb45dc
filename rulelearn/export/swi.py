"""A knowledge base as a program that SWI-Prolog runs alone, with the same answers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from rulelearn.errors import ProgramError
from rulelearn.export.copies import Copies
from rulelearn.export.predicates import free_names, needed
from rulelearn.export.prolog import PREFIX, clause, compound, term
from rulelearn.export.sequencing import least_keys, without_first_match
from rulelearn.export.swi_builtins import Builtins
from rulelearn.export.swi_goals import Goals
from rulelearn.knowledge import Knowledge
from rulelearn.language.optima import Optimum
from rulelearn.language.printer import show_comment
from rulelearn.language.syntax import CONTROL, Atom, Predicate, Query, Rule, Variable, atoms, constants, outer_variables
from rulelearn.values import Value

_HEADER = ":- encoding(utf8).\n:- style_check([-singleton, -no_effect]).\n"
_RESERVED = {
    0: "at_end_of_stream begin_of_file end_of_file fail false flush_output halt nl repeat true",
    1: "abolish acyclic_term asserta assertz at_end_of_stream atom atomic call callable close compound current_input "
    "current_output current_predicate discontiguous dynamic float flush_output get_byte get_char get_code ground halt "
    "initialization integer library_directory multifile nl nonvar number once peek_byte peek_char peek_code portray "
    "put_byte put_char put_code rational read retract retractall set_input set_output string table throw var write "
    "write_canonical writeq",
    2: "atom_chars atom_codes atom_length call char_code char_conversion clause close copy_term "
    "current_char_conversion current_prolog_flag expand_answer file_search_path forall get_byte get_char get_code "
    "goal_expansion initialization is keysort length "
    "number_chars number_codes number_string peek_byte peek_char peek_code phrase "
    "predicate_property put_byte put_char put_code read read_term resource set_prolog_flag set_stream_position sort "
    "stream_property string_length subsumes_term term_expansion term_variables unify_with_occurs_check with_mutex "
    "write write_canonical write_term writeq",
    3: "arg atom_concat bagof catch compare current_op exception findall functor numbervars op open phrase read_term "
    "resource setof stamp_date_time start_tabling write_term",
    4: "expand_query goal_expansion open sort split_string term_expansion",
    5: "sub_atom",
}
"""What cannot be redefined, what is compiled in line, hooks, and what the export calls. Any other name is free."""
_OF_ANY_ARITY = ("call", "date_time_stamp", "message_hook", "message_property")
_FAMILIES = ("message_queue_", "mutex_", "prolog_", "thread_")


def to_prolog(knowledge: Knowledge, goal: Query | None = None) -> list[str]:
    """All of it with its own queries, or just what a goal needs. Tables become facts."""
    queries = knowledge.queries if goal is None else [goal]
    stated = [each.open_atom for each in knowledge.predicates()] if goal is None else []
    for query in queries:
        knowledge.check_calls(query)
    predicates = needed(knowledge, [*stated, *(atom for each in queries for atom in atoms(*each.body))], "Prolog")
    return list(_Export(knowledge, predicates).program(queries))


class _Export:
    def __init__(self, knowledge: Knowledge, predicates: list[Predicate]) -> None:
        self._knowledge, self._predicates, self._builtins = knowledge, predicates, Builtins()
        self._copies = Copies(knowledge)
        self._goals = Goals(self._atom, self._copies, knowledge.modes.is_safe)
        self._names = free_names(predicates, _is_reserved, "SWI-Prolog")
        self._parts: dict[Predicate, str] = {}
        is_plain = all(map(knowledge.modes.is_datalog, predicates))
        self._goals.may_meet_terms = knowledge.dictionary.has_cells or not is_plain

    def program(self, queries: Sequence[Query]) -> Iterator[str]:
        yield _HEADER
        for predicate in self._predicates:
            yield from self._definition(predicate)
        for number, query in enumerate(queries, 1):
            shown = dict.fromkeys(outer_variables(*query.body))
            yield from self._tabled([Rule(Atom(f"{PREFIX}answer_{number}", tuple(shown)), query.body)])
        yield from (clause(self._atom(rule.head), self._goals.of(rule.body)) for rule in self._copies.rules())
        yield from self._builtins.clauses()
        yield from self._goals.support(self._values(queries), self._builtins.use_arithmetic)

    def _values(self, queries: Sequence[Query]) -> Iterator[Value]:
        yield from (value for query in queries for value in constants(*query.body))
        for predicate in self._predicates:
            yield from (
                value for rule in self._knowledge.rules(predicate) for value in constants(rule.head, *rule.body)
            )
            yield from self._knowledge.dictionary.decode_all(np.unique(self._knowledge.facts(predicate).columns))

    def _definition(self, predicate: Predicate) -> Iterator[str]:
        if choices := self._knowledge.choices(predicate):
            message = f"Prolog cannot express {predicate}, which is a probabilistic choice"
            raise ProgramError(message, choices[0].origin, "export it with --to problog")
        rules = self._knowledge.rules(predicate)
        if rules and self._knowledge.is_ordered(predicate):
            name = f"{self._name(predicate)}_{predicate.arity}"
            rules = list(without_first_match(rules, f"{PREFIX}fires_{name}", f"{PREFIX}overruled_{name}"))
        if optimum := self._knowledge.optimum(predicate):
            yield from self._best(optimum, rules)
            return
        by_head: defaultdict[Predicate, list[Rule]] = defaultdict(list)
        for rule in rules:
            by_head[rule.head.predicate].append(rule)
        facts = self._knowledge.tuples(self._knowledge.facts(predicate))
        if own := by_head.pop(predicate, None):
            yield from self._tabled(own)
        else:
            yield "\n" if len(facts) else "\n" + clause(self._atom(predicate.open_atom), ["fail"])
        yield from (clause(compound(self._name(predicate), row)) for row in facts.rows())
        for helper in by_head.values():
            yield from self._tabled(helper, predicate)

    def _best(self, optimum: Optimum, rules: list[Rule]) -> Iterator[str]:
        """SWI-Prolog refuses a call that gives the value, so the table is asked with that open."""
        predicate, atom = optimum.predicate, optimum.predicate.open_atom
        name = f"{PREFIX}best_{self._name(predicate)}"
        modes = [optimum.function if each == optimum.column else Variable("_") for each in range(predicate.arity)]
        asked = [Variable("Best") if each == optimum.column else atom.terms[each] for each in range(predicate.arity)]
        yield f"\n:- table {compound(name, modes)}.\n"
        keys = least_keys(predicate, self._knowledge.modes.is_safe)
        yield from (clause(compound(name, rule.head.terms), self._goals.of_rule(rule, keys)) for rule in rules)
        facts = self._knowledge.tuples(self._knowledge.facts(predicate))
        yield from (clause(compound(name, row)) for row in facts.rows())
        yield clause(compound(name, atom.terms), ["fail"]) if not (rules or len(facts)) else ""
        yield clause(self._atom(atom), [compound(name, asked), f"Best = {term(atom.terms[optimum.column])}"])

    def _tabled(self, rules: list[Rule], keyed_as: Predicate | None = None) -> Iterator[str]:
        """With a table, any recursion ends and each answer comes once."""
        predicate = rules[0].head.predicate
        yield f"\n{show_comment(str(predicate))}" if predicate.label == CONTROL else ""
        yield f"\n:- table {term(self._name(predicate))}/{predicate.arity}.\n"
        keys = least_keys(keyed_as or predicate, self._knowledge.modes.is_safe)
        yield from (clause(self._atom(rule.head), self._goals.of_rule(rule, keys)) for rule in rules)

    def _atom(self, atom: Atom) -> str:
        if not atom.label and self._knowledge.is_builtin(atom.predicate):
            return self._builtins.call(atom)
        return compound(self._name(atom.predicate), atom.terms)

    def _name(self, predicate: Predicate) -> str:
        if predicate.label == CONTROL:
            return self._parts.setdefault(predicate, f"{PREFIX}part_{len(self._parts) + 1}")
        if predicate.label:
            return f"{PREFIX}{predicate.label}_{predicate.name}"
        return self._names.get(predicate, predicate.name)


def _is_reserved(predicate: Predicate) -> bool:
    name = predicate.name
    return name in _RESERVED.get(predicate.arity, "").split() or name in _OF_ANY_ARITY or name.startswith(_FAMILIES)
