"""`:save`: a session as a program, with a file beside it for each model, since a model needs a file of its own."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from rulelearn import progress
from rulelearn.api import open_knowledge
from rulelearn.cli.repl.journal import Journal, is_among, loading
from rulelearn.cli.repl.script import Model, Script, is_network_file, with_paths
from rulelearn.cli.repl.signature import check_replaceable, signed
from rulelearn.errors import RulelearnError, RulelearnWarning, SourceError, warn
from rulelearn.files import check_not_named_as_data, replacing
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show_program
from rulelearn.language.renaming import normalised
from rulelearn.language.syntax import Directive, Predicate, Statement
from rulelearn.sources import is_table
from rulelearn.sources.options import TableOptions


def save(journal: Journal, path: Path) -> list[str]:
    """Writes the files, and returns what there is to say of them."""
    _check_name(path)
    script = Script(journal, path)
    texts = _texts(script, path)
    for each, text in texts.items():
        check_replaceable(each, text)
        if is_among(each, journal.knowledge.files) and not is_among(each, script.copied):
            raise SourceError(f"will not overwrite {each}, which another file loads", hint="give another name")
    with ExitStack() as drafts:  # no file is replaced until all are written
        for each, text in reversed(texts.items()):
            file = drafts.enter_context(replacing(each))
            file.write(signed(text))
            file.flush()
    has_passwords = any(each.has_password for each in journal.addresses)
    if any(is_among(each, script.copied) for each in texts):
        journal.steps = [loading([path], TableOptions())]  # the earlier steps would add to the file what it now says
    progress.status.info("checking %s", path)
    if has_passwords:
        progress.notice.info("no password is saved: to load %s, put it in PGPASSWORD or ~/.pgpass", path)
    elif fault := _fault_on_loading(path, journal.knowledge):
        hint = "if a source has changed since it was loaded, :reload and save again"
        warn(f"{path} is written, but does not load back the same: {fault}", hint=hint)
    others = (each for each in script.copied if not is_among(each, [*texts]))
    copies = [f"it holds a copy of {each}, without what was retracted" for each in others]
    return [f"saved {', '.join(map(str, reversed(texts)))}", *copies]


def _check_name(path: Path) -> None:
    if is_table(path) or is_network_file(path):
        kind = "table" if is_table(path) else "network"
        raise SourceError(f"cannot save as {path}, which would be read as a {kind}", hint="end the name in .dl")
    check_not_named_as_data(path)


def _texts(script: Script, path: Path) -> dict[Path, str]:
    """The text of each file, with the program's last."""
    moved = partial(_seen_from, path.parent)
    texts: dict[Path, str] = {}
    program: list[Statement] = []
    for item in script.items:
        if isinstance(item, Model):
            beside = next(each for each in _model_files(path, item.defines) if each not in texts)
            texts[beside] = item.text or show_program(with_paths(each, moved) for each in item.statements)
            program.append(Directive("load", (beside.name,)))
        else:
            program.append(with_paths(item, moved))
    return {**texts, path: show_program(program)}


def _model_files(program: Path, defines: Predicate) -> Iterator[Path]:
    name = re.sub(r"\W", "_", defines.name).lower()
    while True:
        yield program.with_name(f"{program.stem}.{name}.dl")
        name += "_"


def _seen_from(folder: Path, source: Path) -> Path:
    """Folders are resolved, because `..` leaves the target of a link. The name stays, because it names a table."""
    if source.is_absolute():
        return source
    return Path(os.path.relpath(source.parent.resolve() / source.name, folder.resolve()))


def _fault_on_loading(path: Path, knowledge: Knowledge) -> str:
    try:
        with warnings.catch_warnings(action="ignore", category=RulelearnWarning):
            loaded = open_knowledge([path], TableOptions())
        if unshared := set(knowledge.predicates()) ^ set(loaded.predicates()):
            return f"{min(unshared)} differs"
        if set(knowledge.evidence) != set(loaded.evidence):
            return "the evidence differs"
        for predicate in knowledge.predicates():
            has_facts = knowledge.has_facts(predicate) or loaded.has_facts(predicate)
            if _meaning(knowledge, predicate, has_facts) != _meaning(loaded, predicate, has_facts):
                return f"{predicate} differs"
    except RulelearnError as error:
        return error.message
    return ""


def _meaning(knowledge: Knowledge, predicate: Predicate, with_facts: bool) -> object:
    rules = list(dict.fromkeys(map(normalised, knowledge.rules(predicate))))
    columns = knowledge.facts(predicate).columns if with_facts else ()
    facts = set(zip(*map(knowledge.dictionary.decode_all, columns), strict=True))
    count = len(knowledge.facts(predicate)) if with_facts else 0
    choices, model = Counter(map(normalised, knowledge.choices(predicate))), knowledge.models.get(predicate)
    return (
        rules if knowledge.is_ordered(predicate) else set(rules),
        choices,
        facts,
        count,
        model,
        knowledge.optimum(predicate),
    )
