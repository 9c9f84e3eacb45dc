"""Triples, RDF and networkx graphs as binary predicates."""

import gzip
import zipfile

import networkx
import pandas
import polars
import pytest

import rulelearn as rl
from rulelearn.errors import RulelearnWarning, SettingError, SourceError

ROWS = [("06845599", "_hypernym", "12"), ("12", "_hypernym", "NA"), ("Zoë", "/film/genre", "1.10")]
PLAIN = "".join("\t".join(row) + "\n" for row in ROWS)
PREFIXES = "@prefix a: <http://a.example/> . @prefix b: <http://b.example/ns#> .\n"


def triples(kb):
    knowledge = kb._knowledge
    return {
        (subject, each.name, object_)
        for each in knowledge.predicates()
        for subject, object_ in knowledge.tuples(knowledge.relation(each))
    }


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (path := tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return path

    return written


@pytest.mark.parametrize("mode", [True, "auto"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.tsv", PLAIN),
        ("g.tsv.gz", PLAIN),
        ("g.txt", PLAIN),
        ("g.tsv", "\ufeff" + PLAIN.replace("\n", "\t\r\n\r\n")),
        ("g.tsv", "".join('"' + '"\t"'.join(row) + '"\n' for row in ROWS)),
        ("g.csv", "Subject,Predicate,Object\n" + PLAIN.replace("\t", ", ")),
        ("g.csv", "head;tail;relation\n" + "".join(f"{s};{o};{r}\n" for s, r, o in ROWS)),
    ],
)
def test_every_cell_stays_text(write, name, text, mode):
    assert triples(rl.load(write(name, text), triples=mode)) == set(ROWS)


def test_a_directive_a_folder_an_archive_and_frames_give_the_same(write, tmp_path):
    path = write("g.tsv", PLAIN)
    assert triples(rl.load(tmp_path, triples=True)) == set(ROWS)
    assert triples(rl.load(write("g.dl", ':- load("g.tsv", triples=true).'))) == set(ROWS)
    with zipfile.ZipFile(tmp_path / "g.zip", "w") as archive:
        archive.write(path, "g.tsv")
    frames = pandas.DataFrame(ROWS), polars.DataFrame(ROWS, orient="row")
    for source in (tmp_path / "g.zip", *frames):
        assert triples(rl.load(source, triples=True)) == set(ROWS)


def test_tables_stay_tables_unless_asked(write):
    assert list(rl.load(write("t.tsv", "a\tb\tc\nx\ty\t12\n")).query("t(A, B, C)")) == [("x", "y", 12)]
    assert list(rl.load(write("t.csv", "a,b\nx,12\n"), triples="auto").query("t(A, B)")) == [("x", 12)]
    with pytest.raises(SettingError, match="true, false or auto"):
        rl.load(triples="ture")


def test_a_quote_between_tabs_is_part_of_a_name(write):
    assert triples(rl.load(write("g.tsv", '"Weird" Al\tsang\t"Fat\n'), triples=True)) == {
        ('"Weird" Al', "sang", '"Fat')
    }


@pytest.mark.parametrize(
    ("text", "line", "fault"),
    [
        (PLAIN + "a\tb\n", 4, "2 cells"),
        (PLAIN + "\na\tb\tc\td\n", 5, "4 cells"),
        (PLAIN + "a\t \tc\n", 4, "no relation"),
        ("a b c\n" + PLAIN, 1, "1 cell, not 3"),
        ("a\tb\tc\t\nd\te\tf\tg\n", 2, "more than 3"),
    ],
)
def test_a_bad_line_is_named(write, text, line, fault):
    with pytest.raises(SourceError, match=fault) as caught:
        rl.load(write("g.tsv", text), triples=True)
    assert caught.value.origin.line == line


@pytest.mark.parametrize(("name", "text"), [("g.tsv", ""), ("g.csv", "s,p,o\n"), ("g.ttl", PREFIXES)])
def test_a_file_with_no_triples_is_refused(write, name, text):
    with pytest.raises(SourceError, match="no triples"):
        rl.load(write(name, text), triples=True)


def test_an_unknown_header_and_a_misplaced_relation_draw_warnings(write):
    with pytest.warns(RulelearnWarning, match="--skip 1"):
        rl.load(write("g.tsv", "who\twhat\twhom\n" + PLAIN * 7), triples=True)
    with pytest.warns(RulelearnWarning, match="second column"):
        rl.load(write("g.tsv", "".join(f"{n}\t{n + 1}\tnext\n" for n in range(30))), triples=True)


def test_turtle_has_short_names_where_they_are_unambiguous(write):
    text = 'a:Ada a a:Person; a:name "Ada", "Augusta"@en; b:name [ a:age 36, 1.50, "007" ]; a:knows a:Bo, b:Bo .'
    assert triples(rl.load(write("g.ttl", PREFIXES + text))) == {
        ("Ada", "type", "Person"),
        ("Ada", "<http://a.example/name>", '"Ada"'),
        ("Ada", "<http://a.example/name>", "Augusta"),
        ("Ada", "<http://b.example/ns#name>", "_:b1"),
        *(("_:b1", "age", each) for each in (36, 1.5, "007")),
        ("Ada", "knows", "<http://a.example/Bo>"),
        ("Ada", "knows", "<http://b.example/ns#Bo>"),
    }


def test_files_of_rdf_agree_on_names_and_share_no_blank_node(write):
    first, second = write("1.ttl", PREFIXES + "a:x a:r _:n ."), write("2.ttl.gz", PREFIXES + "b:x a:r a:x, _:n .")
    other = "<http://b.example/ns#x>"
    assert triples(rl.load(first, second)) == {("x", "r", "_:b1"), (other, "r", "x"), (other, "r", "_:b2")}


def test_n_triples_keep_their_lines(write):
    text = "# people\n<urn:x:a> <urn:x:r> <urn:x:b> .\n\n<urn:x:b> <urn:x:r> <urn:x:c> .\n"
    assert "g.nt:4" in str(rl.load(write("g.nt", text)).why("r(b, c)"))
    with pytest.raises(SourceError, match="not N-Triples") as caught:
        rl.load(write("g.nt", text + "<urn:x:a> <urn:x:r> .\n"))
    assert caught.value.origin.line == 5


def test_networkx_edges_are_named_by_attribute_or_key():
    graph = networkx.MultiDiGraph([("a", "b", "likes", {}), ("a", "b", "k", {"relation": "knows"}), ("b", 7, 0, {})])
    assert triples(rl.load(graph)) == {("a", "likes", "b"), ("a", "knows", "b"), ("b", "edge", 7)}
    assert triples(rl.load(networkx.path_graph(2))) == {(0, "edge", 1), (1, "edge", 0)}
    with pytest.raises(SourceError, match="same constant"):
        rl.load(networkx.Graph([((1, 2), "(1, 2)")]))
