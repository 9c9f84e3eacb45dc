"""Each way of installing gives a program that does the main job away from the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.cli.running import ROOT, with_examples

pytestmark = pytest.mark.install


def call(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "GIT_"))}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel_from_the_sdist(project):
    call(sys.executable, "-m", "build", cwd=project)  # with no flag, the wheel is built from the sdist
    return list(project.glob("dist/*.whl"))


def git_url(project):
    call("git", "init", cwd=project)
    call("git", "add", ".", cwd=project)
    call("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-m", "Copy", cwd=project)
    return [f"git+{project.as_uri()}"]


def editable(project):
    return ["--editable", project]


@pytest.mark.parametrize("requirement", [wheel_from_the_sdist, git_url, editable])
def test_the_main_job_runs(requirement, tmp_path):
    project, scripts = tmp_path / "project", tmp_path / "venv/bin"
    shutil.copytree(ROOT, project, symlinks=True, ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "dist"))
    call(sys.executable, "-m", "venv", scripts.parent, cwd=tmp_path)
    call(scripts / "python", "-m", "pip", "install", "--no-compile", *requirement(project), cwd=tmp_path)
    if requirement is not editable:
        shutil.rmtree(project)
    elsewhere = with_examples(tmp_path / "elsewhere")

    def rulelearn(*arguments):
        return call(scripts / "rulelearn", *arguments, cwd=elsewhere)

    rulelearn("learn", "kb/family.dl", "kb/ancestor_examples.dl", "-o", "ancestor.dl")
    assert rulelearn("query", "kb/family.dl", "ancestor.dl", "-q", "ancestor(X, max)", "--count") == "8\n"
    rulelearn("learn", "kb/tennis.csv", "--target", "play", "-o", "play.dl")
    assert len(rulelearn("predict", "play.dl", "kb/tennis.csv", "--format", "csv").splitlines()) == 15
    rulelearn("report", "play.dl", "kb/tennis.csv", "-o", "play.html")
    assert "<svg" in (elsewhere / "play.html").read_text(encoding="utf-8")
    where = call(scripts / "python", "-c", "import rulelearn; print(rulelearn.__file__)", cwd=elsewhere)
    assert where.startswith(str(tmp_path))
