import gzip
from random import Random

import numpy as np
import pytest

import rulelearn as rl
from rulelearn.probability.bif import bif_text, parse_bif
from rulelearn.probability.network import Network, Node, nodes_of
from tests.probability.networks import described, random_network

CLEAN = """network unknown {
}
variable Age {
  type discrete [ 3 ] { <5, 12+, None };
}
variable XRay {
  type discrete [ 2 ] { Asy/Patch, >=7.5 };
}
probability ( Age ) {
  table 0.5, 0.25, 0.25;
}
probability ( XRay | Age ) {
  (<5) 0.1, 0.9;
  (12+) 0.2, 0.8;
  (None) 0.3, 0.7;
}
"""
ROWS = "(<5) 0.1, 0.9;\n  (12+) 0.2, 0.8;\n  (None) 0.3, 0.7;"
EXPECTED = [
    ("Age", ("<5", "12+", "None"), (), [0.5, 0.25, 0.25]),
    ("XRay", ("Asy/Patch", ">=7.5"), ("Age",), [[0.1, 0.9], [0.2, 0.8], [0.3, 0.7]]),
]


def read_bif(text, source):
    return Network(parse_bif(text, source))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " "),
        ("\n", "// a note\n"),
        (",", "/* a\nnote */,"),
        (",", ""),
        (" [ 3 ] ", "[3]"),
        ("Age", '"Age"'),
        ("12+", '"12+"'),
        ("|", ""),
        ("0.25", "2.5E-1"),
        ("network unknown {", '\ufeffnetwork "a; {b}" { property "x; y" ;'),
        ("network unknown {\n}", ""),
        ("};", "}; property position = (1, 2);"),
        ("table", "default"),
        (ROWS, "(None) 0.3, 0.7; (<5) 0.1, 0.9; (12+) 0.2, 0.8;"),
        (ROWS, "(None) 0.3, 0.7; default 0.1, 0.9; (12+) 0.2, 0.8;"),
        (ROWS, "table 0.1 0.2 0.3 0.9 0.8 0.7;"),
    ],
)
def test_each_way_of_writing_gives_the_same_network(old, new, tmp_path):
    (tmp_path / "net.BIF").write_bytes(CLEAN.replace(old, new).encode())
    assert described(rl.load_network(tmp_path / "net.BIF")) == EXPECTED


def test_a_packed_file_is_read(tmp_path):
    (tmp_path / "net.bif.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert described(rl.load_network(tmp_path / "net.bif.gz")) == EXPECTED


def test_a_row_that_just_misses_one_is_scaled():
    network = read_bif(CLEAN.replace("0.5, 0.25, 0.25", "0.3333333, 0.3333333, 0.3333333"), "net.bif")
    assert nodes_of(network)["Age"].cpt == pytest.approx([1 / 3] * 3, abs=1e-15)


@pytest.mark.parametrize(
    ("old", "new", "message", "line"),
    [
        ("[ 3 ]", "[ 4 ]", "declared with 4 states, but lists 3", 3),
        ("12+, None", "None, None", "None is twice among the states", 3),
        ("variable XRay", "variable Age", "already has such a block, at line 3", 6),
        ("| Age", "| Aeg", "did you mean Age", 12),
        ("| Age", "| Age, Age", "twice among the parents", 12),
        ("(12+)", "(13+)", "its states are <5, 12\\+, None", 14),
        ("(12+)", "(<5)", "a second time", 14),
        ("(12+)", "(12+, None)", "each parent: 1, not 2", 14),
        ("(12+) 0.2, 0.8;", "", "no probabilities given Age=12\\+", 12),
        ("0.2, 0.8", "0.2, 0.7", "sums to 0.9", 14),
        ("0.2, 0.8", "-0.2, 1.2", "no probability", 12),
        ("0.2, 0.8", "0,2, 0,8", "decimal point", 14),
        ("0.2, 0.8", "0.2.0.8", "misspelt", 14),
        ("0.5, 0.25", "0.6, 0.25", "sum to 1.1", 9),
        ("0.8;", "0.8", "expected .*`;`", 15),
        ("discrete [ 3", "continuous [ 3", "expected `discrete`", 4),
        ("0.7;\n}", "0.7;", "ends in the middle", 15),
        ("Age ) {\n  table", "Age | XRay ) {\n  default", "a cycle: ", 9),
        ("probability ( Age ) {\n  table 0.5, 0.25, 0.25;\n}", "", "no probability block", 3),
        ("network", "<?xml", "XML", 0),
        (CLEAN, "", "declares no variable", 0),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, message, line):
    with pytest.raises(rl.RulelearnError, match=message) as caught:
        read_bif(CLEAN.replace(old, new), "net.bif")
    assert (caught.value.origin.source, caught.value.origin.line) == ("net.bif", line)


def outcome(text):
    try:
        return described(read_bif(text, "net.bif"))
    except rl.RulelearnError as error:
        return error.message, error.origin.line


@pytest.mark.parametrize("seed", range(4))
def test_plain_text_is_read_in_bulk_as_it_is_piece_by_piece(seed):
    """A comment after each opening bracket keeps every part from being plain."""
    text, random = bif_text(nodes_of(random_network(seed, size=4))), Random(seed)
    for _ in range(25):
        lines = text.splitlines()
        rows = [place for place, line in enumerate(lines) if line.startswith("  (")]
        one, other = random.choice(rows), random.choice(rows)
        lines[one], lines[other] = random.choice(
            [
                (lines[other], lines[one]),
                (lines[other], lines[other]),
                (lines[one] + lines[other], lines[other]),
                ("", lines[other]),
                (lines[one].replace(";", ", 0;"), lines[other].replace(")", ", x)")),
                (lines[one].replace(") 0", ", 0)"), lines[other]),
                (lines[one].replace(") ", ") 1"), lines[other]),
            ]
        )
        changed = "\n".join(lines)
        assert outcome(changed) == outcome(changed.replace("(", "(/**/").replace("{\n", "{/**/\n"))


def test_a_short_file_cannot_ask_for_a_huge_table():
    names = [f"v{each}" for each in range(40)]
    text = "".join(f"variable {name} {{ type discrete [2] {{a, b}}; }}" for name in ["child", *names])
    text += "".join(f"probability ({name}) {{ table 1, 0; }}" for name in names)
    with pytest.raises(rl.RulelearnError, match="too large"):
        read_bif(text + f"probability (child | {', '.join(names)}) {{ default 1, 0; }}", "net.bif")


def test_any_name_is_written_so_that_it_reads_back():
    states = ("a b", "", 'say "no"', "x,y", "//", "a/", "line\nbreak", "table", "property", "(1]", "back\\slash", "é")
    root = Node("variable", states, (), np.full(len(states), 1 / len(states)))
    network = Network([root, Node("blood pressure", states, ("variable",), np.eye(len(states)))])
    assert described(read_bif(bif_text(nodes_of(network)), "net.bif")) == described(network)


@pytest.mark.filterwarnings("ignore:builtin type:DeprecationWarning")
def test_what_pyagrum_writes_is_read(tmp_path):
    pyagrum = pytest.importorskip("pyagrum")
    network = random_network(3, size=8, fewest_states=2)
    network.save(tmp_path / "ours.bif")
    pyagrum.saveBN(pyagrum.loadBN(str(tmp_path / "ours.bif")), str(tmp_path / "theirs.bif"))
    theirs = rl.load_network(tmp_path / "theirs.bif")
    for name in nodes_of(network):
        assert theirs.posterior(name) == pytest.approx(network.posterior(name), abs=1e-5)
