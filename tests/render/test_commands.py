"""A reader follows a stamp's link, runs its commands for real, and the site shows their run."""

import html
import os
import re
import subprocess

from tests.support import BIN

GUIDE = """
# Guide

```{variants} size in ["small", "it's big"]
```

```{exec-block} shell
:metrics: r.json
:higher: rate

echo "$PWD $MY_TOKEN"; echo '{"rate": 5, "on": {"'"$HOSTNAME"'": 1}}' > r.json
```
"""
INVITATION = """
# Contribute

```{scenario-commands}
execdocs run docs --live --results mine SCENARIO
execdocs share docs mine docs/results
```

```{scenario-status}
```
"""


def test_from_the_link_to_the_stamp(project):
    project.configure("execdocs_results = 'results'")
    project.write("guide.md", GUIDE)
    project.write("contribute.md", INVITATION)

    def built(page):
        return (project.folder / f"html/{page}.html").read_text()

    assert project.build().returncode == 0
    anchor = re.search(r'big</a>: <a href="contribute.html#([\w-]+)">Not yet run', built("guide"))[
        1
    ]
    block = re.search(rf'(?s)id="{anchor}".*?<pre>(.*?)</pre>', built("contribute"))[1]
    commands = html.unescape(re.sub("<[^>]*>", "", block))
    env = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "MY_TOKEN": "made-up"}
    subprocess.run(["bash", "-ec", commands], cwd=project.folder, env=env, check=True)

    (sent,) = (project.docs / "results").iterdir()
    assert '"r.json: rate": 5' in sent.read_text()
    assert not re.search(rf"/|made-up|\b{os.uname().nodename}\b", sent.read_text())
    assert project.build().returncode == 0
    assert "big</a>: Verified (contributed)" in built("guide")
    assert "Readers contributed 1 of these runs." in built("contribute")
    assert "in a run that a reader contributed" in built("guide")


def test_nothing_is_shared_from_no_runs_or_into_the_readers_own_folder(project):
    for output, why in (("out", "no finished run"), (".", "name a new folder")):
        result = project.execdocs("share", "docs", "mine", output)
        assert (result.returncode, why in result.stderr) == (2, True)
    assert not (project.folder / "out").exists()
