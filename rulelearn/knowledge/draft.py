"""A change to a program, gathered statement by statement and checked as a whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from rulelearn.core.dictionary import Codes
from rulelearn.core.relation import Relation
from rulelearn.core.rows import one_row
from rulelearn.engine.computed import Computed
from rulelearn.errors import Origin, ProgramError, RulelearnError
from rulelearn.knowledge.conflicts import conflicts
from rulelearn.knowledge.definition import Definition, Entry, FactBlock, Part
from rulelearn.knowledge.functions import companions, computed_predicate
from rulelearn.knowledge.interning import encoded
from rulelearn.knowledge.program import Program, TableReader
from rulelearn.language import chances
from rulelearn.language.control import own_meaning
from rulelearn.language.cuts import has_cut
from rulelearn.language.printer import show
from rulelearn.language.renaming import normalised
from rulelearn.language.safety import check_callable
from rulelearn.language.strata import Dependencies
from rulelearn.language.syntax import (
    CONTROL,
    DENIED,
    Atom,
    Choice,
    Control,
    Directive,
    Evidence,
    Facts,
    Operation,
    Predicate,
    Query,
    Rule,
    Statement,
    Variable,
    atoms,
    controls,
)
from rulelearn.probability import ground
from rulelearn.sources.catalog import Catalog, TablePredicate
from rulelearn.sources.corrections import Correction, with_key
from rulelearn.sources.found_keys import as_database
from rulelearn.sources.table import Table


class LoadedModel(NamedTuple):
    statements: Sequence[Statement]
    """In today's format."""
    read_tables: TableReader = lambda catalog: catalog
    function: Computed | None = None
    """The code that computes its predicate, unless its rules do."""


Resolver: TypeAlias = Callable[[Sequence[Statement]], LoadedModel]


