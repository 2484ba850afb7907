import pytest
from hypothesis import settings

from tests.support import Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_state(tmp_path_factory):
    """Keep plan caches, leases and run journals apart from the user's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("EXECDOCS_STATE", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
