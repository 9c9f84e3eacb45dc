"""Reads files into a draft, and carries out their directives."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from rulelearn import progress
from rulelearn.errors import LimitError, ProgramError, RulelearnError, did_you_mean
from rulelearn.knowledge.background import background_statements
from rulelearn.knowledge.draft import Draft, LoadedModel, Resolver
from rulelearn.knowledge.task_files import LABELS_BY_SUFFIX, as_examples, example_files, is_popper_bias, popper_files
from rulelearn.knowledge.versions import check_version
from rulelearn.language import aleph
from rulelearn.language.foreign import Clause
from rulelearn.language.optima import declared_optima
from rulelearn.language.parser import parse_program
from rulelearn.language.syntax import Datum, Directive, Predicate, Statement, Structure
from rulelearn.sources import check_named_columns, is_table, open_frames, open_tables, program_text, table_files
from rulelearn.sources.address import Address, located
from rulelearn.sources.content import STANDARD_INPUT, Content
from rulelearn.sources.corrections import EXAMPLES, Correction
from rulelearn.sources.graphs import read_graph, triples_of
from rulelearn.sources.opening import is_database_folder
from rulelearn.sources.options import TableOptions
from rulelearn.sources.table import Table

MAX_INCLUDE_DEPTH = 50
CONSULTING = ("consult", "ensure_loaded")

Opener: TypeAlias = Callable[[object, TableOptions], list[Table] | None]
"""Opens a source's tables somewhere else than in memory. It gives None for a program."""

_FOR_PROLOG = ("discontiguous", "multifile", "set_prolog_flag", "style_check", "use_module")
"""Directives that change nothing here."""
_DIRECTIVES = ("consult", "dynamic", "include", "load", "model", "ordered", "table", *EXAMPLES, *_FOR_PROLOG)


class Loader:
    """One act of loading. It reads each program file once, so files may include one another."""

    def __init__(self, draft: Draft, resolver: Resolver | None, opener: Opener | None = None) -> None:
        self._draft, self._resolver, self._opener = draft, resolver, opener
        self._read: set[Path] = set()
        self._depth = 0

    def load(self, sources: Sequence[object], options: TableOptions) -> None:
        tables = []
        for source in sources:
            with self._attempt():
                for table in self._open(source, options.for_learner(*self._draft.learners)):
                    tables.append(table)
                    self._draft.add_table(table)
        options = options.for_learner(*self._draft.learners)  # a model of links may follow its graph
        for table in tables:
            if options.triples == "true" or (options.seeks_triples and table.as_triples):
                with self._attempt():
                    self.add(triples_of(table), Path())
                    self._draft.drop_table(table)
        check_named_columns(tables, options)

    def add(self, statements: Sequence[Statement], folder: Path) -> None:
        model = None
        if statements and isinstance(header := statements[0], Directive) and header.name == "model":
            statements = statements[1:]
            with self._attempt(), _blaming(header):
                model = _defined_by(header)
                loaded = (self._resolver or LoadedModel)([header, *statements])
                self._draft.begin_model(model, header, loaded)
                statements = loaded.statements[1:]
        for statement in statements:
            if not isinstance(statement, Directive):
                self._draft.add(statement, model)
                continue
            with self._attempt(), _blaming(statement):
                self._obey(statement, folder, model)

    def _open(self, source: object, options: TableOptions) -> list[Table]:
        """The source's tables. A program has none, and is added to the draft instead."""
        source = located(source) if isinstance(source, str | os.PathLike) else source
        if isinstance(source, Path):
            progress.status.info("reading %s", source)
        source = (
            Content.of_standard_input()
            if isinstance(source, Path) and source == STANDARD_INPUT and not self._opener
            else source
        )
        if self._add_graph(source, options):
            return []
        if self._opener and (tables := self._opener(source, options)) is not None:
            self._draft.files.extend(Path(table.source) for table in tables)
            return tables
        if isinstance(source, Address):
            self._draft.files.append(Path(source.place))
            return open_tables(source, options)
        if isinstance(source, Content):
            if is_table(source):
                return open_tables(source, options)
            self.add(self._parse(program_text(source), source.source), Path())
            return []
        if not isinstance(source, Path):
            return open_frames(source, options, self._draft.catalog.tables)
        return self._open_path(source, options)

    def _add_graph(self, source: object, options: TableOptions) -> bool:
        """Whether the source is a graph, whose facts are then in the draft."""
        if (facts := read_graph(source, options, self._draft.rdf_names)) is not None:
            self._draft.files.extend([source] if isinstance(source, Path) else [])
            self.add(facts, Path())
        return facts is not None

    def _open_path(self, path: Path, options: TableOptions) -> list[Table]:
        if task := popper_files(path):
            for file in task.programs:
                with self._attempt():
                    self._include(file)
            self._draft.files.extend(task.bias)
            self._draft.bias_files.extend(task.bias)
        elif options.triples == "true" and is_database_folder(path) and (files := table_files(path)):
            return [table for file in files for table in self._open(file, options)]
        elif is_table(path):
            self._draft.files.extend(table_files(path))
            return open_tables(path, options)
        else:
            self._include(path)
        return []

    def _add_file(self, path: Path, is_consulted: bool) -> None:
        """A program, or part of a task. A file that an Aleph task consults is in Aleph's dialect too."""
        file = Content.of_file(path)
        text = program_text(file)
        if file.format == ".bif":
            self.add(_network_statements(text, file.source), path.parent)
        elif is_consulted or path.suffix in LABELS_BY_SUFFIX:
            self._add_aleph(text, path, LABELS_BY_SUFFIX.get(path.suffix, "background"))
        elif path.suffix == ".b" or aleph.is_aleph(text):
            self._draft.bias_files.append(path)
            self._add_aleph(text, path, "background")
            for each in example_files(path):
                self._include(each)
        elif is_popper_bias(path, text):
            self._draft.bias_files.append(path)
        elif path.name == "bk.pl" and popper_files(path.parent):
            self.add(list(background_statements(text, file.source, _DIRECTIVES)), path.parent)
        else:
            self.add(self._parse(text, file.source), path.parent)

    def _add_aleph(self, text: str, path: Path, block: aleph.Role) -> None:
        found: dict[aleph.Role, list[Clause]] = defaultdict(list)
        for role, clause in aleph.roles(text, str(path), block):
            found[role].append(clause)
            if role == "consult":
                with self._attempt(), _blaming(Directive("include", origin=clause.origin)):
                    for file in aleph.consulted(clause, path.parent):
                        self._include(file, is_consulted=True)
        self.add(self._parse(aleph.only(text, found["background"]), str(path)), path.parent)
        for label in ("pos", "neg"):
            self.add(as_examples(self._parse(aleph.only(text, found[label]), str(path)), label), path.parent)

    def _attempt(self) -> AbstractContextManager[None]:
        """Surrounds each source and directive, so that a checker can note a fault and go on."""
        return nullcontext()

    def _parse(self, text: str, source: str) -> Sequence[Statement]:
        return parse_program(text, source)

    def _include(self, path: Path, is_consulted: bool = False) -> None:
        if self._depth >= MAX_INCLUDE_DEPTH:
            raise LimitError(f"files include one another more than {MAX_INCLUDE_DEPTH} deep")
        identity = Path(os.path.realpath(path))
        if identity not in self._read:
            self._read.add(identity)
            self._draft.files.append(path)
            self._depth += 1
            self._add_file(path, is_consulted)
            self._depth -= 1

    def _obey(self, directive: Directive, folder: Path, model: Predicate | None) -> None:
        name = directive.name
        if name in ("load", "include"):
            paths = [each for each in _flat(directive.arguments) if isinstance(each, str) and "\0" not in each]
            if not paths or len(paths) < len(_flat(directive.arguments)):
                raise ProgramError(f"{name} takes the names of files", hint=f'as in  :- {name}("family.dl").')
            files = [located(path, folder) for path in paths]
            self.load(
                [STANDARD_INPUT.absolute() if each == STANDARD_INPUT else each for each in files],
                TableOptions.parse(directive.options),
            )
        elif name in CONSULTING:
            for file in _consulted(directive):
                self._include(aleph.consulted_file(file, folder))
        elif name in ("dynamic", "ordered"):
            for predicate in _predicates(directive):
                self._draft.state(predicate, directive, model)
        elif name == "table":
            for optimum in declared_optima(directive):
                self._draft.state(optimum.predicate, replace(optimum.directive, origin=directive.origin), model)
        elif name in EXAMPLES:
            self._draft.correct(Correction.of(directive))
        elif name == "model":
            raise ProgramError(
                "model must be the first statement of its file", hint="keep a model in a file of its own"
            )
        elif name not in _FOR_PROLOG:
            hint = (
                did_you_mean(name, _DIRECTIVES)
                or "the directives are load, include, dynamic, ordered, table, key, link and unlink"
            )
            raise ProgramError(f"there is no directive {name}", hint=hint)


