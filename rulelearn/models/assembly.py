"""From what a learner found to a complete model file."""

import textwrap
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse

from rulelearn.knowledge import Knowledge
from rulelearn.knowledge.functions import computed_predicate
from rulelearn.language.printer import show, show_comment, show_program
from rulelearn.language.syntax import Atom, Choice, Directive, Facts, Predicate, Rule, Statement
from rulelearn.models.columns import recorded_notation
from rulelearn.models.header import Header, TableRecord
from rulelearn.models.inputs import inputs
from rulelearn.models.model import ModelOfChoices, ModelOfFacts, SavedModel
from rulelearn.models.prose.sentences import Prose
from rulelearn.models.provenance import fingerprint
from rulelearn.models.reading import Reading
from rulelearn.models.unfolding import Lookups
from rulelearn.sources.catalog import TablePredicate
from rulelearn.sources.table import Column, Table

_COMMENT_WIDTH = 98


def assemble(
    knowledge: Knowledge,
    learner_name: str,
    defines: Predicate,
    statements: Sequence[Statement],
    notes: Sequence[str],
    table: Table | None = None,
    target_column: Column | None = None,
    reading: Reading | None = None,
    regresses: bool = False,
    helpers: Sequence[Rule] = (),
    history: Callable[[Sequence[Rule]], tuple[str, ...]] | None = None,
) -> SavedModel:
    """The header, the notes, the learned statements, and the helpers and user's rules that those depend on.

    `history` says whose earlier rows some helpers read.
    """
    lookups = Lookups(knowledge, helpers)
    if helpers and table:
        statements = [lookups.unfolded(lookups.renamed(each)) for each in statements]
    helpers = [lookups.tidied(each) if table else each for each in used_helpers(helpers, inputs(statements, reading))]
    needed = _needed(knowledge, defines, [*statements, *helpers], reading)
    claims = {each: claim for each in needed if (claim := knowledge.catalog.find(each))}
    others = dict.fromkeys(claim.table for claim in claims.values() if claim.table is not table)
    header = Header(
        learner_name,
        defines,
        target_column.header if target_column else None,
        _record(table, claims.values(), _needs_name(knowledge, table, claims)) if table else TableRecord(),
        tuple(_record(each, claims.values(), named=True) for each in others if each.has_header),
        reading,
        regresses,
        history=history(helpers) if history else (),
    )
    is_drawn = any(isinstance(each, Choice) for each in statements)
    if table or not is_drawn:
        header = replace(header, fingerprint=fingerprint(knowledge, header, table))
    declared = [] if table or is_drawn else [Directive("dynamic", (defines,))]
    comments = "\n".join(f"% {line}".rstrip() for note in notes for line in note.splitlines())
    background = show_program(_background(knowledge, needed, claims))
    sections = {
        "Helpers": _explained(knowledge, helpers) if table else show_program(helpers),
        "From the knowledge base": background,
    }
    borrowed = "\n".join(f"% {title}\n{text}" for title, text in sections.items() if text)
    source = f"<model of {defines}>"
    facts = [each for each in statements if isinstance(each, Facts) and each.lines]
    if reading and not declared and facts and len(facts) == len(statements):
        before = _paragraphs(str(header), comments) + "\n"
        return ModelOfFacts(before, facts, borrowed and f"\n{borrowed}", source, header)
    text = _paragraphs(str(header), comments, show_program([*declared, *statements]), borrowed)
    if is_drawn and not borrowed:
        return ModelOfChoices(text, statements, source, header)
    return SavedModel(text, source, header)


