"""A knowledge base as a program that ProbLog runs alone, with the same answers."""

from collections.abc import Iterator, Sequence

from rulelearn.engine.dates import of_date
from rulelearn.errors import Origin, ProgramError
from rulelearn.export.copies import Copies
from rulelearn.export.predicates import free_names, needed
from rulelearn.export.problog_goals import Goals
from rulelearn.export.prolog import PREFIX, clause, compound, operand
from rulelearn.export.sequencing import without_first_match
from rulelearn.knowledge import Knowledge
from rulelearn.language.denials import unguarded
from rulelearn.language.functions import NAMED
from rulelearn.language.printer import show
from rulelearn.language.renaming import with_named_blanks
from rulelearn.language.scheduling import Call
from rulelearn.language.solutions import COPY
from rulelearn.language.syntax import (
    CONTROL,
    DENIED,
    Atom,
    Choice,
    Expression,
    Literal,
    Predicate,
    Query,
    Rule,
    Variable,
    atoms,
    constants,
    outer_variables,
    variables,
)
from rulelearn.values import Value, in_time_order

_BUILT_IN = {
    0: "fail false nl notrace trace true",
    1: "atom atomic callable cmd_args compound consult dbreference evidence float ground integer is_list nonvar not "
    "number once possible primitive query rational simple unknown use_module var",
    2: "atom_number clause create_scope evidence find_scope forall is length module nocache numbervars query sort "
    "subsumes_chk subsumes_term succ use_module varnumbers",
    3: "all all_or_none arg between clause compare findall functor numbervars plus sample_uniform1",
}
_OF_ANY_ARITY = (
    "call call_in_scope call_nc condition dbg_printdb debugprint error probabilityX print_state reset_state seq "
    "set_state check_state subquery subquery_in_scope try_call write writeln writenl"
)
_DECIMALS = 15
"""To which ProbLog rounds every number."""


def to_problog(knowledge: Knowledge, goal: Query | None = None) -> list[str]:
    """All of it with its own queries, or just what a goal needs. Tables become facts."""
    return list(_Export(knowledge).program(goal))


