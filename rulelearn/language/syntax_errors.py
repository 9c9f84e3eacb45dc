"""Says in plain words why a text does not parse, for the mistakes that people really make."""

import re
import unicodedata

from lark import Token

from rulelearn.errors import ParseError
from rulelearn.language.nodes import Text

_CLOSING = {"(": ")", "[": "]", "{": "}"}
_ENDINGS = ("_STOP", "FACTS", "TERM_FACT")
_COMMENTS = "a comment starts with %, or stands between /* and */"
_COMPARISONS = "the comparisons are = != < <= > >="
_QUOTE_IT = "put it in quotes if it is part of a symbol"

# What the text at the fault starts with, and what to say of it.
_FOREIGN = (
    (r"::", "a probability can stand only before the head of a clause", "as in 0.9::alarm :- burglary."),
    (r"\|\|?", "alternatives are joined with ;", "as in (mother(X, Y) ; father(X, Y))"),
    (r";|\*?->", "this stands only between goals, and not outside a body", "as in p(X) :- (q(X) ; r(X))."),
    (r"[!~](?=\w)", "negation is written not", "as in not parent(X, _)"),
    (r"/\*", "this comment is never closed", "end it with */"),
    (r"[0-9]{4}-[0-9]{2}-[0-9]{2}", "a date needs quotes", 'as in "2025-03-31"'),
    (r"&&?", "literals are joined with a comma", "as in parent(X, Y), female(X)"),
)

# The same for two characters, of which the first was still in order.
_FOREIGN_PAIRS = {
    "<>": ("there is no comparison <>", _COMPARISONS),
    "=>": ("there is no comparison =>", _COMPARISONS),
    "()": ("there is nothing between these brackets", "write an atom with no arguments without brackets"),
}


def explain(text: Text, position: int, previous: Token | None, brackets: list[Token]) -> ParseError:
    """The error for a text that is in order up to `position`, where `brackets` are still open."""
    return (
        _foreign_syntax(text, position, previous)
        or _unbalanced(text, position, brackets)
        or _after(text, position, previous, brackets)
    )


def stray_character(text: Text, position: int) -> ParseError:
    character = text.content[position]
    name = unicodedata.name(character, "").lower()
    if "quotation mark" in name or character in "`\N{ACUTE ACCENT}":
        message, hint = f"{character} is not a plain quote", "write ' or \" instead"
    elif character.isascii() and character.isprintable():
        message, hint = f"unexpected {character}", _QUOTE_IT
    else:
        message, hint = f"unexpected character U+{ord(character):04X} {name}".rstrip(), _QUOTE_IT
    return ParseError(message, text.origin_at(position), hint)


def _foreign_syntax(text: Text, position: int, previous: Token | None) -> ParseError | None:
    for pattern, message, hint in _FOREIGN:
        if found := re.compile(pattern).match(text.content, position):
            return ParseError(message, text.origin_at(position, len(found[0])), hint)
    if previous and (advice := _FOREIGN_PAIRS.get(text.content[position - 1 : position + 1])):
        return ParseError(advice[0], text.origin_at(position - 1, 2), advice[1])
    if re.compile(r"""(["'])(?:(?!\1)[^\\\n]|\\.|\1\1)*+(?!\1)""").match(text.content, position):
        hint = r"close it on the same line; inside quotes, write \' or \" for a quote and \n for a new line"
        return ParseError("this quote is never closed", text.origin_at(position), hint)
    character = text.content[position : position + 1]
    if character and not (character.isalnum() or character in "_\"'()[]{},.:?+-*/<>=!\\#"):
        return stray_character(text, position)
    return None


def _unbalanced(text: Text, position: int, brackets: list[Token]) -> ParseError | None:
    found = text.content[position : position + 2]
    if not brackets:
        if found[:1] in _CLOSING.values():
            return ParseError(f"this {found[0]} closes nothing", text.origin_at(position))
        return None
    opening = brackets[-1]
    closing = _CLOSING[opening]
    clause_ends = found in ("", ":-") or (found[0] == "." and not found[1:].isalnum())
    if clause_ends or (found[0] in _CLOSING.values() and found[0] != closing):
        return text.error(f"this {opening} is never closed", opening, f"a {closing} is missing")
    return None


def _after(text: Text, position: int, previous: Token | None, brackets: list[Token]) -> ParseError:
    found = re.compile(r"\w{1,40}|:-|\?-|//|.|").match(text.content, position)
    word = found[0] if found else ""
    here = text.origin_at(position, len(word))
    if word in ("#", "//") and (previous is None or previous.type in _ENDINGS or not brackets):
        return ParseError(f"{word} does not start a comment", here, _COMMENTS)
    if previous is None or previous.type in _ENDINGS:
        if not word:
            return ParseError("the goal is empty", hint="a goal looks like parent(ann, X)")
        return ParseError(f"a clause cannot start with {word}", here, "a fact looks like parent(ann, bob).")
    if previous.type in ("NAME", "QUOTED", "NUMBER", "RPAR", "RSQB", "RBRACE"):
        return _after_term(text, position, word, previous, brackets)
    if not word:
        return text.error(f"the text ends after {previous}", previous, "finish the clause, and end it with a full stop")
    hint = "remove the comma, or add what should follow it" if previous == "," else ""
    return ParseError(f"expected an atom or a value after {previous}, but found {word}", here, hint)


def _after_term(text: Text, position: int, word: str, previous: Token, brackets: list[Token]) -> ParseError:
    end = previous.end_pos or 0
    here = text.origin_at(position, len(word))
    if end == position and previous.type in ("NAME", "NUMBER") and (word == "." or word[:1].isidentifier()):
        return ParseError(f"unexpected {word} inside a word", here, 'put it in quotes, as in "3rd" or "ann.lee"')
    if brackets:
        hint = f'close the {brackets[-1]} of line {brackets[-1].line}, or put text in quotes, as in "new york"'
        return ParseError(f"expected a comma or {_CLOSING[brackets[-1]]}, but found {word}", here, hint)
    if not word or "\n" in text.content[end:position]:
        hint = "end a clause with a full stop, and put a comma between the literals of a body"
        return ParseError("a full stop is missing" + (", or a comma" if word else ""), text.origin_at(end), hint)
    if word == ":-":
        return ParseError("this clause already has a :-", here, "does the clause before end with a full stop?")
    if previous == "not":
        return text.error("a fact or head cannot be negated", previous, "whatever cannot be derived is false")
    hint = "a rule looks like head :- literal, literal. and has one atom for its head"
    return ParseError(f"unexpected {word}: is a comma, a full stop or :- missing?", here, hint)
