import pytest

from tests.site.building import DOCS, GuideOnly, keep_models, sphinx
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
    """The 0.6.4 guide with two models: one that is gated, and one that needs remote code."""
    project = GuideOnly(tmp_path)
    keep_models(project.docs / "data/vllm/0.6.4.yaml", "llama-2-7b", "jais-30b")
    return project
