"""The knowledge base, as the layers above it use it."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rulelearn.core.dictionary import Dictionary
from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows, one_row
from rulelearn.engine.computed import Computed
from rulelearn.engine.evaluator import Evaluator
from rulelearn.engine.limits import Limits
from rulelearn.engine.on_demand import Finder
from rulelearn.errors import Origin, ProgramError
from rulelearn.knowledge.absent_values import AbsentValues, refuse_equated_states
from rulelearn.knowledge.answers import Answers
from rulelearn.knowledge.definition import FactBlock
from rulelearn.knowledge.draft import Draft, Resolver
from rulelearn.knowledge.loader import Loader, Opener
from rulelearn.knowledge.pitfalls import pitfalls
from rulelearn.knowledge.program import Program
from rulelearn.knowledge.questions import derived_evidence, derived_queries
from rulelearn.knowledge.unquoted import unquoted_values
from rulelearn.language.flattening import flattened
from rulelearn.language.modes import Modes, is_complete
from rulelearn.language.open_arguments import check_calls
from rulelearn.language.optima import Optimum
from rulelearn.language.parser import parse_goal, parse_program
from rulelearn.language.safety import check_safety
from rulelearn.language.scheduling import Call, Scheduler
from rulelearn.language.strata import Dependencies
from rulelearn.language.syntax import (
    Atom,
    Choice,
    Directive,
    Evidence,
    Facts,
    Literal,
    Predicate,
    Query,
    Rule,
    Statement,
    Term,
    atoms,
    controls,
    outer_variables,
)
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.found_keys import as_database
from rulelearn.sources.options import TableOptions
from rulelearn.values import Value

if TYPE_CHECKING:
    from rulelearn.sources.corrections import Correction
    from rulelearn.sources.links import Link


class Knowledge:
    """Clauses and tables. A change takes effect whole or not at all, and nothing is evaluated until it is needed."""

    def __init__(self, resolver: Resolver | None = None, opener: Opener | None = None) -> None:
        self.dictionary = Dictionary()
        self._resolver, self._opener = resolver, opener
        self._absent_values = AbsentValues()
        self._proofread: set[Rule] = set()
        self._derived_evidence: list[Evidence] | None = None
        self._program = Program(self.dictionary)
        self._evaluator = Evaluator(self._program, self.dictionary)

    @classmethod
    def of(cls, program: Program) -> Knowledge:
        knowledge = cls()
        knowledge.dictionary, knowledge._program = program.dictionary, program
        knowledge._evaluator = Evaluator(program, program.dictionary)
        return knowledge

    def load(self, *sources: object, options: TableOptions | None = None) -> None:
        draft = Draft(self._program)
        Loader(draft, self._resolver, self._opener).load(sources, options or TableOptions())
        self._commit(draft)

    def add_text(self, text: str, source: str = "<text>") -> None:
        self.add(parse_program(text, source))

    def add(self, statements: Sequence[Statement]) -> None:
        draft = Draft(self._program)
        Loader(draft, self._resolver, self._opener).add(statements, Path())
        self._commit(draft)

    def retract(self, statements: Sequence[Statement]) -> None:
        draft = Draft(self._program)
        for statement in statements:
            match statement:
                case Rule() | Facts():
                    draft.retract(statement)
                case Choice():
                    draft.retract_choice(statement)
                case Evidence():
                    draft.retract_evidence(statement)
                case _:
                    raise ProgramError("only facts and rules can be retracted", statement.origin)
        self._commit(draft)

    def view(
        self,
        hide: Iterable[Predicate] = (),
        facts: Mapping[Predicate, Relation] | None = None,
        rules: Iterable[Rule] = (),
        catalog: Catalog | None = None,
    ) -> Knowledge:
        """A changed copy that shares every result which the change does not reach.

        Hidden predicates lose their facts and rules but stay declared. Then `facts` and `rules` are added.
        """
        draft = Draft(self._program)
        draft.fix_tables(catalog or self.catalog)
        for predicate in hide:
            draft.hide(predicate)
        for predicate, relation in (facts or {}).items():
            draft.state(predicate, FactBlock(relation.columns, "<view>", range(len(relation))))
        for rule in rules:
            draft.add(rule)
        return self._branch(draft)

    def redefined(self, clauses: Mapping[Predicate, Iterable[Rule]]) -> Knowledge:
        """A view in which these predicates have these facts and rules in place of their own."""
        draft = Draft(self._program)
        draft.fix_tables(self.catalog)
        for predicate, own in clauses.items():
            draft.redefine(predicate, own)
        return self._branch(draft)

    def as_loaded(self) -> Knowledge:
        """With the tables read by their options alone, so that an old model has no say in a new one."""
        if not self._program.readers:
            return self
        return self.view(catalog=Catalog(as_database(self._program.loaded.tables, self._program.corrections)))

    def as_graph(self) -> Knowledge:
        """With each file of three columns read as triples, and no longer as a table."""
        if not (readers := [each.as_triples for each in self.catalog.tables if each.as_triples]):
            return self
        view = self.view(catalog=Catalog(tuple(each for each in self.catalog.tables if not each.as_triples)))
        view.add([facts for read in readers for facts in read()])
        return view

    def blank(self) -> Knowledge:
        """With no clause and no table, but the same codes and names, for facts that are to be kept apart."""
        return Knowledge.of(Program(self.dictionary, rdf_names=self._program.rdf_names))

    def settled(self, drawn: Iterable[Rule]) -> Knowledge:
        """A view with no choices and no evidence, but these rules for the outcomes that were drawn."""
        draft = Draft(self._program)
        draft.settle()
        for rule in drawn:
            draft.add(rule)
        return self._branch(draft)

    def query(self, goal: str | Query) -> Answers:
        query = parse_goal(goal) if isinstance(goal, str) else goal
        if isinstance(goal, str) or query not in self._program.queries:
            check_safety(query)
        refuse_equated_states(query.body, self._program)
        terms = tuple(dict.fromkeys(outer_variables(*query.body)))
        relation = self.solve(query.body, terms, query.origin)
        self._warn_of_slips(query)
        return Answers(tuple(term.name for term in terms), relation, self.dictionary)

    def proofread(self, goal: Query) -> None:
        """Gives the errors and warnings about names that a query would, for a goal that is answered otherwise."""
        self._require_certain(list(atoms(*goal.body)))
        self._warn_of_slips(goal)

    def solve(self, body: Sequence[Literal], terms: Sequence[Term], origin: Origin | None = None) -> Relation:
        """The distinct values of the terms under which a safe body holds."""
        self._require_certain(list(atoms(*body)))
        return self._evaluator.solve(body, terms, origin)

    def can_solve(self, body: Sequence[Literal], terms: Sequence[Term] = ()) -> bool:
        """Whether the body binds the terms, its own variables and all the arguments that its calls need."""
        self.admit(body)
        flat = flattened(Rule(Atom("goal", tuple(terms)), tuple(body)))
        scheduler = Scheduler(self.modes.is_safe, self.modes.may_be_endless)
        return is_complete(flat, scheduler.schedule(flat.body, set(), flat.head.terms))

    def check_calls(self, goal: Query) -> None:
        """Refuses a goal that leaves open an argument which it must bind."""
        self.admit(goal.body)
        check_calls(Rule(Atom("goal"), goal.body, goal.origin), self.modes, self._program)

    def is_builtin(self, predicate: Predicate) -> bool:
        return self._program.builtin(predicate) is not None

    def relation(self, predicate: Predicate) -> Relation:
        self._require_certain([predicate.open_atom])
        return self._evaluator.relation(predicate)

    def starting_with(self, predicate: Predicate, keys: Sequence[tuple[Value, ...]]) -> Relation:
        """The facts of a certain predicate whose first arguments are one of these distinct keys."""
        return self._evaluator.starting_with(predicate, self._encoded(keys))

    def stated_among(self, predicate: Predicate, rows: Sequence[tuple[Value, ...]]) -> list[tuple[Value, ...]]:
        """Those that text or a table states outright."""
        if not (len(facts := self.facts(predicate)) and predicate.arity):
            return list(rows) if len(facts) else []
        return list(compress(rows, facts.index(tuple(range(predicate.arity))).contains(self._encoded(rows))))

    def finder(self, call: Call) -> Finder:
        """Answers a call that its modes allow, one key at a time. After an error, ask for a new one."""
        self._require_certain([call.predicate.open_atom])
        return self._evaluator.guarded_finder(call)

    def tuples(self, relation: Relation) -> Answers:
        """Sorted and decoded."""
        return Answers(("",) * relation.arity, relation, self.dictionary)

    def admit(self, body: Iterable[Literal]) -> None:
        """Defines the helpers of a goal's control constructs, which changes no answer."""
        if new := [each for each in controls(*body) if each.predicate not in self._program.definitions]:
            draft = Draft(self._program)
            draft.ask(new)
            self._commit(draft)

    def is_uncertain(self, goal: Query) -> bool:
        self.admit(goal.body)
        return any(atom.predicate in self.uncertain for atom in atoms(*goal.body))

    def check_uncertain(self, goal: Query) -> None:
        """Refuses a goal, or a condition, that can have no probability."""
        check_safety(goal)
        refuse_equated_states(goal.body, self._program)
        self._require_all([*atoms(*goal.body), *(seen.atom for seen in self.evidence)])
        for body in (goal.body, *((seen.literal,) for seen in self.evidence)):
            if not all(self.modes.is_datalog(each.predicate) for each in atoms(*body)):
                self.check_calls(Query(body, goal.origin))

    def require(self, predicate: Predicate, origin: Origin | None = None) -> None:
        if not (self.defines(predicate) or self._program.builtin(predicate)):
            raise self._program.undefined(predicate, origin)

    def check_names(self, used: Iterable[Atom]) -> set[Predicate]:
        """All predicates that the atoms depend on. A misspelt one is an error, and a misspelt value a warning."""
        pending, seen = [(atom, False) for atom in used], set()
        self.admit(atom for atom, _ in pending)
        for atom, in_model in pending:
            if (predicate := atom.predicate) not in seen:
                seen.add(predicate)
                self.require(predicate, atom.origin)
                is_learned = self._program.is_from_a_model(predicate)
                pending += [(each, is_learned) for each in self._program.uses(predicate)]
            self._absent_values.check(atom, self._program, in_model)
        return seen

    def predicates(self) -> list[Predicate]:
        return self._program.predicates()

    def is_listable(self, predicate: Predicate) -> bool:
        """Whether to ask for all its facts: it needs no argument bound, and is no recursion over terms."""
        is_tabled = self.modes.is_on_demand(predicate) and self.dependencies.is_recursive(predicate)
        return not is_tabled and self.modes.allows(Call(predicate, ()))

    def defines(self, predicate: Predicate) -> bool:
        return self._program.defines(predicate)

    def source_of(self, predicate: Predicate) -> Predicate:
        """The predicate whose clauses were written for this one: itself, or a list with numbers."""
        return self._program.source_of(predicate)

    def rules(self, predicate: Predicate) -> list[Rule]:
        return list(self._program.plain_rules(predicate))

    def choices(self, predicate: Predicate) -> list[Choice]:
        return list(self._program.choices(predicate))

    def facts(self, predicate: Predicate) -> Relation:
        """What text and tables state outright. Among ordered rules a fact counts as a rule."""
        return self._program.facts(predicate)

    def repeats(self, predicate: Predicate) -> Relation:
        """Each row of its table that equals an earlier one, with its place in the table in one more column."""
        return self._program.repeats(predicate)

    def stated_symbols(self, predicate: Predicate, position: int) -> list[str]:
        """The symbols at one argument of the stated facts, with repeats. Unlike `facts`, this builds no relation."""
        definition, claim = self._program.definitions.get(predicate), self._program.claim(predicate)
        parts = [block.rows for block in definition.blocks] if definition else []
        parts += [claim.read(self.dictionary)[0]] if claim else []
        return [each for rows in parts for each in self.dictionary.decode_all(rows[position]) if type(each) is str]

    def stated_facts(self, predicate: Predicate) -> list[tuple[Value, ...]]:
        """The facts in text, in its order and with its repeats. A table's do not count, nor an ordered predicate's."""
        blocks = self._program.definitions[predicate].blocks if self.has_facts(predicate) else []
        rows = (row for block in blocks for row in block.rows.T)
        is_in_order = bool(blocks) and self._program.definitions[predicate].has_facts_as_rules
        return [] if is_in_order else [tuple(self.dictionary.decode_all(row)) for row in rows]

    def has_facts(self, predicate: Predicate) -> bool:
        """Whether facts are stated in text or by a view. A table's do not count."""
        return predicate in self._program.definitions and bool(self._program.definitions[predicate].blocks)

    def is_ordered(self, predicate: Predicate) -> bool:
        return self._program.is_ordered(predicate)

    def optimum(self, predicate: Predicate) -> Optimum | None:
        """The argument of which it keeps only the least or greatest value, if a `table` directive names one."""
        return self._program.optimum(predicate)

    def proof_depths(self, predicate: Predicate, values: Sequence[Value]) -> dict[Predicate, Relation]:
        """The derived facts in the proofs of a true fact, each with the depth of its shortest in one more column."""
        return self._evaluator.proof_depths(predicate, one_row(*map(self.dictionary.encode, values)))

    def thin_proof_depths(self, predicate: Predicate, values: Sequence[Value]) -> dict[Predicate, Relation] | None:
        """As much of the same as its shortest proofs need, if a narrow search shows that the fact holds."""
        return self._evaluator.thin_proof_depths(predicate, tuple(map(self.dictionary.encode, values)))

    def computed(self, predicate: Predicate) -> Computed | None:
        return self._program.computed(predicate)

    def reasons(self, predicate: Predicate, values: Sequence[Value]) -> list[str] | None:
        """What the code that computes a predicate says of one of its facts. None if no code computes it."""
        function = self._program.computed(predicate)
        if function is None:
            return None
        return function.explain(values, {each: self.relation(each) for each in function.inputs}, self.dictionary)

    def origin(self, predicate: Predicate, values: Sequence[Value]) -> Origin | None:
        """The file and line that state a fact."""
        return self._program.origin(predicate, values)

    @property
    def state(self) -> object:
        """The same object until something is added or taken away."""
        return self._program

    @property
    def catalog(self) -> Catalog:
        return self._program.catalog

    @property
    def links(self) -> Sequence[Link]:
        """The columns that hold keys of a table."""
        return self._program.links

    @property
    def corrections(self) -> Sequence[Correction]:
        """What directives say of keys, links and dates."""
        return self._program.corrections

    @property
    def dependencies(self) -> Dependencies:
        return self._program.dependencies

    @property
    def modes(self) -> Modes:
        return self._program.modes

    @property
    def models(self) -> Mapping[Predicate, Directive]:
        """Each loaded model's header, by the predicate that it defines."""
        return self._program.models

    @property
    def queries(self) -> Sequence[Query]:
        return [*self._program.queries, *dict.fromkeys(derived_queries(self, self._program))]

    @property
    def evidence(self) -> Sequence[Evidence]:
        if self._derived_evidence is None:
            self._derived_evidence = list(derived_evidence(self, self._program))
        return list(dict.fromkeys([*self._program.evidence, *self._derived_evidence]))

    @property
    def uncertain(self) -> set[Predicate]:
        return self._program.uncertain

    @property
    def files(self) -> Sequence[Path]:
        """Every file that was read, also through a directive or as part of a folder."""
        return self._program.files

    @property
    def bias_files(self) -> Sequence[Path]:
        """The declarations that came with a task of Popper or Aleph. Only learning reads them."""
        return self._program.bias_files

    @property
    def limits(self) -> Limits:
        return self._evaluator.limits

    @limits.setter
    def limits(self, limits: Limits) -> None:
        self._evaluator.limits = limits

    def _encoded(self, rows: Sequence[tuple[Value, ...]]) -> Rows:
        columns = [self.dictionary.encode_all(column) for column in zip(*rows, strict=True)]
        return np.array(columns, np.int32).reshape(len(columns), len(rows))

    def _branch(self, draft: Draft) -> Knowledge:
        view = copy.copy(self)
        view._evaluator = self._evaluator.branch()
        view._commit(draft)
        return view

    def _commit(self, draft: Draft) -> None:
        program, changed = draft.finish()
        self._evaluator.update(program, changed)
        self._program, self._derived_evidence = program, None

    def _require_certain(self, used: Sequence[Atom]) -> None:
        self.admit(used)
        for atom in used:
            if atom.predicate in self.uncertain:
                message = f"{atom.predicate} depends on a probabilistic choice, so its facts only have probabilities"
                raise ProgramError(message, atom.origin, "kb.probability and `rulelearn query` give those")
        self._require_all(used)

    def _require_all(self, used: Iterable[Atom]) -> None:
        for predicate in sorted(self.check_names(used)):
            for rule in self._program.rules(predicate):
                if rule.origin and rule not in self._proofread:
                    self._proofread.add(rule)
                    self._warn_of_slips(rule)

    def _warn_of_slips(self, clause: Rule | Query) -> None:
        for warning in (*unquoted_values(clause, self._program).values(), *pitfalls(clause, self._program)):
            warnings.warn(warning, stacklevel=2)
