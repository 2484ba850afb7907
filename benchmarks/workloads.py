"""The same pages, written for execdocs and for each peer."""

import shutil
from pathlib import Path

import yaml

DOCS = Path(__file__).parent.parent / "docs"
GUIDE = "how-to/performance-validation/mi300x/vllm-benchmark"
_CONF = """\
extensions = ["sphinxext.execdocs"]
execdocs_pages = ["**"]
suppress_warnings = ["toc.not_included"]
"""
_BLOCKS = {
    "docs/{}.rst": ".. code-block:: console\n\n   $ echo {0}\n   {0}\n\n",
    "prysk/{}.t": "  $ echo {0}\n  {0}\n\n",
}
_TABLES = {
    "execdocs": """
.. catalog:: models.yaml

.. variants:: model in models

.. model-table::
   :columns: name, gpus, repo
""",
    "datatemplates": """
.. list-table::

{% for model in data.models %}
   * - {{ model.name }}
     - {{ model.gpus }}
     - {{ model.repo }}
{% endfor %}
""",
}
_STEP = """
      Run part N of the benchmark for the chosen model, then read the report that it leaves.

      .. code-block:: shell

         ./bench.sh --part N --model {{ model.repo }} --gpus {{ model.gpus }} \\
             --output reports/{{ model.id }}-N.csv
"""
_TABS = "\n.. tab-set::\n" + "".join(
    f"\n   .. tab-item:: {tab}\n" + "".join(_STEP.replace("N", f"{tab}{n}") for n in range(5))
    for tab in "AB"
)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def echo_pages(folder: Path, pages: int, blocks: int) -> Path:
    for page in range(pages):
        for name, block in _BLOCKS.items():
            title = "Page\n====\n\n" if name.endswith(".rst") else ""
            text = "".join(block.format(f"page{page}-block{n}") for n in range(blocks))
            write(folder / name.format("index" if page == 0 else f"page{page}"), title + text)
    write(folder / "docs/conf.py", _CONF)
    return folder


def one_true(folder: Path) -> Path:
    write(folder / "docs/conf.py", _CONF)
    write(folder / "docs/index.rst", ".. code-block:: shell\n\n   true\n")
    return folder


def site(folder: Path) -> Path:
    shutil.copytree(DOCS, folder / "docs")
    return folder


def guide(folder: Path, count: int) -> Path:
    """A page with a table of models, and two tabs of five blocks that name the chosen one."""
    _write_models(folder, count)
    write(folder / "docs/conf.py", _CONF)
    write(folder / "docs/index.rst", f"Guide\n=====\n{_TABLES['execdocs']}{_TABS}")
    return folder


def guide_by_datatemplates(folder: Path, count: int) -> Path:
    """The same as AMD would write it: a Jinja loop repeats the tabs for each model."""
    _write_models(folder, count)
    conf = 'extensions = ["sphinxcontrib.datatemplates", "sphinx_design"]\ntemplates_path = ["."]'
    write(folder / "docs/conf.py", conf)
    loop = f"{{% for model in data.models %}}{_TABS}{{% endfor %}}"
    write(folder / "docs/guide.tmpl", _TABLES["datatemplates"] + loop)
    page = "Guide\n=====\n\n.. datatemplate:yaml:: models.yaml\n   :template: guide.tmpl\n"
    write(folder / "docs/index.rst", page)
    return folder


def _write_models(folder: Path, count: int) -> None:
    models = [
        {"id": f"model-{n}", "name": f"Model {n}", "repo": f"example/model-{n}", "gpus": 1 + n % 8}
        for n in range(count)
    ]
    write(folder / "docs/models.yaml", yaml.safe_dump({"models": models}))
