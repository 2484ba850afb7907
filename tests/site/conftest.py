import pytest

from tests.site.building import DOCS, GuideOnly, sphinx
from tests.support import built_once


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The whole site, built strictly, in parallel and with no network, once for all workers."""

    def build(folder):
        result = sphinx("-W", "-E", "-j", "2", DOCS, folder, cwd=folder.parent)
        assert result.returncode == 0, result.stderr

    return built_once(tmp_path_factory, "site", build)


@pytest.fixture
def copy(tmp_path):
    return GuideOnly(tmp_path)
