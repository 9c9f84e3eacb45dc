import random

import numpy as np
import pytest

from rulelearn.sources import text
from rulelearn.sources.text import Texts


@pytest.mark.parametrize("do_fingerprints_clash", [False, True])
@pytest.mark.parametrize("longest", [0, 3, 8, 9, 17, 64, 65, 90])
def test_repeated_cells_are_found_as_a_dict_finds_them(monkeypatch, longest, do_fingerprints_clash):
    monkeypatch.setattr(text, "_BLOCK", 7)
    if do_fingerprints_clash:
        monkeypatch.setattr(text, "scrambled", np.zeros_like)
    chance = random.Random(longest)
    lengths = [0, min(longest, 8), longest // 2, max(longest - 1, 0), longest]
    cells = [(b"a" * n + bytes(chance.choices(b"ab ", k=2)))[2:] for n in chance.choices(lengths, k=200)]
    distinct, places = Texts.between_commas(each.decode() for each in cells).without_repeats()
    assert distinct.decoded() == [each.decode() for each in dict.fromkeys(cells)]
    assert distinct[places].spellings() == cells
