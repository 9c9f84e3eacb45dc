import math

import pytest

from rulelearn.core import kernel


@pytest.fixture(params=["uncompiled", "vectorised", "compiled"], autouse=True)
def every_form(request, monkeypatch):
    """Each test of the core runs on each form of the kernels."""
    monkeypatch.setattr(kernel, "_UNCOMPILED_STEPS", -1 if request.param == "compiled" else math.inf)
    monkeypatch.setattr(kernel, "_STEPS_A_CALL", math.inf if request.param == "uncompiled" else 0)
