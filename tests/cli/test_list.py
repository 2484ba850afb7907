import json

from tests.reading import MODELS

PAGE = """
.. catalog:: models.yaml
.. variants:: model in models

.. exec-block:: shell
   :requires: gpus={{ model.gpus }}

   echo {{ model.id }}

.. exec-block:: shell
   :skip: It takes a week.

   train

.. exec-block:: python
   :requires: live

   import torch

.. code-block:: shell

   echo done
"""


def test_the_list_ends_with_coverage_and_has_a_json_form(project):
    project.write("models.yaml", MODELS)
    page = project.write("guide.rst", PAGE)
    assert project.execdocs("list", "docs").stdout.split("\n")[2:] == [
        "guide[large]    4 steps  8 GPUs",
        "",
        "Live only:",
        "  docs/guide.rst:17: requires `live`",
        "  docs/guide.rst:21: follows the live step on line 17",
        "",
        "Skipped:",
        "  docs/guide.rst:12: It takes a week.",
        "",
        "3 scenarios, 4 blocks: 1 run, 2 live only, 1 skipped",
        "",
    ]
    assert (
        "    docs/guide.rst:7: echo large\n" in project.execdocs("list", "docs", "--steps").stdout
    )
    listing = json.loads(project.execdocs("list", "docs", "--json").stdout)
    scenario = listing["scenarios"][2]
    assert (listing["format"], scenario["id"], scenario["page"]) == (1, "guide[large]", "guide")
    assert (scenario["needs"]["gpus"], scenario["fingerprint"][:2]) == (8, "1:")
    coverage = listing["coverage"]
    assert (coverage["run"], [block["line"] for block in coverage["live_only"]]) == (1, [17, 21])
    assert coverage["skipped"] == [{"source": str(page), "line": 12, "reason": "It takes a week."}]
    step = {"source": str(page), "line": 7, "code": "echo large", "skip": None}
    assert scenario["steps"][0].items() >= step.items()


def test_a_faulty_page_is_status_2(project):
    project.write("guide.rst", "::\n\n   true")
    result = project.execdocs("list", "docs")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("docs/guide.rst:3: no-language: ")
