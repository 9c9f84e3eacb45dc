import pytest

from rulelearn.core import kernel


@pytest.fixture(params=["uncompiled", "compiled"], autouse=True)
def either_form(request, monkeypatch):
    """Each test of the core runs on both forms of the kernels."""
    monkeypatch.setattr(kernel, "_UNCOMPILED_STEPS", -1 if request.param == "compiled" else float("inf"))
