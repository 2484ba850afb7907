import re
from pathlib import Path

import pytest

from tests.reading import MODELS, read

# Words that start with `see` must be found on their own line; `hid` words must not be found.
RST = """
:orphan: hid

.. catalog:: models.yaml

******
seeone
******

seetwo ``hid
hid`` *seethree* `seefour
<https://example.org/hid>`__ https://example.org/hid
:math:`hid` :ref:`hid` :ref:`seefive <hid>` :command:`hid`
seesix

seeseven
   seeeight

.. hid

.. tab-set::

   .. tab-item:: seenine

      .. code-block:: text
         :name: label
         :caption: seeten

         hid

.. list-table:: seeeleven

   * - seetwelve
     - seethirteen

+-------+
| seea  |
+-------+
| seeb  |
+-------+

.. csv-table::
   :header: seee

   seef
   "seeg
   seeh"

.. image:: hid.png
   :alt: seec

.. variants:: model in models

.. when:: model.gpus > 1

   seed
"""
MYST = """
---
title: hid
---
# seeone

seetwo `hid
hid` [seethree](
https://example.org/hid) <https://example.org/hid>
seefour

| seefive |
|---|
| seesix |
| seeseven |

:::::{note}
::::{tab-set}
:::{tab-item} seeeight
seenine

seeten
:::
::::
:::::
"""


def words(plan, name):
    return {
        (word, number)
        for prose in plan.prose
        if Path(prose.source).name == name
        for number, line in enumerate(prose.text.split("\n"), prose.line)
        for word in re.findall(r"\w+", line)
    }


@pytest.mark.parametrize(
    ("name", "page"), [("guide.rst", RST), ("guide.md", MYST)], ids=["rst", "md"]
)
def test_every_word_is_on_its_own_line(project, name, page):
    found = words(read(project, page, name).plan, name)
    lines = enumerate(page.lstrip().split("\n"), 1)
    expected = {(word, number) for number, line in lines for word in re.findall(r"see\w+", line)}
    assert {(word, line) for word, line in found if word not in {"Model", "GPUs"}} == expected


def test_a_value_is_put_down_to_the_data_file_once(project):
    project.write("models.yaml", MODELS + "note: >\n  first\n  second\n")
    page = """
        .. catalog:: models.yaml
        .. variants:: model in models
        .. model-table::

        :value:`model.name` :value:`model.name` :value:`note` ``{{ image.tag }}``
    """
    project.write("twin.rst", page)
    plan = read(project, page).plan
    assert {("Large", 17), ("Beta", 14), ("second", 23)} <= words(plan, "models.yaml")
    assert [prose.text for prose in plan.prose].count("Large One") == 1
    assert not any("acme" in prose.text for prose in plan.prose)


def test_the_text_in_options_and_pickers_is_prose_but_ids_and_code_are_not(project):
    page = """
        .. scenario:: one
        .. variants:: n in ["seeone"]
           :caption: seetwo
        .. scenario:: two
        .. variants:: n in [{"id": "hid", "name": "seethree"}]
           :caption: seefour
        .. data-table:: [{"a": "hid"}]
           :columns: a | code as seefive
           :caption: seesix
        .. exec-block:: shell
           :skip: seeseven

           hid

        :value:`"hid" | code`

        :term:`seeten`

        .. toctree::
           :caption: seeeight

           seenine <index>
    """
    lines = enumerate(page.lstrip().split("\n"), 1)
    expected = {(word, number) for number, line in lines for word in re.findall(r"see\w+", line)}
    assert words(read(project, page).plan, "guide.rst") == expected


def test_a_word_that_the_line_above_has_too(project):
    found = words(read(project, "one two\n*two*\nthree").plan, "guide.rst")
    assert found == {("one", 1), ("two", 1), ("two", 2), ("three", 3)}
