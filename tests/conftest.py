import os

import pytest
import pytest_xvfb
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from singline.app.editor.system import has_screen
from singline.core.base.folders import cache_folder

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# Hypothesis also draws literals from whichever of our modules are imported, so that its examples
# would depend on the tests that a worker ran before. It has no setting for that.
providers._get_local_constants = providers.Constants

# Tests make homes of their own, each of which would compile the loops again.
os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder()))

if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # each worker has one core


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A worker takes whole files. One takes all windows if they share a screen, and so a focus."""
    one_screen = has_screen() and not pytest_xvfb.xvfb_instance
    for item in items:
        file = f"{item.path.parent.name}-{item.path.stem}"
        shares_screen = one_screen and "qapp" in item.fixturenames
        item.add_marker(pytest.mark.xdist_group("screen" if shares_screen else file))
