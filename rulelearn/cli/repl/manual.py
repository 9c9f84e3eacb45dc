"""What `:help` says of the built-ins and the functions."""

import textwrap
from collections.abc import Iterable

from rulelearn.errors import ParseError, did_you_mean
from rulelearn.language.builtins import BUILTINS, TOPICS
from rulelearn.language.functions import FUNCTIONS, NAMED, OPERATORS


def names() -> list[str]:
    return list(dict.fromkeys(["builtins", *(each.name for each in BUILTINS), *FUNCTIONS]))


def page(topic: str, commands: Iterable[str]) -> list[str]:
    """The topic is `builtins`, or a name with or without its arity."""
    if topic == "builtins":
        return _index()
    lines = [
        f"{each.signature}\n  {each.summary}\n  Modes: {' or '.join(each.modes)}, where + must be bound.\n"
        for each in BUILTINS.values()
        if topic in (each.name, f"{each.name}/{each.predicate.arity}")
    ]
    lines += [
        f"N is {each.signature}\n  {each.summary}\n"
        for each in (*OPERATORS, *NAMED)
        if topic in (each.name, f"{each.name}/{len(each.parameters)}")
    ]
    if not lines:
        hint = did_you_mean(topic, [*commands, *names()]) or ":help and :help builtins list them"
        raise ParseError(f"there is no command or built-in {topic}", hint=hint)
    return lines


def _index() -> list[str]:
    topics = {topic: [each.name for row in rows for each in row] for topic, rows in TOPICS.items()}
    return [
        f"{topic}\n{textwrap.indent(textwrap.fill(' '.join(dict.fromkeys(found)), 78), '  ')}\n"
        for topic, found in {**topics, "Functions": list(FUNCTIONS)}.items()
    ]
