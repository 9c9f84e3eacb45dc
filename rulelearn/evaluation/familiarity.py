"""What to say about whether a saved model is scored on the cases that it was learned from."""

from typing import NamedTuple

from rulelearn.models.fingerprint import Overlap


class Familiarity(NamedTuple):
    verdict: str
    reason: str
    is_fair: bool = False

    def __str__(self) -> str:
        return f"{self.verdict} {self.reason}"


def familiarity(found: Overlap | None, noun: str) -> Familiarity:
    nouns = f"{noun}s"
    if found is None:
        reason = "If so, its figures are too good."
        return Familiarity(f"It is not known whether the model was learned from these {nouns}.", reason)
    shared, checked, total = found
    if found.is_whole:
        return Familiarity(f"These are training {nouns}.", "Expect the model to do worse on new data.")
    if not checked:
        reason = "Its fingerprint cannot tell whether some of them are."
        return Familiarity(f"These are not exactly the {nouns} that the model was learned from.", reason)
    among = f"{shared:,} of {checked:,}" if checked == total else f"{shared:,} of a sample of {checked:,}"
    if shared:
        reason = f"Found in the training data: {among}. They flatter the model."
        return Familiarity(
            f"{'Most' if 2 * shared > checked > 4 else 'Some'} of these seem to be training {nouns}.", reason
        )
    verdict = f"These are not training {nouns}." if checked == total else f"These seem to be new {nouns}."
    return Familiarity(verdict, f"Found in the training data: {among}.", is_fair=True)
