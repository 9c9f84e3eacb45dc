"""`rulelearn refit`"""

from rulelearn import progress
from rulelearn.cli.messages import working
from rulelearn.cli.options import Bounds, ModelFile, Reading, Sources, open_sources
from rulelearn.cli.output import Output, check_model_output, write


def refit(model_file: ModelFile, sources: Sources, *, output: Output = None, reading: Reading, bounds: Bounds) -> None:
    """Estimate the numbers of a model's rules again, and say which moved.

    MODEL is a rule list or a scorecard, which you may have edited or written. The SOURCEs hold labelled data.
    The rules, their order and your comments stay. -o may name MODEL itself.
    """
    from rulelearn.learning import refitting
    from rulelearn.models.model import SavedModel

    with working():
        model = SavedModel.read(model_file)
        knowledge = open_sources(sources, reading, bounds)
        check_model_output(output, knowledge.files)
        revised = refitting.refit(model, knowledge)
    write([revised.model.text], output)
    for line in revised.changes:
        progress.notice.info("%s", line)
