"""The examples in the README, the docs and the docstrings are run.

A page runs from top to bottom in a new folder that holds a copy of kb/. A fenced block of
  prolog    must parse;
  pycon     is a doctest, which sees the names of the page's earlier blocks;
  console   has `$ rulelearn ...` or `$ cat FILE` lines, each above its output, in which `...` matches anything.
A block whose fence has title="FILE" is also written to that file.
"""

import doctest
import importlib
import io
import re
import shlex
import textwrap
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

import rulelearn
from rulelearn.cli.app import run
from rulelearn.language.parser import parse_program
from rulelearn.learners.registry import LEARNERS
from scripts import write_settings_page
from tests.cli.running import ROOT, with_examples

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
INDEX = ROOT / "docs" / "README.md"
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "rulelearn").rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]
FENCE = re.compile(r'^ *```(?P<kind>\w*)(?: title="(?P<file>[^"]+)")?\n(?P<text>.*?)^ *```$', re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture(autouse=True)
def _beside_the_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(with_examples(tmp_path))


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_page(page):
    markdown, names = page.read_text(encoding="utf-8"), {}
    blocks = list(FENCE.finditer(markdown))
    assert 2 * len(blocks) == len(re.findall(r"(?m)^ *```", markdown)), "a fence is not understood"
    for block in blocks:
        text, line = textwrap.dedent(block["text"]), markdown.count("\n", 0, block.start("text"))
        if block["file"]:
            Path(block["file"]).parent.mkdir(parents=True, exist_ok=True)
            Path(block["file"]).write_text(text, encoding="utf-8")
        if block["kind"] == "prolog":
            parse_program("\n" * line + text, page.name)
        elif block["kind"] == "pycon":
            names = run_python(doctest.DocTestParser().get_doctest(text, names, page.name, str(page), line))
        elif block["kind"] == "console":
            run_console(text)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md", *ROOT.glob("kb/*/*.md")], ids=name_of)
def test_links_lead_somewhere(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    assert set(PAGES) - {target for target, _ in links(INDEX)} == {ROOT / "README.md", INDEX}


def test_the_catalogue_has_every_learner():
    assert set(LEARNERS) <= {word for anchor in anchors(ROOT / "docs" / "learners.md") for word in anchor.split("-")}


def test_the_reference_has_every_public_name():
    page = (ROOT / "docs" / "reference" / "python.md").read_text(encoding="utf-8")
    assert [name for name in rulelearn.__all__ if not re.search(rf"`(rl\.)?{name}\b", page)] == []


def test_the_settings_page_is_current():
    written = write_settings_page.PAGE.read_text(encoding="utf-8")
    assert written == write_settings_page.page(), "run: python scripts/write_settings_page.py"


@pytest.mark.parametrize("module", MODULES)
def test_docstrings(module):
    failed, attempted = doctest.testmod(importlib.import_module(module), optionflags=doctest.ELLIPSIS)
    assert attempted
    assert not failed


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def links(page):
    """The file and the anchor of each link within the repository."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", prose(page)))
    return [((page.parent / (file or page.name)).resolve(), anchor) for file, anchor in found]


def anchors(page):
    """The anchors that GitHub gives the headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def run_python(examples):
    report = io.StringIO()
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples, out=report.write, clear_globs=False)
    assert outcome.attempted
    assert not outcome.failed, report.getvalue()
    return examples.globs


def run_console(text):
    before, *steps = re.split(r"(?m)^\$ ", text.replace("\\\n", ""))
    assert not before, "a console block begins with a command"
    for step in steps:
        command, _, expected = step.partition("\n")
        code, said = run_command(*shlex.split(command, comments=True))
        pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n|\.\.\.", expected.strip("\n") + "\n")))
        assert re.fullmatch(pattern, said.strip("\n") + "\n", re.DOTALL), f"$ {command}\n{said}"
        assert bool(code) == expected.startswith("error:"), f"$ {command}\nexit code {code}"


def run_command(program, *arguments):
    if program == "cat":
        return 0, "".join(Path(each).read_text(encoding="utf-8") for each in arguments)
    assert program == "rulelearn"
    with redirect_stdout(io.StringIO()) as said, redirect_stderr(said):
        return run(arguments), said.getvalue()
