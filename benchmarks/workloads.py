"""The same pages, written for execdocs and for each peer."""

import re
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
_SYBIL = """\
import subprocess
from sybil import Sybil
from sybil.parsers.rest import CodeBlockParser

def run(example):
    subprocess.run(["bash", "-c", example.parsed.split("\\n")[0][2:]], check=True)

pytest_collect_file = Sybil([CodeBlockParser("console", run)], patterns=["*.rst"]).pytest()
"""
_BLOCKS = {
    "docs/{}.rst": ".. code-block:: console\n\n   $ echo {0}\n   {0}\n\n",
    "plain/{}.rst": ".. code-block:: console\n\n   $ echo {0}\n   {0}\n\n",
    "prysk/{}.t": "  $ echo {0}\n  {0}\n\n",
    "byexample/{}.md": "```shell\n$ echo {0}\n{0}\n```\n\n",
    "bash/{}.sh": "echo {0}\n",
}
_MODEL_TABLE = """
.. list-table::

{% for m in models %}
   * - {{ m.name }}
     - {{ m.precision }}
     - {{ m.gpus }}
     - `{{ m.repo }} <https://huggingface.co/{{ m.repo }}>`__
     - ``{{ m.mad_tag }}``
{% endfor %}
"""


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def echo_pages(folder: Path, pages: int, blocks: int) -> Path:
    """`plain` is `docs` without the extension, for Sybil and for Sphinx alone."""
    for page in range(pages):
        for name, block in _BLOCKS.items():
            title = "Page\n====\n\n" if name.endswith(".rst") else ""
            text = "".join(block.format(f"page{page}-block{n}") for n in range(blocks))
            write(folder / name.format("index" if page == 0 else f"page{page}"), title + text)
    write(folder / "docs/conf.py", _CONF)
    write(folder / "plain/conf.py", _CONF.splitlines()[-1])
    write(folder / "plain/conftest.py", _SYBIL)
    return folder


def site(folder: Path) -> Path:
    shutil.copytree(DOCS, folder / "docs")
    return folder


def guide(folder: Path, count: int) -> Path:
    """The site cut down to the guide, with its models repeated under new names."""
    docs = site(folder) / "docs"
    data = yaml.safe_load((docs / "data/vllm/0.6.4.yaml").read_text())
    real, keys = data["models"], ("id", "name", "repo", "mad_tag")
    copies = (real[n % len(real)] for n in range(len(real), count))
    real += [m | {key: f"{m[key]}-{n}" for key in keys} for n, m in enumerate(list(copies))]
    write(docs / "data/vllm/0.6.4.yaml", yaml.safe_dump(data, sort_keys=False))
    write(docs / "sphinx/_toc.yml.in", f"root: start\nentries:\n  - file: {GUIDE}\n")
    write(docs / "start.rst", "Start\n=====\n")
    _configure(
        docs, f'include_patterns = ["start.rst", "{GUIDE}.rst"]\nsuppress_warnings = ["ref"]'
    )
    return folder


def guide_by_datatemplates(folder: Path, count: int) -> Path:
    """As AMD writes it: a Jinja loop repeats, for each model, the part that names one."""
    docs = guide(folder, count) / "docs"
    text = (docs / f"{GUIDE}.rst").read_text()
    text = text.replace("exec-block::", "code-block::")
    text = re.sub(
        r"(?m)^ +:(requires|optional|timeout|creates|metrics|higher|lower):.*\n", "", text
    )
    text = re.sub(r"(?m)^\.\. model-table::\n(   :.*\n)*", _MODEL_TABLE, text)
    text = re.sub(
        r"(?m)^ *\.\. (catalog|docker-image|variants|data-table)::.*\n( +:.*\n)*", "", text
    )
    text = re.sub(r"(?m)^ +\.\. _.*:\n", "", re.sub(r":value:`(.*?)`", r"{{ \1 }}", text))
    text = re.sub(
        r"(?ms)^\.\. tab-set::.*?(?=^\S)", r"{% for model in models %}\n\g<0>{% endfor %}\n", text
    )
    names = "{% set image, mad, models = data.image, data.mad, data.models %}\n"
    write(docs / "sphinx/templates/guide.tmpl", names + text)
    write(
        docs / f"{GUIDE}.rst",
        ".. datatemplate:yaml:: /data/vllm/0.6.4.yaml\n   :template: guide.tmpl\n",
    )
    token = docs / "include/token.rst"
    write(token, re.sub(r"exec-block(::.*\n)( +:.*\n)*", r"code-block\1", token.read_text()))
    _configure(
        docs, 'extensions[extensions.index("sphinxext.execdocs")] = "sphinxcontrib.datatemplates"'
    )
    return folder


def _configure(docs: Path, settings: str) -> None:
    write(docs / "conf.py", f"{(docs / 'conf.py').read_text()}\n{settings}\n")
