"""A small project with all that the picker must handle."""

from dataclasses import replace

from sphinxext.execdocs.extract import load_plan
from sphinxext.execdocs.results.record import StepRecord
from sphinxext.execdocs.results.store import write_record
from tests.reading import MODELS
from tests.records import record

THEMES = {
    "alabaster": "",
    "furo": "html_theme = 'furo'",
    "book": "html_theme = 'sphinx_book_theme'\nhtml_context = {'default_mode': 'auto'}\n"
    "extensions.append('sphinx_copybutton')",
}
GUIDE = """
Guide
=====

.. catalog:: models.yaml

.. docker-image::

.. model-table::
   :group-by: family

.. scenario:: bench
   :requires: env=HF_TOKEN

.. variants:: model in models
   :group: family

Running :value:`model.name`
---------------------------

This prose is sent once. It runs :value:`model.name` from ``hub/{{ model.repo }}``, which has
`a card <https://example.org/{{model.repo}}>`__.

.. when:: model.gpus > 1

   .. _several:

   Use several GPUs.

.. when:: model.id != "small"

   Expect :value:`model.gpus * 100` tokens a second.

.. data-table:: models
   :columns: name
   :where: family == model.family
   :class: siblings

.. tab-set::

   .. tab-item:: Script
      :sync: script

      .. exec-block:: shell
         :name: script
         :linenos:
         :requires: gpus={{ model.gpus }}, root
         :metrics: out.json
         :higher: speed

         # 😀 {{ "many" if model.gpus > 1 }}
         echo "on {{ model.name }}" {{ model.gpus }}{{ model.id }} \\
             {{ model.repo }}

   .. tab-item:: Prompt
      :sync: prompt

      .. _prompt:

      .. code-block:: console

         $ printf '%s\\n' \\
         > {{ model.repo }}
         {{ model.repo }}
         $ echo {{ model.gpus }}
         {{ model.gpus }}

.. exec-block:: shell
   :hidden:

   echo backstage

.. exec-block:: yaml
   :file: {{ model.id }}.yaml

   size: 1

.. raw:: html

   <div style="height: 2000px"></div>

Read :doc:`the newer guide <newer>`, or :doc:`go home <index>`.

.. scenario:: count

Counting
--------

.. variants:: size in [10, 200]

.. exec-block:: pycon
   :name: count
   :skip: It takes a week.

   >>> for n in [{{ size }}]:
   ...     print(n)
   {{ size }}

.. raw:: html

   <div style="height: 2000px"></div>
"""
# It lacks one of the guide's models, and has another under a new id.
NEWER = """
Newer guide
===========

.. catalog:: newer.yaml

.. raw:: html

   <div style="height: 1000px"></div>

.. variants:: model in models

.. code-block:: shell

   echo {{ model.id }}

.. tab-set::

   .. tab-item:: Left

      First left.

   .. tab-item:: Right hand

      First right.

.. tab-set::

   .. tab-item:: Left

      Second left.

   .. tab-item:: Right hand

      Second right.
"""
# Two pickers of one name, a tab with no steps, and tabs whose labels have the same words.
CORNERS = """
:orphan:

Corners
=======

.. scenario:: train

.. variants:: size in [1, 2]

.. tab-set::

   .. tab-item:: Tested

      .. code-block:: shell

         echo {{ size }}

   .. tab-item:: By hand

      Click about.

.. raw:: html

   <div style="height: 3000px"></div>

.. scenario:: build

Building
--------

.. variants:: size in [3, 4]

.. code-block:: shell

   echo {{ size }}

.. tab-set::

   .. tab-item:: C

      Use gcc.

   .. tab-item:: C++

      Use g++.
"""
NEWER_MODELS = """
models:
  - {id: first, name: Llama 3.3 70B FP8, repo: a/first}
  - {id: plain, name: Llama 3.1 70B, repo: a/plain}
  - {id: eight, name: Llama 3.1 8B FP8, repo: a/eight}
  - {id: large-2, name: Large One, repo: a/large-2}
"""


def write_guide(project):
    project.write("models.yaml", MODELS)
    project.write("index.rst", "Home\n====\n\n.. toctree::\n\n   guide\n   newer\n   status")
    project.write("status.rst", "Status\n======\n\n.. scenario-status::")
    project.write("newer.yaml", NEWER_MODELS)
    project.write("newer.rst", NEWER)
    project.write("guide.rst", GUIDE)
    project.write("corners.rst", CORNERS)
    top, step = "---\norphan: true\n---\n# Guide\nAbout.\n", "```shell\ntrue\n```\n"
    project.write("one-step.md", f"{top}\nRun this.\n{step}")
    project.write("headings.md", f"{top}## Why\nText.\n## One\n{step}## Two\n{step}")


def write_records(project):
    """The large model has passed in one tab, and failed at the first step of the other."""
    scenarios = {scenario.id: scenario for scenario in load_plan(project.docs).scenarios}
    write_record(project.docs / "results", record(scenarios["guide#bench[large,script]"]))
    write_record(project.docs / "results", record(scenarios["corners#train[1,tested]"]))
    failed = scenarios["guide#bench[large,prompt]"]
    first, *rest = (StepRecord("guide.rst", step.line, "not-reached") for step in failed.steps)
    steps = (replace(first, outcome="failed", reason="exit status 127"), *rest)
    write_record(project.docs / "results", record(failed, "failed", steps=steps))