def assemble_groups(
    knowledge: Knowledge, learner_name: str, defines: Predicate, statements: Sequence[Statement], notes: Sequence[str]
) -> SavedModel:
    """For thousands of rules: each has one line, however long, and each clause of `defines` opens a paragraph."""
    needed = _needed(knowledge, defines, statements, None)
    claims = {each: claim for each in needed if (claim := knowledge.catalog.find(each))}
    tables = dict.fromkeys(claim.table for claim in claims.values() if claim.table.has_header)
    header = Header(learner_name, defines, other_tables=tuple(_record(x, claims.values(), named=True) for x in tables))
    learned = "\n".join(
        f"\n{show(each)}" if isinstance(each, Rule) and each.head.predicate == defines else show(each)
        for each in statements
    )
    declared = {each.arguments[0] for each in statements if isinstance(each, Directive)}
    background = show_program(_background(knowledge, [each for each in needed if each not in declared], claims))
    comments = "\n".join(map(show_comment, notes))
    text = _paragraphs(str(header), comments, learned, background and f"% From the knowledge base\n{background}")
    return SavedModel(text, f"<model of {defines}>", header)


def _explained(knowledge: Knowledge, helpers: Sequence[Rule]) -> str:
    """Each under a comment that says it in words."""
    prose, blocks = Prose(knowledge), []
    for rule in helpers:
        words = prose.definition(rule) or ""
        lines = (
            textwrap.wrap(f"{words[:1].upper()}{words[1:]}.", _COMMENT_WIDTH, break_long_words=False) if words else []
        )
        blocks.append("".join(f"{show_comment(each)}\n" for each in lines) + show_program([rule]))
    return "".join(f"\n{each}" for each in blocks)


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(part.strip("\n") for part in parts if part) + "\n"


def used_helpers(helpers: Sequence[Rule], wanted: Iterable[Predicate]) -> list[Rule]:
    """The helpers that define the wanted predicates, and those that they use in turn."""
    reached = set(wanted)
    while True:
        used = [rule for rule in helpers if rule.head.predicate in reached]
        if reached.issuperset(further := [each for rule in used for each in inputs([rule])]):
            return used
        reached.update(further)


def _needed(
    knowledge: Knowledge, defines: Predicate, statements: Sequence[Statement], reading: Reading | None
) -> list[Predicate]:
    """All that the statements depend on. The user's own rules for the target are no part of a model."""
    computed = computed_predicate(defines) if reading else defines
    needed = [each for each in inputs(statements, reading) if each not in (defines, computed)]
    seen = {defines, *needed}
    for predicate in needed:
        used = dict.fromkeys(map(knowledge.source_of, inputs(knowledge.rules(predicate))))
        found = [each for each in used if each not in seen]
        seen.update(found)
        needed.extend(found)
    return needed


def _background(
    knowledge: Knowledge, needed: Iterable[Predicate], from_tables: Collection[Predicate]
) -> Iterator[Statement]:
    for predicate in filterfalse(knowledge.is_builtin, needed):
        rules = knowledge.rules(predicate)
        if rules and knowledge.is_ordered(predicate):
            yield Directive("ordered", (predicate,))
        if not (rules or predicate in from_tables or knowledge.has_facts(predicate)):
            yield Directive("dynamic", (predicate,))
        if rules and not knowledge.is_listable(predicate):  # its facts are base cases, and no data
            yield from (Rule(Atom(predicate.name, row)) for row in knowledge.tuples(knowledge.facts(predicate)).rows())
        yield from rules


def _needs_name(knowledge: Knowledge, table: Table, claims: dict[Predicate, TablePredicate]) -> bool:
    """A model of a lone table is the same text whatever the file was called, unless its rules use that name."""
    is_alone = sum(each.has_header for each in knowledge.catalog.tables) == 1
    return not is_alone or any(claim.table is table and claim.long_name == name for name, claim in claims.items())


def _record(table: Table, claims: Iterable[TablePredicate], named: bool) -> TableRecord:
    own = [claim for claim in claims if claim.table is table]
    used = set(table.columns) if any(claim.role == "positional" for claim in own) else {claim.column for claim in own}
    if table.key and table.keys.kind == "nominal":
        used.add(table.key)
    return TableRecord(
        table.name if named else None,
        table.key.header if table.key else None,
        tuple(
            (each.header, recorded_notation(table.cells(each), each == table.key))
            for each in table.columns
            if each in used
        ),
        table.missing,
    )
