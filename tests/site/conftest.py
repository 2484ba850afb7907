import fcntl
import os

import pytest

from tests.site.building import DOCS, GuideOnly, sphinx


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The whole site, built strictly, in parallel and with no network, once for all workers."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    built = shared / "site"
    with (shared / "site.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not built.exists():
            result = sphinx("-W", "-E", "-j", "2", DOCS, "site.partial", cwd=shared)
            assert result.returncode == 0, result.stderr
            (shared / "site.partial").rename(built)
    return built


@pytest.fixture
def copy(tmp_path):
    return GuideOnly(tmp_path)
