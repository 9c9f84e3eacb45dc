"""What a new process imports, compiles and caches."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.cli.running import PROGRAM, ROOT

SMALL = """
import sys, rulelearn
kb = rulelearn.load("kb/family.dl")
kb.add("above(X, Y) :- parent(X, Y). above(X, Z) :- above(X, Y), parent(Y, Z).")
assert list(kb.query("above(X, _), not parent(_, X), N = count { Y : above(X, Y) }, N + 1 > 2"))
print(*sys.modules)
"""


def test_a_small_knowledge_base_imports_no_heavy_library():
    done = subprocess.run([sys.executable, "-c", SMALL], cwd=ROOT, capture_output=True, text=True, check=True)
    assert not {"numba", "llvmlite", "duckdb", "jinja2", "leather", "pygraphviz"} & set(done.stdout.split())


def test_a_table_of_middling_size_needs_no_numba(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n" + "".join(f"{row % 50},v{row % 3}\n" for row in range(30_000)))
    code = (
        "import sys, rulelearn as rl; assert len(rl.load('t.csv').query('a(R, A), A < 5, not b(R, v0)')) == 2000;"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


@pytest.fixture
def large_run(tmp_path):
    """Counts pairs in a new process, in `tmp_path`, and gives what it said on the side."""
    (tmp_path / "pairs.dl").write_text("".join(f"n({number}).\n" for number in range(3000)) + "?- n(X), n(Y).")

    def run(**variables):
        environment = os.environ | {name: str(value) for name, value in variables.items()}
        command = [*PROGRAM, "query", "pairs.dl", "--count"]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)
        assert (done.returncode, done.stdout) == (0, "9000000\n"), done.stderr
        return done.stderr

    return run


@pytest.mark.slow
def test_only_the_first_large_run_compiles_and_it_says_so_once(large_run, tmp_path):
    [notice] = large_run(NUMBA_CACHE_DIR=tmp_path / "cache").splitlines()
    assert "compiling" in notice
    assert large_run(NUMBA_CACHE_DIR=tmp_path / "cache") == ""


@pytest.mark.slow
def test_an_install_with_nowhere_to_cache_still_works(large_run, tmp_path):
    # `python -m` prefers the copy in its folder. Files stand where the caches would go, which stops even root.
    for name in ("rulelearn", "grammars"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for package in list(tmp_path.rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    blocked = tmp_path / "pairs.dl" / "cache"
    [notice] = large_run(NUMBA_CACHE_DIR=blocked, XDG_CACHE_HOME=blocked, HOME=blocked).splitlines()
    assert "compiling" in notice
    assert not list(tmp_path.rglob("*.nbi"))
