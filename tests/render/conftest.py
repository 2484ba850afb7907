import pytest

from tests.browser import Visit, serve
from tests.render.guide import THEMES, write_guide, write_records
from tests.support import Project, built_once


@pytest.fixture(scope="session")
def sites(tmp_path_factory):
    """The guide in each theme, built once for all workers."""

    def build(folder):
        for theme, settings in THEMES.items():
            project = Project(folder / theme)
            project.configure(f"execdocs_results = 'results'\n{settings}")
            write_guide(project)
            write_records(project)
            result = project.build()
            assert result.returncode == 0, result.stderr

    return built_once(tmp_path_factory, "render-sites", build)


@pytest.fixture
def visit(sites, browser):
    """Opens a page. No test may leave an error in the console or make an outside request."""
    visits = []
    with serve(sites) as address:

        def start(path="guide.html", theme="alabaster", **options):
            visits.append(Visit(browser, f"{address}{theme}/html/", **options))
            visits[-1].open(path)
            return visits[-1]

        yield start
        for each in visits:
            each.close()
            assert each.errors == each.outside_requests == []
