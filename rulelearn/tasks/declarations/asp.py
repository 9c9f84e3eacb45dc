"""The part of ASP that is Datalog. Popper's users make declarations with it, so the engine evaluates it."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rulelearn.errors import RulelearnError, RulelearnWarning
from rulelearn.knowledge import Knowledge
from rulelearn.language.foreign import Clause, Nest, Phrase, word
from rulelearn.spelling import spell

_ANSWER = "'values of the variables'"
_CLOSING = {"[": "]", "{": "}"}


class AspProgram:
    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.used: set[Clause] = set()
        """The clauses that some rule has needed."""
        self._clauses: dict[str, list[Clause]] = defaultdict(list)
        for clause in clauses:
            if not clause.is_directive:
                self._clauses[clause.name].append(clause)

    def instances(self, head: Phrase, body: Phrase) -> list[Phrase] | None:
        """The head under each solution of the body. None if the rule needs more than Datalog."""
        if any(not (word((each,)) or _is_variable(each)) for each in _words(head)):
            return None
        names = list(dict.fromkeys(each for each in _words(head) if _is_variable(each)))
        needed = self._needed(body)
        answer = f"{_ANSWER}({', '.join(['0', *names])})"
        knowledge = Knowledge()
        try:
            with warnings.catch_warnings(action="ignore", category=RulelearnWarning):
                lines = [_datalog(each.parse() or ("?",)) for each in needed] + [f"{answer} :- {_datalog(body)}"]
                knowledge.add_text("".join(f"{line} .\n" for line in lines))
                rows = [dict(zip(names, row, strict=True)) for row in knowledge.query(answer)]
        except RulelearnError:
            return None
        self.used.update(needed)
        spelt = ({name: _phrase_of(value) for name, value in row.items()} for row in rows)
        return [_substituted(head, each) for each in spelt]

    def _needed(self, body: Phrase) -> list[Clause]:
        pending, seen, needed = [body], set(), []
        for phrase in pending:
            for name in _called(phrase):
                if name not in seen:
                    seen.add(name)
                    needed += self._clauses.get(name, [])
                    pending += [each.parse() or () for each in self._clauses.get(name, []) if ":-" in each.text]
        return needed


def _datalog(phrase: Phrase, is_argument: bool = False) -> str:
    """A tuple becomes a list, which is one constant. With a variable inside, the parser refuses it."""
    parts = []
    for part in phrase:
        if isinstance(part, Nest):
            inside = ", ".join(_datalog(each, is_argument=True) for each in part.phrases)
            if part.name == "(" and is_argument and len(phrase) == 1:
                parts.append(f"[{inside}]")
            else:
                opening = part.name if part.name in "([{" else f"{part.name}("
                parts.append(opening + inside + _CLOSING.get(part.name, ")"))
        elif part != "#":  # of #count and its kin, which the engine has under the same names
            parts.append(part)
    return " ".join(parts)


def _phrase_of(value: object) -> Phrase:
    text = str(value)
    if text.startswith("[") and (found := Clause(text, (0, 0), "", 0).parse()) and isinstance(found[0], Nest):
        return (Nest("(", found[0].phrases),)
    return (spell(text, "'"),)


def _substituted(phrase: Phrase, values: dict[str, Phrase]) -> Phrase:
    parts: list[str | Nest] = []
    for part in phrase:
        if isinstance(part, Nest):
            parts.append(Nest(part.name, tuple(_substituted(each, values) for each in part.phrases)))
        else:
            parts += values.get(part, [part])
    return tuple(parts)


def _called(phrase: Phrase) -> Iterator[str]:
    for part in phrase:
        if isinstance(part, Nest) and part.name in "({":
            yield from (name for each in part.phrases for name in _called(each))
        else:
            yield part.name if isinstance(part, Nest) else part


def _words(phrase: Phrase) -> Iterator[str]:
    for part in phrase:
        if isinstance(part, Nest):
            yield from (each for inner in part.phrases for each in _words(inner))
        else:
            yield part


def _is_variable(text: str) -> bool:
    return text[0].isupper() or text[0] == "_"
