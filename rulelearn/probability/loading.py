"""A network from a file in either of its formats."""

from pathlib import Path

from rulelearn.errors import Origin, SourceError
from rulelearn.files import read_text
from rulelearn.language.parser import parse_program
from rulelearn.probability.bif import read_bif
from rulelearn.probability.conversion import program_network
from rulelearn.probability.network import Network

_OTHER_FORMATS = (".net", ".dsc", ".dsl", ".xdsl", ".bifxml", ".xmlbif", ".xml", ".uai", ".rds", ".rda")


def load_network(path: Path) -> Network:
    """BIF if the name says so, and otherwise a program or a model."""
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    if ending == ".bif":
        return read_bif(path)
    if ending in _OTHER_FORMATS:
        raise SourceError(f"cannot read {ending} files", Origin(str(path)), "save the network as .bif")
    return program_network(parse_program(read_text(path), str(path)))