class Draft:
    def __init__(self, program: Program) -> None:
        self.catalog = program.loaded
        """The tables by their options alone."""
        self._readers = None if program.readers is None else dict(program.readers)
        self.files: list[Path] = list(program.files)
        self.bias_files: list[Path] = list(program.bias_files)
        self.rdf_names = dict(program.rdf_names)
        self._before = program
        self._corrections = list(program.corrections)
        self._edited: dict[Predicate, list[Entry]] = {}
        self._hidden = set(program.hidden)
        self._functions = dict(program.functions)
        self._models = dict(program.models)
        self._queries = list(program.queries)
        self._evidence = list(program.evidence)
        self._asked: list[Control] = []

    def add(self, statement: Rule | Choice | Evidence | Facts | Query, model: Predicate | None = None) -> None:
        if not isinstance(statement, Facts):
            check_callable(statement, partial(self._follows_cut, statement))
        if isinstance(statement, Query):
            self._queries += [] if statement in self._before.queries else [statement]
        elif isinstance(statement, Evidence):
            self._evidence.append(statement)
        elif isinstance(statement, Choice):
            stated = (each.start or each.probability for each in statement.outcomes)
            ground.chances([each for each in stated if not isinstance(each, Variable | Operation)], statement.origin)
            for predicate in dict.fromkeys(each.atom.predicate for each in statement.outcomes):
                self.state(predicate, statement, model)
        elif isinstance(statement, Rule) and not statement.is_fact:
            self.state(statement.head.predicate, statement, model)
        elif isinstance(statement, Facts) and model:
            rows = partial(encoded, statement, self._before.dictionary)
            self.state(statement.predicate, FactBlock(rows, statement.source, statement.lines), model)
        else:
            self.state(*self._block(statement), model)

    def _follows_cut(self, statement: Statement) -> bool:
        if not isinstance(statement, Rule):
            return False
        parts = [statement, *(each.part for each in self._entries(statement.head.predicate))]
        return any(isinstance(part, Rule) and has_cut(part) for part in parts)

    def ask(self, constructs: Iterable[Control]) -> None:
        """Defines the helpers of a goal. They last until the program changes."""
        self._asked += constructs

    def fix_tables(self, catalog: Catalog) -> None:
        """From now on the tables are read as they are here, whatever models come."""
        self.catalog, self._readers = catalog, None

    def add_table(self, table: Table) -> None:
        self.catalog = self.catalog.with_table(with_key(table, self._corrections))

    def drop_table(self, table: Table) -> None:
        self.catalog = Catalog(tuple(each for each in self.catalog.tables if each.source != table.source))

    @property
    def learners(self) -> list[object]:
        """Those of the models so far."""
        return [header.options.get("learner") for header in self._models.values()]

    def correct(self, correction: Correction) -> None:
        tables = tuple(with_key(table, [correction]) for table in self.catalog.tables)
        self.catalog = self.catalog if tables == self.catalog.tables else Catalog(tables)
        self._corrections.append(correction)

    def retract(self, statement: Rule | Facts) -> None:
        """Takes away a rule, whatever its variables are called, or facts that program text stated."""
        if isinstance(statement, Rule) and not statement.is_fact:
            wanted, entries = normalised(statement), self._entries(statement.head.predicate)
            kept = [each for each in entries if not (isinstance(each.part, Rule) and normalised(each.part) == wanted)]
            if len(kept) == len(entries):
                raise ProgramError("there is no such rule to retract", statement.origin)
            entries[:] = kept
            predicate = statement.head.predicate
        else:
            predicate, block = self._block(statement)
            for fact, line in zip(block.rows.T, block.lines, strict=True):
                self._retract_fact(predicate, fact, Origin(block.source, line))
        if not self._entries(predicate):  # so that rules which use it still run
            self.state(predicate, Directive("dynamic", (predicate,)))

    def retract_choice(self, choice: Choice) -> None:
        """Takes away the latest that is like it."""
        wanted, predicates = normalised(choice), dict.fromkeys(each.atom.predicate for each in choice.outcomes)
        for predicate in predicates:
            entries = self._entries(predicate)
            alike = [part for part, *_ in entries if isinstance(part, Choice) and normalised(part) == wanted]
            if not alike:
                raise ProgramError("there is no such choice to retract", choice.origin)
            entries[:] = [each for each in entries if each.part is not alike[-1]]
            if not entries:
                self.state(predicate, Directive("dynamic", (predicate,)))

    def retract_evidence(self, evidence: Evidence) -> None:
        if evidence not in self._evidence:
            raise ProgramError("there is no such evidence to retract", evidence.origin)
        self._evidence = [each for each in self._evidence if each != evidence]

    def settle(self) -> None:
        """Takes away every choice, and the evidence."""
        self._evidence = []
        for predicate, definition in self._before.definitions.items():
            if definition.choices:
                self._edited[predicate] = [each for each in definition.entries if not isinstance(each.part, Choice)]
                self.state(predicate, Directive("dynamic", (predicate,)))

    def _retract_fact(self, predicate: Predicate, fact: Codes, origin: Origin) -> None:
        entries, found = self._entries(predicate), False
        for place, (part, *_) in enumerate(entries):
            if isinstance(part, FactBlock) and (rest := part.without(fact)) is not part:
                entries[place], found = entries[place]._replace(part=rest), True
        if not found:
            shown = show(Atom(predicate.name, tuple(self._before.dictionary.decode_all(fact)), predicate.label))
            hint = "a table's facts and derived ones cannot be retracted: change the file or the rules"
            raise ProgramError(f"no program states the fact {shown}", origin, hint)

    def _block(self, statement: Rule | Facts) -> tuple[Predicate, FactBlock]:
        dictionary = self._before.dictionary
        if isinstance(statement, Rule):
            row = one_row(*(dictionary.encode(term) for term in statement.head.terms if not isinstance(term, Variable)))
            origin = statement.origin or Origin("<text>")
            return statement.head.predicate, FactBlock(row, origin.source, [origin.line])
        return statement.predicate, FactBlock(encoded(statement, dictionary), statement.source, statement.lines)

    def state(self, predicate: Predicate, part: Part, model: Predicate | None = None) -> None:
        self._entries(predicate).append(Entry(part, model))

    def hide(self, predicate: Predicate) -> None:
        """Takes away a predicate's facts and rules, and leaves it declared."""
        self._drop_model(predicate)
        self._edited[predicate] = [Entry(Directive("dynamic", (predicate,)))]
        self._hidden.add(predicate)

    def redefine(self, predicate: Predicate, clauses: Iterable[Rule]) -> None:
        """Gives a predicate other facts and rules. Its declarations, its table and its model's other clauses stay."""
        entries = self._entries(predicate)
        owners = next(((each.model, each.implied_by) for each in entries), (None, None))
        entries[:] = [each for each in entries if isinstance(each.part, Directive | Choice)]
        entries += [Entry(self._block(each)[1] if each.is_fact else each, *owners) for each in clauses]

    def begin_model(self, defines: Predicate, header: Directive, model: LoadedModel) -> None:
        self._drop_model(defines)
        function = model.function
        if "target" in header.options:  # a column of earlier predictions adds nothing to the new ones
            self._hidden.add(defines)
        if self._readers is not None:
            self._readers[defines] = model.read_tables
        self._entries(defines)
        self._models[defines] = header
        if function:
            self._functions[computed_predicate(defines)] = function
        for predicate, companion in companions(function).items():
            self._drop_model(predicate)
            self._entries(predicate)
            self._functions[predicate] = companion

    def finish(self) -> tuple[Program, set[Predicate]]:
        """The new program, and the predicates whose own definition differs in it."""
        before, catalog = self._before, self._read_tables()
        for predicate in list(self._edited):
            self._imply_chances(predicate)
            if predicate.label == DENIED:
                self._entries(predicate._replace(label=""))
        definitions = dict(before.definitions)
        for predicate, entries in self._edited.items():
            denial = predicate._replace(label=DENIED)
            is_denied = not predicate.label and bool(self._edited.get(denial, denial in before.definitions))
            definitions[predicate] = Definition(predicate, before.dictionary, tuple(entries), is_denied)
            if not entries:
                del definitions[predicate]
        self._define_helpers(definitions, catalog)
        after = replace(
            before,
            definitions=definitions,
            catalog=catalog,
            loaded=self.catalog,
            readers=self._readers,
            corrections=tuple(self._corrections),
            hidden=frozenset(self._hidden),
            functions=self._functions,
            models=self._models,
            queries=tuple(self._queries),
            evidence=tuple(dict.fromkeys(self._evidence)),
            files=tuple(dict.fromkeys(self.files)),
            bias_files=tuple(dict.fromkeys(self.bias_files)),
            rdf_names=self.rdf_names,
            tabled=before.tabled if catalog is before.catalog else self._still_tabled(catalog),
        )
        rules = [rule for definition in definitions.values() for rule in definition.rules]
        if self._functions != before.functions or any(after.rules(each) != before.rules(each) for each in self._edited):
            extra = {predicate: function.inputs for predicate, function in self._functions.items()}
            after = replace(after, dependencies=Dependencies(rules, extra))
        for error in self._faults(after):
            self.refuse(error)
        return after, {*self._edited, *self._reclaimed(rules, catalog)}

    def refuse(self, error: RulelearnError) -> None:
        """A fault ends the change. A draft that is only being checked notes it and goes on."""
        raise error

    def _define_helpers(self, definitions: dict[Predicate, Definition], catalog: Catalog) -> None:
        """Those of the control constructs that are in use, and no others."""
        used = [each for its in definitions.values() if its.predicate.label != CONTROL for each in its.controls]
        used += [*self._asked, *(each for query in self._queries for each in controls(*query.body))]
        stale = set() if self._asked else {each for each in definitions if each.label == CONTROL}
        seen = set()
        for control in used:
            if (predicate := control.predicate) in seen:
                continue
            seen.add(predicate)
            plain, rules = control.form.plain, control.rules
            if plain and (plain.predicate in definitions or _meaning(catalog, plain.predicate)):
                rules = (own_meaning(control, plain),)
            if predicate not in definitions or definitions[predicate].rules != list(rules):
                self._edited[predicate] = list(map(Entry, rules))
                definitions[predicate] = Definition(predicate, self._before.dictionary, tuple(self._edited[predicate]))
            used += definitions[predicate].controls
        for predicate in stale - seen:
            self._edited[predicate] = []
            del definitions[predicate]

    def _imply_chances(self, ordered: Predicate) -> None:
        """Writes anew the clauses that follow from a predicate's numbers."""
        implied, entries = chances.implied_by(ordered), self._edited[ordered]
        if implied.rule in self._before.definitions:
            for each in implied:
                self._edited[each] = [entry for entry in self._entries(each) if entry.implied_by != ordered]
        definition = Definition(ordered, self._before.dictionary, tuple(entries))
        if definition.is_ordered and any(isinstance(each.part, Rule) and each.part.numbers for each in entries):
            for error in chances.faults(definition.plain_rules):
                self.refuse(error)
            owners = (next((each.model for each in entries if each.model), None), ordered)
            self._entries(implied.rule).append(Entry(Directive("ordered", (implied.rule,)), *owners))
            origin = next(each.part.origin for each in entries if isinstance(each.part, Directive))
            for clause in chances.implied_clauses(definition.plain_rules, origin):
                part = clause if clause.body else self._block(clause)[1]
                self._entries(clause.head.predicate).append(Entry(part, *owners))

    def _faults(self, after: Program) -> Iterator[ProgramError]:
        yield from conflicts(after, self._edited)
        for correction in after.corrections[len(self._before.corrections) :]:
            yield from correction.faults(after.catalog.tables)
        yield from after.dependencies.cycles(set(filter(after.is_ordered, after.definitions)))

    def _entries(self, predicate: Predicate) -> list[Entry]:
        if predicate not in self._edited:
            earlier = self._before.definitions.get(predicate)
            self._edited[predicate] = list(earlier.entries) if earlier else []
        return self._edited[predicate]

    def _drop_model(self, defines: Predicate) -> None:
        for predicate, companion in companions(self._functions.pop(computed_predicate(defines), None)).items():
            if self._functions.get(predicate) is companion:  # else a later model has taken it over
                self._entries(predicate)
                del self._functions[predicate]
        if self._models.pop(defines, None):
            stated = {each: definition.entries for each, definition in self._before.definitions.items()}
            for predicate, entries in {**stated, **self._edited}.items():
                if any(entry.model == defines for entry in entries):
                    self._edited[predicate] = [entry for entry in entries if entry.model != defines]

    def _read_tables(self) -> Catalog:
        """As `predict` would read them for each model."""
        if self._readers is None:
            return self.catalog
        is_as_before = self._readers == self._before.readers and tuple(self._corrections) == self._before.corrections
        if self.catalog is self._before.loaded and is_as_before:
            return self._before.catalog
        catalog = Catalog(as_database(self.catalog.tables, self._corrections))
        for read in self._readers.values():
            catalog = read(catalog)
        return self._before.catalog if catalog.tables == self._before.catalog.tables else catalog

    def _still_tabled(self, catalog: Catalog) -> dict[TablePredicate, Relation]:
        return {claim: rows for claim, rows in self._before.tabled.items() if claim.table in catalog.tables}

    def _reclaimed(self, rules: Iterable[Rule], catalog: Catalog) -> set[Predicate]:
        """The predicates in use that a new or replaced table gives another meaning."""
        if catalog is self._before.catalog:
            return set()
        used = {atom.predicate for rule in rules for atom in atoms(rule.head, *rule.body)}
        used.update(each for function in self._functions.values() for each in function.inputs)
        return {each for each in used if _meaning(catalog, each) != _meaning(self._before.catalog, each)}


def _meaning(catalog: Catalog, predicate: Predicate) -> object:
    try:
        return catalog.find(predicate)
    except ProgramError as ambiguity:  # an error only once the name is evaluated
        return ambiguity
