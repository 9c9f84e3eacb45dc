"""A network from a file in either of its formats."""

from collections.abc import Iterable
from pathlib import Path

from rulelearn.errors import Origin, SourceError
from rulelearn.files import read_text
from rulelearn.language.parser import parse_program
from rulelearn.language.syntax import Statement
from rulelearn.probability.bif import parse_bif
from rulelearn.probability.conversion import network_program
from rulelearn.probability.network import Network, nodes_of
from rulelearn.probability.tabulation import program_nodes

_OTHER_FORMATS = (".net", ".dsc", ".dsl", ".xdsl", ".bifxml", ".xmlbif", ".xml", ".uai", ".rds", ".rda")


def load_network(path: Path) -> Network:
    """BIF if the name says so, and otherwise a program or a model."""
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    if ending == ".bif":
        return Network(parse_bif(read_text(path), str(path)))
    if ending in _OTHER_FORMATS:
        raise SourceError(f"cannot read {ending} files", Origin(str(path)), "save the network as .bif")
    return program_network(parse_program(read_text(path), str(path)))


def program_network(statements: Iterable[Statement]) -> Network:
    return Network(program_nodes(statements))


def bif_program(text: str, source: str) -> list[Statement]:
    return network_program(nodes_of(Network(parse_bif(text, source))))
