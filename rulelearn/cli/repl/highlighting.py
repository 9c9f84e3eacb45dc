"""Colours for the entry being typed. It is seldom a whole clause, so this reads tokens and not the grammar."""

import re
from collections.abc import Callable

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from rulelearn.spelling import is_variable

STYLE = Style.from_dict(
    {
        "command": "bold",
        "comment": "ansibrightblack",
        "quoted": "ansigreen",
        "number": "ansimagenta",
        "keyword": "bold",
        "predicate": "ansiblue",
        "variable": "ansiyellow",
    }
)

_TOKEN = re.compile(
    r"""(?P<command>\A\s*:[a-z]+)
      | (?P<comment>%.*|/\*[\s\S]*?(?:\*/|\Z))
      | (?P<quoted>"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)
      | (?P<number>[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)
      | (?P<keyword>:-|::|\?-|->|;|!(?!=)|\\\+|not\b|(?<=\s)given(?=\s)|\w+(?=(?:\(\s*[0-9]+\s*\))?\s*\{))
      | (?P<predicate>\w+(?=\())
      | (?P<word>\w+)
      | (?P<other>[\s\S])""",
    re.VERBOSE,
)


class EntryLexer(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        tokens: StyleAndTextTuples = [(_style(token), token[0]) for token in _TOKEN.finditer(document.text)]
        return list(split_lines(tokens)).__getitem__


def _style(token: re.Match[str]) -> str:
    return "class:variable" if token.lastgroup == "word" and is_variable(token[0]) else f"class:{token.lastgroup}"
