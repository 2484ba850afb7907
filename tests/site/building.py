"""Copies of the site, and a Sphinx that cannot reach the network."""

import os
import re
import shutil
import subprocess
import sys

from tests.support import ROOT, Project

DOCS = ROOT / "docs"
GUIDE = "how-to/performance-validation/mi300x/vllm-benchmark"
# Leaving at once matters: rocm-docs-core would swallow an exception, or retry without end.
NO_NETWORK = """
import os, sys

def refuse(event, arguments):
    if event in {"socket.connect", "socket.getaddrinfo", "socket.gethostbyname"}:
        print("reached for the network:", arguments, file=sys.stderr, flush=True)
        os._exit(70)

sys.addaudithook(refuse)
"""
SPHINX = """
import gc
gc.set_threshold(100_000)  # Little that Sphinx allocates is garbage.
from sphinx.cmd.build import main
status = main()
gc.freeze()
sys.exit(status)
"""


def sphinx(*arguments, cwd, env=None, prelude=""):
    return subprocess.run(
        [sys.executable, "-c", NO_NETWORK + prelude + SPHINX, "-q", *arguments],
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=600,
    )


def keep_models(path, *ids):
    """Delete a data file's other models. Each adds scenarios, scripts and a page to a build."""
    entry = r"(?m)^  - id: (.*)\n(    .*\n)*"
    path.write_text(re.sub(entry, lambda m: m[0] if m[1] in ids else "", path.read_text()))


class GuideOnly(Project):
    """The real settings, data and stand-ins, with the 0.6.4 guide as the only page."""

    def __init__(self, folder):
        super().__init__(folder)
        for part in ("data", "include", "sphinx"):
            shutil.copytree(DOCS / part, self.docs / part)
        self.guide = self.write(f"{GUIDE}.rst", (DOCS / f"{GUIDE}.rst").read_text())
        self.write("sphinx/_toc.yml.in", f"root: index\nentries:\n  - file: {GUIDE}\n")
        links_to_cut_pages = 'suppress_warnings = ["ref.doc", "ref.ref"]\n'
        self.write("conf.py", (DOCS / "conf.py").read_text() + links_to_cut_pages)

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)

    def commit(self):
        self.git("init")
        self.git("add", ".")
        self.git("commit", "--message", "Add the guide")

    def html(self, *arguments, **settings):
        """Build strictly, and give the guide's page."""
        result = sphinx("-W", *arguments, "docs", "html", cwd=self.folder, **settings)
        assert result.returncode == 0, result.stderr
        return (self.folder / "html" / f"{GUIDE}.html").read_text()
