import os
import signal
import tempfile
from contextlib import closing

import pytest
from hypothesis import settings

from tests.browser import chromium
from tests.engine import Engine
from tests.machine import Machine
from tests.support import Project, shared_folder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A run in the background has SIGINT ignored, and would pass that on to the tests of Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """More workers than cores, since many tests wait for a signal, a time-out or a server."""
    if config.option.dist == "no":
        config.option.dist = "worksteal"  # Neighbors stay together, and share their fixtures.
    return len(os.sched_getaffinity(0)) + 2


def pytest_collection_modifyitems(items):
    """Start the long tests first, so that the run does not end with one of them alone."""
    items.sort(key=lambda item: not item.get_closest_marker("long"))


@pytest.fixture(scope="session", autouse=True)
def private_state(tmp_path_factory):
    """Keep plan caches, leases and run journals apart from the user's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(shared_folder(tmp_path_factory) / "cache"))
        patch.setenv("EXECDOCS_STATE", str(tmp_path_factory.mktemp("state")))
        # Nothing may ask an engine that the tests did not start.
        patch.setenv("DOCKER_HOST", f"unix://{tmp_path_factory.mktemp('docker')}/none")
        # A pytest that a test starts would spend half its time rewriting this package's modules,
        # and loading plugins that only these tests' own tools bring.
        patch.setenv("PYTEST_ADDOPTS", "--assert=plain -p no:anyio -p no:hypothesispytest")
        patch.delenv("GITHUB_ACTIONS", raising=False)
        patch.delenv("GITHUB_STEP_SUMMARY", raising=False)
        yield


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def podman(tmp_path_factory):
    # podman refuses a long path for this folder.
    with tempfile.TemporaryDirectory() as run_folder:
        engine = Engine(tmp_path_factory.mktemp("podman"), run_folder)
        yield engine
        engine("rm", "--all", "--force", "--time=0")


@pytest.fixture
def engine(podman, monkeypatch):
    """The test engine, in force for this process and those that it starts."""
    for name, value in podman.env.items():
        monkeypatch.setenv(name, value)
    return podman


@pytest.fixture(scope="session")
def machine():
    """Namespaces with an ordinary user, a real sudo and no outside network."""
    with closing(Machine()) as machine:
        yield machine


@pytest.fixture(scope="session")
def dockerd(machine):
    """That machine, with a real dockerd which holds `tests.engine.IMAGE`."""
    machine.start_dockerd()
    return machine


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser
