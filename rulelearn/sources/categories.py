"""When two texts are spellings of one category."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from rulelearn.sources.spelling import narrowed, number
from rulelearn.values import Number, Value

MOST_CATEGORIES = 1000
MOST_SPELLINGS = 4 * MOST_CATEGORIES
FEW_CATEGORIES = 20

_SHORT_WORDS = frozenset({"no", "ok", "on", "up", "in", "ja", "si", "sí", "da", "hi", "lo"})
_LETTERS = re.compile(r"(?<!\w)[^\W\d_]{3,}(?!\w)")
_DOUBLED = re.compile(r"(?:(.)\1+)+")
"""As genotypes and credit ratings are: AaBb, Aaa."""
_INVISIBLE = dict.fromkeys(map(ord, "\N{ZERO WIDTH SPACE}\N{SOFT HYPHEN}\N{ZERO WIDTH NO-BREAK SPACE}"))


def tidied(text: str) -> str:
    """In one Unicode form, with single blanks between its words."""
    return " ".join(unicodedata.normalize("NFC", narrowed(text)).translate(_INVISIBLE).split())


def normal_form(value: Value) -> str | Number:
    """What all spellings of a value have in common. `1.10` is not 1.1, as in a version.

    >>> [normal_form(each) for each in ("New\u00a0York", "new york", "02134", 2134, "2134.0")]
    ['new york', 'new york', 2134, 2134, 2134]
    """
    if not isinstance(value, str):
        return value
    return found if isinstance(found := number(value), int) else tidied(value).casefold()


def is_word(text: str) -> bool:
    """Whether it has a word, so that its case is no code.

    >>> [is_word(each) for each in ("Type 1", "CO", "AaBb", "x7Fq")]
    [True, False, False, False]
    """
    return any(not _DOUBLED.fullmatch(each) for each in _LETTERS.findall(text.casefold()))


def usual_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """For each text of a column of categories that another spells more often, that other one.

    >>> usual_spellings({"yes": 3, "Yes": 1, "NO": 1, "no": 2}), usual_spellings({"CO": 3, "Co": 1, "NO": 2, "No": 1})
    ({'Yes': 'yes', 'NO': 'no'}, {})
    """
    if len(counts) > MOST_SPELLINGS:
        return {}
    are_words = any(map(is_word, counts)) or {each.casefold() for each in counts} <= _SHORT_WORDS
    groups = [group for alike in _grouped(counts).values() for group in _by_case(alike, are_words)]
    if len(groups) == len(counts) or not _are_categories(
        {group[0]: sum(map(counts.__getitem__, group)) for group in groups}
    ):
        return {}
    usual = (min(group, key=lambda text: (-counts[text], text != tidied(text), text.swapcase())) for group in groups)
    return {text: winner for group, winner in zip(groups, usual, strict=True) for text in group if text != winner}


def trained_spellings(texts: Iterable[str], trained: Collection[Value]) -> dict[str, Value]:
    """For each text that spells just one of the trained values, that value."""
    exact = {str(each): each for each in trained}
    rivals = Counter(map(normal_form, set(trained)))
    alike = {key: each for each in trained if rivals[key := normal_form(each)] == 1}
    found = ((text, exact[text] if text in exact else alike.get(normal_form(text))) for text in texts)
    return {text: value for text, value in found if value is not None}


def _grouped(texts: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for text in texts:
        groups[tidied(text).casefold()].append(text)
    return groups


def _by_case(alike: list[str], are_words: bool) -> list[list[str]]:
    """Texts that differ at most in case, as one group if they are a word, and else as a group for each case."""
    cased = defaultdict(list)
    for text in alike:
        cased[tidied(text)].append(text)
    odd = [each for each in cased if each not in (each.lower(), each.upper(), each.title(), each.capitalize())]
    is_one = is_word(alike[0]) or (are_words and alike[0].casefold() in _SHORT_WORDS)
    return [alike] if is_one and len(odd) < 2 else list(cased.values())


def _are_categories(counts: Mapping[str, int]) -> bool:
    """Categories repeat. Names and free text do not, and in a small table only their length tells."""
    lone = [text for text, count in counts.items() if count == 1]
    if len(counts) <= FEW_CATEGORIES and all(len(each.split()) <= 3 for each in lone):
        return True
    return len(counts) <= MOST_CATEGORIES and 10 * len(lone) <= sum(counts.values())
