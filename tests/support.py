"""Helpers that tests of several packages share."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
CONF = """\
extensions = ["myst_parser", "sphinx_design", "sphinxext.execdocs"]
myst_enable_extensions = ["colon_fence"]
execdocs_pages = ["**"]
suppress_warnings = ["toc.not_included"]
"""


def missing(what):
    """Skip for want of a tool, except in CI, which installs them all."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not available")


def tool(name):
    path = os.pathsep.join([str(BIN), str(ROOT / ".tools/bin"), os.environ["PATH"]])
    return shutil.which(name, path=path) or missing(name)


def shared_folder(tmp_path_factory):
    """This run's folder, which is the same for all of xdist's workers."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


def built_once(tmp_path_factory, name, build):
    """A folder that all of xdist's workers share. The first to ask calls `build(folder)`."""
    shared = shared_folder(tmp_path_factory)
    folder, done = shared / name, shared / f"{name}.done"
    with (shared / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists():
            build(folder)
            done.touch()
    return folder


class Project:
    """A Sphinx project in `folder/docs`, driven through the real programs."""

    def __init__(self, folder):
        self.folder = folder
        self.docs = folder / "docs"
        self.write("conf.py", CONF)
        self.write("index.rst", "Home\n====\n")

    def write(self, name, text):
        path = self.docs / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"))
        return path

    def configure(self, text):
        self.write("conf.py", CONF + dedent(text))

    def run(self, program, *arguments, env=None):
        return subprocess.run(
            [BIN / program, *arguments],
            cwd=self.folder,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=600,
        )

    def execdocs(self, *arguments, env=None):
        return self.run("execdocs", *arguments, env=env)

    def pytest(self, *arguments, env=None):
        return self.run("pytest", "--execdocs", "docs", *arguments, env=env)

    def build(self, *arguments, builder="html"):
        """Build strictly into `folder/<builder>`."""
        return self.run("sphinx-build", "-W", "-q", "-b", builder, *arguments, "docs", builder)
