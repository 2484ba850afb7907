"""Every way to write a block, and the exact place of its first line of code."""

import re
from pathlib import Path

from tests.reading import read

# Each block that must be a step ends in HERE, or in `>>> 1`. Twins keep a search honest.
RST = """
Title
=====

.. highlight:: bash

Run echo HERE::

   echo HERE

::

   echo HERE

.. code:: sh

   echo HERE

.. code-block:: zsh
   :caption: echo
   :linenos:


   echo HERE
   echo more

.. exec-block:: shell-session
   :timeout: 1s

   $ echo HERE

>>> 1
1
>>> 2
2
>>> 3
3
>>> 4
4

- .. code-block:: py

     HERE

  #. Deeper::

        echo HERE

- >>> 1
  1

.. list-table::

   * - .. code-block:: shell

          echo HERE
     - .. code-block:: shell

          echo HERE

+-----------------------+---------------+
| .. code-block:: shell | Text          |
|                       |               |
|    echo HERE          | More::        |
|    echo more          |               |
|                       |    echo HERE  |
+-----------------------+---------------+

=====  ======================
One    .. code-block:: shell

          echo HERE
=====  ======================

.. parsed-literal::

   **echo** HERE

.. note::

   .. include:: part.txt
      :start-after: second
      :end-before: third

   .. code-block:: shell

      echo HERE

.. include:: part.txt
   :start-line: 16

.. literalinclude:: script.sh
   :language: bash
   :start-after: # second
   :lines: 2

.. include:: script.sh
   :code: bash
   :start-after: # third

.. only:: latex

   ::

      echo unseen

..
   .. code-block:: shell

      echo unseen

.. only:: html and not epub

   .. dropdown:: More

      .. code-block::

         echo HERE
"""
BLOCK = "\n\n.. code-block:: shell\n\n   echo HERE\n\n"
PART = f".. first{BLOCK}.. second{BLOCK}.. third\n\n.. padding\n\n.. last{BLOCK}"
SCRIPT = "echo HERE\n# second\necho HERE\necho HERE\n# third\necho HERE\n"

MYST = """
# Title

```bash
echo HERE
```
```bash
echo HERE
```

1. ```sh
   echo HERE
   ```

   > ```sh
   > echo HERE
   > ```

```{exec-block} shell
---
timeout: 1s
---
echo HERE
```

::::::{note}
:::::{tab-set}
::::{tab-item} A
:::{exec-block} shell
echo HERE
:::
```bash
echo HERE
```
```bash
echo HERE
```
::::
:::::
::::::

`````{tab-set}
````{tab-item} A
:sync: a

```{code-block} python
:linenos:
HERE
```
````
`````

```{eval-rst}
.. exec-block:: shell
   :exit: 0

   echo HERE

.. include:: part.txt
   :start-after: second
   :end-before: third
```

```{include} fenced.txt
:start-after: second
```

```{literalinclude} script.sh
:language: bash
:start-after: "# third"
```

```none
echo unseen
```
"""


def marked(path):
    lines = enumerate(path.read_text().split("\n"), 1)
    pattern = r"HERE(?!::)|>>> 1"
    return [(path.name, number) for number, line in lines if re.search(pattern, line)]


def places(project, text, name):
    project.write("part.txt", PART)
    project.write("script.sh", SCRIPT)
    project.write("fenced.txt", "```sh\necho HERE\n```\nsecond\n```sh\necho HERE\n```\n")
    [scenario] = read(project, text, name).scenarios.values()
    return sorted((Path(step.source).name, step.line) for step in scenario.steps)


def test_rst(project):
    assert places(project, RST, "guide.rst") == [
        *marked(project.docs / "guide.rst"),
        ("part.txt", 11),
        ("part.txt", 21),
        ("script.sh", 4),
        ("script.sh", 6),
    ]


def test_myst(project):
    assert places(project, MYST, "guide.md") == [
        ("fenced.txt", 6),
        *marked(project.docs / "guide.md"),
        ("part.txt", 11),
        ("script.sh", 6),
    ]


def test_a_page_saved_on_windows(project):
    text = "\ufeff.. code-block:: shell\r\n\r\n\techo é\r\n\techo b\r\n"
    [step] = read(project, text, "a guide.rst").scenarios["a guide"].steps
    assert (step.line, step.code) == (3, "echo é\necho b")


def test_languages(project):
    names = ["bash", "Shell", "shell-session", "py", "python3", "pycon", "text", "yaml"]
    page = "".join(f"```{name}\nx\n```\n" for name in names) + "```python\n>>> 1\n```\n"
    page += "```text\n>>> 1\n```\n"
    steps = read(project, page, "guide.md").scenarios["guide"].steps
    expected = ["shell", "shell", "console", "python", "python", "pycon", "pycon"]
    assert [step.language for step in steps] == expected
    assert steps[0].code == "x"


def test_a_block_that_an_extension_rewrites_starts_below_its_options(project):
    project.configure("""
        def rewrite(app, docname, source):
            source[0] = source[0].replace("OLD", "new")
        def setup(app):
            app.connect("source-read", rewrite)
    """)
    page = "Text.\n\n.. code-block:: sh\n   :linenos:\n\n   echo OLD\n\nText.\n"
    [step] = read(project, page).scenarios["guide"].steps
    assert (step.line, step.code) == (6, "echo new")


def test_blank_lines_above_a_value_are_dropped(project):
    page = "```{variants} n in [1, 2]\n```\n```sh\n\necho {{ n }}\n```\n"
    reading = read(project, page, "guide.md")
    [step] = reading.scenarios["guide[2]"].steps
    assert (step.line, step.code) == (5, "echo 2")
    assert reading.doctree()[1].astext() == "echo 1"


def test_an_include_that_counts_from_the_end(project):
    project.write("part.txt", PART)
    [step] = read(project, ".. include:: part.txt\n   :start-line: -4").scenarios["guide"].steps
    assert step.line == 21


def test_an_empty_fence_is_no_step(project):
    assert read(project, "Text.\n\n```sh\n```\n", "guide.md").codes == {}