def _network_statements(text: str, source: str) -> list[Statement]:
    from rulelearn.probability.loading import bif_program

    return bif_program(text, source)


def _defined_by(header: Directive) -> Predicate:
    version, defines = header.options.get("version"), header.options.get("defines")
    if isinstance(version, int):
        check_version(version, header.origin)
        if isinstance(defines, Predicate):
            return defines
    raise ProgramError("a model's header needs its version and what it defines", hint="as in version=2, defines=p/2")


def _consulted(directive: Directive) -> list[str]:
    """Libraries are passed over: what is known of them is built in."""
    named = [
        each for each in _flat(directive.arguments) if not (isinstance(each, Structure) and each.name == "library")
    ]
    files = [each for each in named if isinstance(each, str) and "\0" not in each]
    if len(files) < len(named) or not directive.arguments or directive.options:
        raise ProgramError("only files can be consulted", hint="as in  :- consult('family.pl').")
    return files


def _predicates(directive: Directive) -> list[Predicate]:
    arguments = _flat(directive.arguments)
    predicates = [each for each in arguments if isinstance(each, Predicate)]
    if not predicates or len(predicates) < len(arguments) or directive.options:
        raise ProgramError(f"{directive.name} takes names with arities", hint=f"as in  :- {directive.name}(grade/2).")
    if directive.name == "ordered" and any(each.arity == 0 for each in predicates):
        raise ProgramError("an ordered predicate needs a last argument, for its value")
    return predicates


def _flat(arguments: Sequence[Datum]) -> list[Datum]:
    return [each for argument in arguments for each in (argument if isinstance(argument, list) else [argument])]


@contextmanager
def _blaming(directive: Directive) -> Iterator[None]:
    """Gives the directive's place to an error that has none."""
    try:
        yield
    except RulelearnError as error:
        if error.origin:
            raise
        raise type(error)(error.message, directive.origin, error.hint) from None