class _Export:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._copies = Copies(knowledge)
        self._goals = Goals(self._atom, self._copies, knowledge.modes.is_safe)
        self._names: dict[Predicate, str] = {}
        self._parts: dict[Predicate, str] = {}
        self._written: set[int] = set()
        self._constants: dict[str, Value] = {}

    def program(self, goal: Query | None) -> Iterator[str]:
        queries = self._knowledge.queries if goal is None else [goal]
        asked = [atom for query in queries for atom in atoms(*query.body)]
        observed = [each.atom for each in self._knowledge.evidence]
        stated = [each.open_atom for each in self._knowledge.predicates()] if goal is None else []
        predicates = needed(self._knowledge, [*stated, *asked, *observed], "ProbLog")
        self._names = free_names(predicates, _is_built_in, "ProbLog")
        for predicate in predicates:
            yield from self._definition(predicate)
        questions = [line for number, query in enumerate(queries, 1) for line in self._query(query, number)]
        questions += [f"evidence({self._atom(e.atom)}, {str(e.holds).lower()}).\n" for e in self._knowledge.evidence]
        yield from map(self._rule, self._copies.rules())
        yield from self._goals.support()
        yield from self._symbol_facts()
        yield from questions

    def _definition(self, predicate: Predicate) -> Iterator[str]:
        rules, choices = self._knowledge.rules(predicate), self._knowledge.choices(predicate)
        if optimum := self._knowledge.optimum(predicate):
            message = f"ProbLog cannot express {predicate}, which keeps only its {optimum.superlative} value"
            raise ProgramError(message, rules[0].origin if rules else None, "export it with --to prolog")
        if rules and self._knowledge.is_ordered(predicate):
            rules = list(without_first_match(rules, f"{PREFIX}fires_{predicate}", f"{PREFIX}overruled_{predicate}"))
        facts = self._knowledge.tuples(self._knowledge.facts(predicate))
        yield from (clause(self._atom(Atom(predicate.name, row, predicate.label))) for row in facts.rows())
        yield from map(self._rule, map(unguarded, rules))
        for choice in choices:
            if id(choice) not in self._written:  # by identity: a choice that is stated twice is drawn twice
                self._written.add(id(choice))
                yield self._choice(choice)
        if not (len(facts) or rules or choices):
            yield clause(self._atom(predicate.open_atom), ["fail"])

    def _rule(self, rule: Rule) -> str:
        return clause(self._atom(rule.head), self._body(rule.body, rule.origin, [rule.head]))

    def _choice(self, choice: Choice) -> str:
        heads = (f"{operand(each.probability)}::{self._atom(each.atom)}" for each in choice.outcomes)
        return clause("; ".join(heads), self._body(choice.body, choice.origin, [each.atom for each in choice.outcomes]))

    def _query(self, query: Query, number: int) -> Iterator[str]:
        match query.body:
            case [Atom() as atom] if with_named_blanks([atom]) == (atom,):
                pass
            case _:
                atom = Atom(f"{PREFIX}answer_{number}", tuple(dict.fromkeys(outer_variables(*query.body))))
                yield self._rule(Rule(atom, query.body, query.origin))
        yield f"query({self._atom(atom)}).\n"

    def _body(self, body: Sequence[Literal], origin: Origin | None, heads: Sequence[Atom]) -> list[str]:
        self._admit(*body, origin=origin)
        return self._goals.of(body, [each for head in heads for each in self._inputs(head)])

    def _inputs(self, head: Atom) -> Iterator[Variable]:
        """Those of the fewest arguments that a call must bind. Inputs usually come first."""
        columns = tuple(range(len(head.terms)))
        for column in reversed(columns):
            fewer = tuple(each for each in columns if each != column)
            columns = fewer if self._knowledge.modes.allows(Call(head.predicate, fewer)) else columns
        return variables(*(head.terms[each] for each in columns))

    def _atom(self, atom: Atom) -> str:
        self._admit(atom, origin=atom.origin)
        if atom.label == CONTROL:
            return compound(self._parts.setdefault(atom.predicate, f"{PREFIX}part_{len(self._parts) + 1}"), atom.terms)
        if self._knowledge.is_builtin(atom.predicate):
            return self._goals.builtin(atom)
        if atom.label == COPY:
            return compound(f"{PREFIX}{COPY}_{atom.name}", atom.terms)
        text = compound(self._names.get(atom.predicate, atom.name), atom.terms)
        if atom.label == DENIED:
            return "\\+" + self._atom(Atom(atom.name, atom.terms))
        return f"{atom.label}({text})" if atom.label else text

    def _admit(self, *parts: Literal | Expression, origin: Origin | None) -> None:
        """Refuses a constant that ProbLog would take for another."""
        for value in constants(*parts):
            rounded = round(value, _DECIMALS) if isinstance(value, float) else value
            if isinstance(value, float) and abs(float(rounded) - value) > 1e-9 * abs(value):
                raise ProgramError(f"ProbLog cannot express {show(value)}: it keeps {_DECIMALS} decimals", origin)
            if (other := self._constants.setdefault(str(rounded), value)) != value:
                raise ProgramError(f"ProbLog cannot tell {show(value)} from {show(other)}", origin)

    def _symbol_facts(self) -> Iterator[str]:
        """No rule invents a symbol, so their order and their dates can be listed."""
        symbols = sorted((in_time_order(each), each) for each in self._constants.values() if isinstance(each, str))
        if self._goals.library & {"key", "place"}:
            yield f"{PREFIX}rank(_, _, _) :- fail.\n"
            ranks: dict[str, int] = {}  # which the spellings of one moment share
            for place, (key, each) in enumerate(symbols):
                yield clause(compound(f"{PREFIX}rank", [each, ranks.setdefault(key, place), place]))
        for function in sorted(self._goals.library & {each.name for each in NAMED if each.reads_date}):
            yield f"{PREFIX}{function}(_, _) :- fail.\n"
            for _, each in symbols:
                if (number := of_date(function, each)) is not None:
                    yield clause(compound(PREFIX + function, [each, number]))


def _is_built_in(predicate: Predicate) -> bool:
    return predicate.name in f"{_BUILT_IN.get(predicate.arity, '')} {_OF_ANY_ARITY}".split()
