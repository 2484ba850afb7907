"""Pages that follow their data: the newest file, links to other pages, and labels in a `when`."""

import re

import pytest

from tests.reading import MODELS, read

HOME = "Home\n====\n\n.. toctree::\n   :glob:\n\n   *\n\n"
LINKS = """
    Guide
    =====

    .. catalog:: /models.yaml

    See :value:`image.tag | page("/other")`.

    .. data-table:: models[:1]
       :columns: name | page("other", model=id ~ "&x")
"""


@pytest.fixture
def linked(project):
    project.write("models.yaml", MODELS)
    project.write("index.rst", HOME)
    project.write("guide.rst", LINKS)
    project.write("other.rst", "Other\n=====\n")
    return project


def test_newest_binds_the_last_version(project):
    for version in ("0.9", "0.10"):
        project.write(f"v/{version}.yaml", f"version: v{version}")
    page = """
        .. catalog:: v/*.yaml
           :newest:

        .. catalog:: v/0.?.yaml
           :newest:
           :as: old

        .. code:: shell

           echo {{ version }} {{ old.version }}
    """
    assert read(project, page).codes == {"guide": ["echo v0.10 v0.9"]}


def test_newest_needs_a_glob(project):
    reading = read(project, ".. catalog:: models.yaml\n   :newest:")
    assert reading.reported == [("guide.rst", 1, "bad-option")]


@pytest.mark.parametrize(
    ("builder", "file", "address"),
    [
        ("html", "guide.html", "other.html"),
        ("dirhtml", "guide/index.html", "../other/"),
    ],
)
def test_a_link_leads_to_the_page_and_chooses_a_variant(linked, builder, file, address):
    assert linked.build(builder=builder).stderr == ""
    page = (linked.folder / builder / file).read_text()
    assert re.findall(r'href="([^"]*other[^"]*)"><span class="doc">(.*?)<', page) == [
        (address, "acme/app:1.2"),
        (f"{address}?model=small%26x", "Small One"),
    ]


def test_a_builder_with_no_picker_gets_a_plain_link(linked):
    assert linked.build(builder="singlehtml").stderr == ""
    page = (linked.folder / "singlehtml/index.html").read_text()
    assert re.search(r'#document-other"><span class="doc">Small One<', page)


def test_a_link_to_no_page_is_a_warning_at_its_line(linked):
    (linked.docs / "other.rst").unlink()
    assert re.findall(r"guide.rst:(\d+).*unknown document", linked.build().stderr) == ["6", "9"]


def test_a_link_in_text_cannot_follow_the_picker(project):
    page = '.. variants:: n in [1, 2]\n\n:value:`"x" | page("index", n=n)`'
    assert read(project, page).reported == [("guide.rst", 3, "bad-value")]


def test_a_label_in_a_when_exists_only_where_it_holds(project):
    for name, condition in {"a": "false", "b": "true", "c": "false"}.items():
        project.write(f"{name}.rst", f".. when:: {condition}\n\n   .. _here:\n\nT{name}\n==\n")
    project.write("index.rst", HOME + ":ref:`here`")
    assert project.build().stderr == ""
    page = (project.folder / "html/index.html").read_text()
    assert 'href="b.html#here"><span class="std std-ref">Tb<' in page


def test_links_follow_a_label_that_data_moves(project):
    for name in "ab":
        page = f".. catalog:: x.yaml\n.. when:: home == '{name}'\n\n   .. _here:\n\nT\n==\n"
        project.write(f"{name}.rst", page)
    project.write("index.rst", HOME + ":ref:`here`")
    for home in "ba":
        project.write("x.yaml", f"home: {home}")
        assert project.build().stderr == ""
        assert f'href="{home}.html#here"' in (project.folder / "html/index.html").read_text()
