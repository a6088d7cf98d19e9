import shlex
import sys

import pytest

from singline.core.base.errors import SinglineError
from singline.core.base.extras import needing


def test_a_missing_extra_names_the_command_for_this_python(monkeypatch):
    monkeypatch.setitem(sys.modules, "demucs", None)
    monkeypatch.setattr(sys, "executable", "/my apps/python")
    with pytest.raises(SinglineError) as caught, needing("separate", "Separation"):
        import demucs  # noqa: F401
    cause, _, command = str(caught.value).partition(": run ")
    assert cause.startswith("Separation needs demucs")
    assert shlex.split(command) == ["/my apps/python", "-m", "pip", "install", "singline[separate]"]
