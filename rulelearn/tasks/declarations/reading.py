"""Finds the bias file that applies, tells its dialect, and reads the target from it."""

from dataclasses import replace
from pathlib import Path

from rulelearn.errors import Origin, TaskError, did_you_mean, warn
from rulelearn.files import read_text
from rulelearn.knowledge import Knowledge
from rulelearn.language.aleph import MODES
from rulelearn.language.foreign import clauses
from rulelearn.language.syntax import Predicate
from rulelearn.tasks.declarations.aleph import read_aleph
from rulelearn.tasks.declarations.declared import LIST_PARTS, Declarations
from rulelearn.tasks.declarations.popper import read_popper
from rulelearn.tasks.targets import Target, resolve_target

_MOST_LISTED = 8
_ALEPH_DIRECTIVES = (*MODES, "determination", "set", "aleph_set", "[", "consult")


def declarations_for(knowledge: Knowledge, path: Path | None) -> Declarations | None:
    """Those of the given file, or else of the task that was loaded."""
    if path is None and len(knowledge.bias_files) > 1:
        names = " and ".join(map(str, knowledge.bias_files))
        raise TaskError(f"{names} both declare a bias", hint="choose one with --bias")
    if (path := path or next(iter(knowledge.bias_files), None)) is None:
        return None
    text = read_text(path)
    is_aleph = path.suffix == ".b" or any(
        each.name in MODES or (each.is_directive and each.name in _ALEPH_DIRECTIVES) for each in clauses(text, "")
    )
    declared = read_aleph(path, knowledge.files) if is_aleph else read_popper(text, path)
    if not is_aleph and replace(declared, skipped=[]) == Declarations(str(path), is_exhaustive=False):
        hint = "a bias file has Popper's head_pred and body_pred, or Aleph's modeh and modeb"
        raise TaskError("this file declares nothing", Origin(str(path)), hint)
    _report_skipped(declared)
    return declared


def with_declared_helpers(knowledge: Knowledge, declared: Declarations | None) -> Knowledge:
    """With a rule for a mode that has no predicate of its own."""
    if not declared or LIST_PARTS not in declared.body or knowledge.defines(LIST_PARTS):
        return knowledge
    view = knowledge.view()
    view.add_text(f"{LIST_PARTS.name}([Head|Tail], Head, Tail).")
    return view


def declared_target(knowledge: Knowledge, name: str | None, declared: Declarations | None) -> Target:
    """The head declaration names the target. Among several, the examples or `name` choose."""
    heads = list(declared.heads) if declared else []
    if declared and heads and name is None:
        return _only_head(knowledge, declared.heads)
    target = resolve_target(knowledge, name)
    if declared and not isinstance(target, Predicate):
        raise TaskError(f"a bias is for learning a relation, and {target} is a column", Origin(declared.source))
    if declared and heads and target not in heads:
        message = f"the bias is for {' and '.join(map(str, heads))}, not for {target}"
        raise TaskError(message, declared.heads[heads[0]])
    return target


def _only_head(knowledge: Knowledge, heads: dict[Predicate, Origin]) -> Predicate:
    stated = [each for each in heads if knowledge.defines(each._replace(label="pos"))]
    stated = stated or [each for each in heads if knowledge.defines(each)]
    if len(stated) > 1:
        raise TaskError(f"the bias has the heads {' and '.join(map(str, stated))}", hint="choose one as the target")
    if not stated:
        head, origin = next(iter(heads.items()))
        known = (str(each._replace(label="")) for each in knowledge.predicates() if each.label == "pos")
        hint = did_you_mean(str(head), known) or "load them from exs.pl, or from NAME.f beside NAME.b"
        raise TaskError(f"{head} has no positive examples", origin, hint)
    return stated[0]


def _report_skipped(declared: Declarations) -> None:
    if skipped := declared.skipped:
        shown = [f"{each.origin}: {each.origin.text[:60]}" for each in skipped[:_MOST_LISTED]]
        shown += [f"and {len(skipped) - _MOST_LISTED} more"] if len(skipped) > _MOST_LISTED else []
        subject = "1 clause of the bias does" if len(skipped) == 1 else f"{len(skipped)} clauses of the bias do"
        warn(f"{subject} not apply here, and so had no effect", hint="\n".join(shown))
