import re
import zipfile

import pytest

from tests.reading import MODELS
from tests.render.guide import write_guide
from tests.support import Project

LISTS = """
:orphan:

Lists
=====

.. variants:: m in [{"id": "a", "flags": ["-a"], "env": {"A": 1}},
                    {"id": "b", "flags": ["-b", 2], "env": {"B": 2}}]

.. code-block:: shell

   {{ m.env | quote }} run {{ m.flags | quote }}
"""
BUILDERS = ("text", "latex", "man", "singlehtml", "epub")


@pytest.fixture(scope="module")
def formats(tmp_path_factory):
    """One process reads the pages once, and writes every format."""
    project = Project(tmp_path_factory.mktemp("formats"))
    write_guide(project)
    project.write("lists.rst", LISTS)
    project.configure("version = '1'\ncopyright = 'Acme'")
    program = (
        "from sphinx.cmd.build import main\n"
        f"for b in {BUILDERS}: assert not main(['-Wq', '-d', 'doctrees', '-b', b, 'docs', b]), b"
    )
    result = project.run("python", "-c", program)
    assert result.returncode == 0, result.stderr
    return project.folder


@pytest.mark.parametrize(
    ("builder", "pattern"),
    [
        ("text", "guide.txt"),
        ("latex", "*.tex"),
        ("man", "*.1"),
        ("singlehtml", "index.html"),
        ("epub", "*.epub"),
    ],
)
def test_a_format_with_no_picker_shows_one_variant_and_a_table(formats, builder, pattern):
    [path] = (formats / builder).glob(pattern)
    data = zipfile.ZipFile(path).read("guide.xhtml") if builder == "epub" else path.read_bytes()
    text = data.decode()
    assert re.search(r"Model shown here: \S*Small One.*Large One.*It runs", text, re.DOTALL)
    assert "Not tested: It takes a week." in text
    for absent in ("Use several GPUs", "backstage", "<select", "{{ ", "Download as script"):
        assert absent not in text


def test_that_table_has_lists_and_mappings_too(formats):
    assert re.search(r'"B=2" .* "-b 2"', (formats / "text/lists.txt").read_text())


def test_a_data_edit_rebuilds_its_pages_also_in_parallel(project):
    write_guide(project)
    for number in range(8):  # Sphinx reads a small project in one process.
        project.write(
            f"page{number}.rst", ".. catalog:: *.yaml\n   :as: all\n\n:value:`all | length` files"
        )
    html, scripts = project.folder / "html", project.folder / "html/_scripts/guide"
    assert project.build("-j2").returncode == 0
    # The scenario `count` has only a skipped step, so it has nothing to download.
    assert [path.name.split("-")[1] for path in scripts.iterdir()] == ["bench"] * 6
    project.write("models.yaml", MODELS.replace("large", "huge").replace("app:1.2", "app:1.3"))
    assert project.build("-j2").returncode == 0
    assert "acme/app:1.3" in (html / "guide.html").read_text()
    assert [path.name for path in html.glob("_variants/guide/[hl]*")] == ["huge.html"]
    assert [path.name for path in scripts.glob("*-[hl]*-script.sh")] == [
        "guide-bench-huge-script.sh"
    ]
    project.write("more.yaml", "a: 1")
    assert project.build("-j2").returncode == 0
    assert ">3</span> files" in (html / "page0.html").read_text()


def test_a_variant_costs_only_its_values(project):
    write_guide(project)
    sizes = []
    for count in (5, 25):
        entry = "- {{id: m{0}, name: M {0}, repo: a/M{0}, family: F{0}, gpus: {1}}}\n"
        models = "".join(entry.format(n, 1 + n % 2) for n in range(count))
        project.write("models.yaml", f"image: {{tag: a}}\nmodels:\n{models}")
        assert project.build(builder="dirhtml").returncode == 0
        page = (project.folder / "dirhtml/guide/index.html").read_text()
        sizes.append(len(page))
    assert page.count("This prose is sent once") == page.count("printf") == 1
    assert 'href="../_scripts/guide/guide-bench-m0-script.sh"' in page
    assert (sizes[1] - sizes[0]) / 20 < 1600  # with its rows in tables and lists
