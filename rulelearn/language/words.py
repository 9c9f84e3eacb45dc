"""How any text, such as a header, becomes the name of a predicate."""

import re
import unicodedata


def snake_case(text: str) -> str:
    """The words of a text in lower case, joined by underscores. Letters of any script are kept.

    >>> [snake_case(each) for each in ("Humidity %", "CustomerID", "pH", "Gebühr €")]
    ['humidity', 'customer_id', 'ph', 'gebühr']
    """
    text = unicodedata.normalize("NFC", text)
    shape = "".join(map(_shape, text))
    return "_".join(text[word.start() : word.end()].lower() for word in _WORD.finditer(shape))


def _shape(character: str) -> str:
    if unicodedata.category(character)[0] not in "LMN":
        return " "
    return "A" if character.isupper() else "a" if character.islower() else "0"


# A word also ends before a capital: "sepal|Width", "x|Pos", "HTTP|Code", but not "pH" or "IDs".
_WORD = re.compile(r"\S+?(?:(?!\S)|(?<=[aA]a)(?=A)|(?<=[a0])(?=Aa)|(?<=A)(?=Aaa))")
