"""`execdocs survey`, on a project that has not heard of the extension."""

import re

import pytest

from tests.support import Project

GUIDE = """\
.. code-block:: shell

   widgetctl start
   gadget --fast
   wget https://example.org/widget.tar
   git clone https://example.org/widget.git
   cd widget/src
   cat /etc/widget.conf

.. code-block:: python

   import widgetlib

.. code-block:: shell

   echo fine
"""
MODELS = """\
.. datatemplate:nodata::

   .. code-block:: shell

      sh -c 'echo 0 > /proc/sys/kernel/numa_balancing'
      cat /proc/sys/kernel/numa_balancing
      0
      more output here

   {% for tag in ["small", "large"] %}
   .. container:: model-doc {{ tag }}

      ::

         gadget --model {{ tag }}
   {% endfor %}
"""


@pytest.fixture(scope="module")
def surveyed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("survey"))
    project.write("conf.py", "extensions = ['sphinxcontrib.datatemplates']")
    project.write("guide.rst", GUIDE)
    project.write("models.rst", MODELS)
    project.write("sound.rst", ".. code:: sh\n\n   mkdir a\n   cd a\n")
    before = sorted(project.folder.rglob("*"))
    result = project.execdocs("survey", "docs")
    assert (result.returncode, result.stderr) == (1, "")
    assert sorted(project.folder.rglob("*")) == before
    sections = (text.splitlines() for text in result.stdout.split("\n\n"))
    return {head.partition(".")[0]: [" ".join(r.split()) for r in rows] for head, *rows in sections}


def test_all_that_is_unknown_comes_in_one_pass_most_used_first(surveyed):
    assert surveyed["Unknown tools"] == [
        "3 scenarios gadget (docs/guide.rst:4 and 1 more)",
        "1 scenario widgetctl (docs/guide.rst:3)",
    ]
    for heading, row in {
        "Unknown downloads": "1 scenario https://example.org/widget.tar (docs/guide.rst:5)",
        "Unknown repositories": "1 scenario https://example.org/widget.git (docs/guide.rst:6)",
        "Unknown host files": "1 scenario /etc/widget.conf (docs/guide.rst:8)",
        "Unknown Python modules": "1 scenario widgetlib (docs/guide.rst:12)",
        "Blocks with no language": "2 scenarios docs/models.rst:15",
    }.items():
        assert surveyed[heading] == [row]


def test_what_is_unknown_comes_before_what_fails(surveyed):
    starts = ["Unknown tools", "Unknown downloads", *["Unknown"] * 3, "Blocks", "Commands"]
    assert all(map(str.startswith, surveyed, starts))


def test_a_page_shows_three_failures_that_follow_an_obstacle(project):
    project.write("a.md", "```sh\nwidgetctl\n```\n" + "```sh\nfalse\n```\n" * 5)
    said = project.execdocs("survey", "--no-conf", "docs/a.md").stdout
    assert re.findall(r"a.md:(\d+): failed", said) == ["5", "8", "11"]


def test_a_pages_own_faults_are_told_from_what_follows_an_unknown(surveyed):
    own = "\n".join(surveyed["Commands that fail"])
    assert re.findall(r"2 scenarios docs/models.rst:(\d+)", own) == ["5", "7"]
    assert "sudo" in own
    [row] = surveyed["Commands that fail after an earlier obstacle"]
    assert re.fullmatch(r"1 scenario docs/guide.rst:7: .* \(after docs/guide.rst:6\)", row)


def test_the_share_that_rehearses(surveyed):
    [last] = surveyed["Steps that rehearse: 2 of 6 (33%)"]
    assert last.startswith("Scenarios with nothing in their way: 1 of 4.")


def test_a_draft_lets_a_run_go_on_but_never_pass(project):
    page = "```sh\nwidgetctl start\nwget https://example.org/a\ncat /etc/widget.conf\n```\n"
    project.write("a.md", page + "```sh\ngit clone https://example.org/b.git\n```\n")
    words = ("--no-conf", "docs/a.md", "--standins", "drafts")
    assert "drafts: 4." in project.execdocs("survey", *words, "--draft", "drafts").stdout
    assert "1 skipped" in project.execdocs("run", *words).stdout
    drafts = sorted((project.folder / "drafts").iterdir())
    for path in drafts[1:]:
        path.write_text(path.read_text().replace("draft: true", ""))
    again = project.execdocs("survey", *words, "--draft", "drafts")
    assert (again.returncode, again.stdout.count(" scenario ")) == (1, 1)
    assert "Drafts that nobody has reviewed" in again.stdout
    drafts[0].write_text(drafts[0].read_text().replace("draft: true", ""))
    assert project.execdocs("survey", *words).returncode == 0
    assert "1 passed" in project.execdocs("run", *words).stdout


def test_a_step_that_did_not_run_is_named_unless_the_page_says_so(project):
    def survey(*options):
        blocks = (f"<!-- execdocs:\n{each}\n-->\n```sh\ntrue\n```\n" for each in options)
        project.write("a.md", "".join(blocks))
        return project.execdocs("survey", "--no-conf", "docs/a.md")

    result = survey("timeout 5s", "skip", "requires live", "timeout 5s")
    assert (result.returncode, "1 of 1 (100%)" in result.stdout) == (0, True)
    result = survey("optional\nrequires command=widgetctl")
    assert (result.returncode, "docs/a.md:6: not-run: needs" in result.stdout) == (1, True)


def test_a_tree_with_nothing_to_rehearse_is_no_clean_result(project):
    result = project.execdocs("survey", "docs")
    assert (result.returncode, "no-scenario" in result.stderr) == (2, True)
