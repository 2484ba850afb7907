"""Blocks that the real sphinxcontrib-datatemplates makes. `# here` marks their first lines."""

from pathlib import Path

import pytest

from sphinxext.execdocs.extract import load_plan
from tests.reading import MODELS, read

RST = """\
Title
=====

.. datatemplate:yaml:: models.yaml

   {% set tag = data.image.tag %}
   {# A comment
      of two lines #}
   .. code-block:: shell

      pull {{ tag }}  # here

   {% for model in data.models %}
   {%- if model.gpus > 1 %}
   .. note::

      .. code-block:: shell
         :caption: Large

         run {{ model.id }}  # here
   {% endif %}

   .. highlight:: shell

   Again::

      {{ "run " ~ model.id ~ "\\n   wait" }}  # here
   {% endfor %}

.. code-block:: shell

   run large  # here
"""
MYST = """\
# Title

````{datatemplate:yaml} models.yaml
{% for model in data.models %}
```shell
run {{ model.id }}  # here
```
{% endfor %}

```shell
done  # here
```
````
"""


@pytest.fixture
def project(project):
    project.configure("extensions.append('sphinxcontrib.datatemplates'); templates_path = ['t']")
    return project


def places(plan):
    return {(Path(step.source).name, step.line) for step in plan.scenarios[0].steps}


def marked(name, text):
    return {(name, number) for number, line in enumerate(text.split("\n"), 1) if "# here" in line}


@pytest.mark.parametrize(("name", "text"), [("guide.rst", RST), ("guide.md", MYST)])
def test_a_block_has_the_templates_own_line(project, name, text):
    assert places(read(project, text, name).plan) == marked(name, text)


def test_a_template_in_a_file_of_its_own(project):
    text = "{% for m in data.models %}\n.. code:: sh\n\n   {{ m.id }} # here\n{% endfor %}"
    project.write("t/each.tmpl", text)
    project.write("models.yaml", MODELS)
    page = ".. datatemplate:yaml:: models.yaml\n   :template: each.tmpl\n"
    # In a process of its own, since the extension keeps the first project's template folder.
    assert places(load_plan(project.write("guide.rst", page))) == marked("each.tmpl", text)


def test_a_fault_and_prose_have_it_too(project):
    page = ".. datatemplate:nodata::\n\n   {% for n in range(9) %}\n   Text.\n\n   ::\n\n      a\n"
    reading = read(project, page + "   {% endfor %}\n")
    assert reading.reported == [("guide.rst", 8, "no-language")]
    assert {prose.line for prose in reading.plan.prose if prose.text == "Text."} == {4}


@pytest.mark.parametrize(("data", "text"), [("absent.yaml", "Text."), ("models.yaml", "{% if %}")])
def test_a_template_that_fails_is_a_fault(project, data, text):
    reading = read(project, f"Text.\n\n.. datatemplate:yaml:: {data}\n\n   {text}\n")
    assert reading.reported == [("guide.rst", 3, "markup")]


def test_a_template_that_fails_on_a_page_that_does_not_run_is_left_to_sphinx(project):
    project.configure("extensions.append('sphinxcontrib.datatemplates'); execdocs_pages = []")
    assert read(project, ".. datatemplate:yaml:: absent.yaml\n\n   Text.\n").reported == []


def test_a_template_that_cannot_be_rendered_twice_reads_as_before(project):
    page = ".. datatemplate:yaml:: models.yaml\n\n   .. code:: sh\n\n      "
    page += "{% for _ in 'abc' %}{{ data.models.pop().id }} {% endfor %}\n"
    assert read(project, page).codes == {"guide": ["large other small "]}
