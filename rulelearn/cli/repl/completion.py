"""What Tab offers, which depends on the command and on where the cursor stands in it."""

import dataclasses
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from rulelearn.cli.repl import arguments, manual
from rulelearn.cli.repl.entries import is_command
from rulelearn.cli.repl.journal import Journal
from rulelearn.cli.repl.session import COMMANDS
from rulelearn.cli.repl.vocabulary import Vocabulary, first
from rulelearn.errors import RulelearnError
from rulelearn.language.builtins import BUILTINS
from rulelearn.language.functions import AGGREGATES, FUNCTIONS
from rulelearn.language.printer import show
from rulelearn.sources.options import TableOptions

_WORD = re.compile(r"""(?:"[^"]*"?|'[^']*'?|[^\s"'])+""")
_TOKEN = re.compile(r"""%.*|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|\w+\(?|[\s\S]""")


class EntryCompleter(Completer):
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._vocabulary = Vocabulary(journal.knowledge)
        self._steps_known = len(journal.steps)

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> list[Completion]:
        knowledge, steps = self._journal.knowledge, len(self._journal.steps)
        if self._vocabulary.knowledge is not knowledge or self._steps_known != steps:
            self._vocabulary, self._steps_known = Vocabulary(knowledge), steps
        with suppress(RulelearnError, OSError, ValueError):  # a fault is for the entry itself to report
            return list(self._offers(document.text_before_cursor.lstrip()))
        return []

    def _offers(self, text: str) -> Iterable[Completion]:
        if not is_command(text):
            return self._in_clause(text)
        command, *rest = re.split(r"\s", text, maxsplit=1)
        if not rest:
            return _among({name: each.summary for name, each in COMMANDS.items()}, command)
        last = [*_WORD.finditer(text)][-1]
        word = last[0] if last.end() == len(text) else ""
        match command:
            case ":assert" | ":retract" | ":why" | ":rank":
                return self._in_clause(rest[0])
            case ":load" if _WORD.match(rest[0].strip().removesuffix(word)) and word.isalpha():
                return [*_paths(word), *_among([f"{each.name}=" for each in dataclasses.fields(TableOptions)], word)]
            case ":load" | ":save":
                return _paths(word)
            case ":list":
                return _among(map(str, self._journal.knowledge.predicates()), word)
            case ":help":
                return _among([name[1:] for name in COMMANDS], word) or _among(manual.names(), word)
            case ":learn" | ":evaluate":
                return self._in_request(command, text, word)
        return []

    def _in_clause(self, text: str) -> Iterator[Completion]:
        """Functions after a comparison, predicates where a literal may start, and in an atom the symbols that fit."""
        tokens = _TOKEN.findall(text)
        if tokens and tokens[-1].startswith("%"):
            return
        word = tokens.pop() if tokens and re.fullmatch(r"""\w+|["'].*""", tokens[-1]) else ""
        name, place = _open_atom(tokens)
        if word and re.search(r"([=<>]|\bis\s)\s*$", "".join(tokens)):
            braced = [f"{each}(" if each == "latest" else f"{each} {{" for each in AGGREGATES]
            yield from _among([*braced, *(f"{each}(" for each in FUNCTIONS)], word)
        elif name in ("", "pos", "neg", "not"):
            for predicate in (own := self._vocabulary.predicates(word)):
                opening = show(predicate).rpartition("/")[0] + ("(" if predicate.arity else "")
                yield Completion(opening, -len(word), display=show(predicate))
            for each in BUILTINS.values() if word and not own else ():  # so a program's own name is still one Tab
                if each.name.startswith(word):
                    opening = each.name + ("(" if each.parameters else "")
                    yield Completion(opening, -len(word), display=each.signature, display_meta=each.summary)
        elif not (word[:1].isupper() or word[:1] == "_"):
            for symbol in self._vocabulary.symbols(name, place, word.lstrip("\"'")):
                yield Completion(show(symbol), -len(word))

    def _in_request(self, command: str, text: str, word: str) -> Iterable[Completion]:
        from rulelearn.learners.registry import LEARNERS
        from rulelearn.learners.settings import describe

        named = re.search(r"\blearner=(\S+)", text)
        learners = [LEARNERS[each] for each in (named[1] if named else "rules").split(",") if each in LEARNERS]
        settings = {name: each for learner in learners for name, each in describe(learner.settings).items()}
        key, is_value, values = word.partition("=")
        value = values.rpartition(",")[2]
        if not is_value:
            own = arguments.LEARN_OPTIONS if command == ":learn" else arguments.EVALUATE_OPTIONS
            keys = {f"{name}=": "" for name in own} | {f"{name}=": each.help for name, each in settings.items()}
            has_target = any("=" not in each for each in text.removesuffix(word).split()[1:])
            return [*([] if has_target else _among(self._vocabulary.targets(), word)), *_among(keys, word)]
        if key == "learner":
            return _among({name: each.summary for name, each in LEARNERS.items()}, value)
        if key in ("use", "ignore", "outcome", "group"):
            return _among(self._vocabulary.targets(), value)
        if key in ("test", "model", "bias"):
            return _paths(value)
        if setting := settings.get(key):
            return _among(("true", "false") if isinstance(setting.default, bool) else setting.choices, value)
        return []


def _open_atom(tokens: list[str]) -> tuple[str, int]:
    """The name before the innermost bracket that is still open, and how many arguments it has so far."""
    opened = [("", 0)]
    for token in tokens:
        if token.endswith("(") and token[0] not in "\"'%":
            opened.append((token[:-1], 0))
        elif token == ")" and len(opened) > 1:
            opened.pop()
        elif token == ",":
            opened[-1] = opened[-1][0], opened[-1][1] + 1
    return opened[-1]


def _among(choices: Iterable[str], word: str) -> list[Completion]:
    """A dictionary of choices also says what each is for."""
    notes = choices if isinstance(choices, dict) else {}
    return [Completion(each, -len(word), display_meta=notes.get(each, "")) for each in first(choices, word)]


def _paths(word: str) -> Iterator[Completion]:
    typed = re.sub(r"""^(["'])(.*?)\1?$""", r"\2", word)
    folder, start = os.path.split(typed)
    found = {each.name: each for each in (arguments.path(folder) if folder else Path()).iterdir()}
    for name in first((each for each in found if start or not each.startswith(".")), start):
        ending = os.sep if found[name].is_dir() else ""
        whole = typed.removesuffix(start) + name + ending
        if re.search(r"""[\s"']""", whole):
            mark = "'" if '"' in whole else '"'
            whole = mark + whole + ("" if ending else mark)
        yield Completion(whole, -len(word), display=name + ending)
