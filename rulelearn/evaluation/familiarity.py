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
    shared, total = found
    if found.is_whole:
        return Familiarity(f"These are training {nouns}.", "Expect the model to do worse on new data.")
    if shared is None:
        reason = "If some of those are among them, its figures are too good."
        return Familiarity(f"These are not exactly the {nouns} that the model was learned from.", reason)
    reason = f"Found in the training data: {shared:,} of {total:,}."
    if shared:
        verdict = f"{'Most' if 2 * shared > total else 'Some'} of these are training {nouns}."
        return Familiarity(verdict, f"{reason} They flatter the model.")
    return Familiarity(f"These are not training {nouns}.", reason, is_fair=True)
