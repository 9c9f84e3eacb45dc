"""The facts of a program's text as rows of codes."""

from collections.abc import Sequence
from itertools import groupby
from typing import cast

import numpy as np

from rulelearn.core.dictionary import Dictionary
from rulelearn.core.rows import Rows
from rulelearn.language.symbols import Symbols
from rulelearn.language.syntax import Facts
from rulelearn.sources.text import Texts


def encoded(facts: Facts, dictionary: Dictionary) -> Rows:
    columns = [np.empty((0, len(facts.lines)), np.int32)]
    for are_symbols, neighbours in groupby(facts.columns, lambda column: isinstance(column, Symbols)):
        if are_symbols:
            columns.append(_symbols(cast(list[Symbols], list(neighbours)), dictionary))
        else:
            columns += [dictionary.encode_all(each)[None] for each in neighbours]
    return np.concatenate(columns)


def _symbols(columns: Sequence[Symbols], dictionary: Dictionary) -> Rows:
    """Taken together, since columns often share their symbols, as the two ends of a graph's edges do."""
    distinct, places = Texts.between_commas(each.text for each in columns).without_repeats()
    return dictionary.encode_distinct(distinct.decoded())[places].reshape(len(columns), -1)
