import pytest

from tests.cli.running import with_examples


@pytest.fixture(autouse=True)
def _beside_the_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(with_examples(tmp_path))
