from pathlib import Path

import pandas

import rulelearn as rl

TENNIS = Path(__file__).parents[2] / "kb/tennis.csv"


def test_a_frame_is_scored_as_its_file_is():
    frame = pandas.read_csv(TENNIS)
    from_frame = rl.evaluate(rl.load(frame), target="play", test=frame.head(9)).scores
    assert (from_frame["rules"].error, from_frame["majority"].error) == (0, 4 / 9)
